#include "app/gui/pages/map_page.h"

#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/questions/wording/display.h"
#include "core/text/quantities.h"
#include "core/text/words.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

namespace threadlat::gui {
namespace {

/// Enough for a curve, and few enough to add up within the worker's rest.
constexpr std::size_t most_pairs_while_live = 1500;

/// All of a map's samples together, for each name that `group_of` gives its pairs. Where a pair's samples are not
/// known, its median stands in. It takes one pair in every `stride`.
std::map<std::string, Histogram> pooled_pairs(const Document& document, const std::string& test, std::size_t stride,
                                              const std::function<std::string(const Row&)>& group_of) {
    std::map<std::string, HistogramSum> sums;
    std::size_t place = 0;
    document.overview().each_pair(test, [&](CpuId /*a*/, CpuId /*b*/, const Repeats& pair) {
        if (place++ % stride != 0) {
            return;
        }
        for (const RunRow& one : pair.used) {
            if (!one.row->histogram.empty()) {
                sums[group_of(*one.row)].add(one.row->histogram);
            } else if (const auto median = one.row->figures[Figure::p50]) {
                sums[group_of(*one.row)].add(*median);
            }
        }
    });
    std::map<std::string, Histogram> pooled;
    for (const auto& [name, sum] : sums) {
        pooled[name] = sum.total();
    }
    return pooled;
}

} // namespace

MapPage::MapPage()
    : view_(add_choice(qt("View"), {qt("Map"), qt("Tiers")})), test_(add_choice(qt("Test"))),
      order_(add_choice(qt("Order"), {qt("Topology order"), qt("OS order")})), mode_(add_choice(qt("Comparison"))),
      readout_(plain_label()), heatmap_(new HeatmapView), tiers_(new DrawingView(qt("Tiers"))), chart_(new CurveChart),
      key_(new QLabel), groups_(new QTreeWidget), side_(new QWidget) {
    readout_->setObjectName(QStringLiteral("pair"));
    readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    key_->setTextFormat(Qt::RichText);
    key_->setWordWrap(true);
    groups_->setHeaderLabels({qt("Group"), qt("Mapped CPUs")});
    groups_->setRootIsDecorated(false);
    groups_->setAccessibleName(qt("The CPUs of each group"));
    auto* copy = new QPushButton(qt("Copy CPU list"));
    copy->setToolTip(qt("Ready for taskset -c"));

    auto* choices = new QHBoxLayout;
    for (QWidget* choice : {view_, test_, order_, mode_}) {
        choices->addWidget(choice);
    }
    choices->addStretch();
    auto* side_layout = new QVBoxLayout(side_);
    side_layout->setContentsMargins({});
    side_layout->addWidget(chart_, 1);
    side_layout->addWidget(key_);
    side_layout->addWidget(groups_, 1);
    side_layout->addWidget(copy);
    auto* splitter = new QSplitter;
    splitter->addWidget(heatmap_);
    splitter->addWidget(tiers_);
    splitter->addWidget(side_);
    splitter->setSizes({740, 740, 260});
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(choices);
    layout->addWidget(readout_);
    layout->addWidget(splitter, 1);

    connect(heatmap_, &HeatmapView::pointed, this, &MapPage::describe_pair);
    connect(heatmap_, &HeatmapView::picked, this, [this](const PairPlace& place) {
        picked_ = place;
        draw_distributions();
    });
    connect(copy, &QPushButton::clicked, this, [this] {
        if (const QTreeWidgetItem* item = groups_->currentItem()) {
            QApplication::clipboard()->setText(item->text(1));
        }
    });
}

MapChoice MapPage::choice() const {
    const auto place = static_cast<std::size_t>(mode_->currentIndex());
    const Mode mode = place < modes_.size() ? modes_[place] : Mode::one_scale;
    return {.test = tests_.empty() ? "" : tests_.at(static_cast<std::size_t>(test_->currentIndex())),
            .os_order = order_->currentIndex() == 1,
            .difference = mode == Mode::difference,
            .separate_scales = mode == Mode::separate_scales};
}

Shown MapPage::with_map() const {
    Shown documents = shown();
    std::erase_if(documents, [test = choice().test](const auto& document) { return !map_test_in(*document, test); });
    return documents;
}

void MapPage::offer_choices() {
    tests_.clear();
    QStringList titles;
    for (const auto& document : shown()) {
        for (const std::string& test : document->map_tests()) {
            if (std::ranges::count(tests_, test) == 0) {
                tests_.push_back(test);
                titles << qt(capitalised(name_of_test(shown(), test)));
            }
        }
    }
    set_choices(*test_, titles, titles.value(0));
    QStringList modes =
        with_map().size() > 1 ? QStringList{qt("One colour scale"), qt("A scale for each")} : QStringList();
    modes_ = {Mode::one_scale, Mode::separate_scales};
    if (has_difference_map(shown(), choice().test)) {
        modes_.insert(modes_.begin(), Mode::difference);
        modes.prepend(qt("Difference"));
    }
    set_choices(*mode_, shows_tiers() ? QStringList() : modes, modes.value(0));
    order_->setVisible(!shows_tiers());
}

void MapPage::refresh() {
    offer_choices();
    heatmap_->set_heatmaps(heatmaps_of(shown(), choice()));
    tiers_->set_drawing(shows_tiers() && !shown().empty() ? tiers_picture(shown(), choice().test).drawing : Drawing{});
    heatmap_->setVisible(!shows_tiers());
    tiers_->setVisible(shows_tiers());
    side_->setVisible(!shows_tiers() && heatmap_->heatmaps().size() <= 1); // It describes one map.
    const QString doubts = std::ranges::any_of(shown(), &Document::is_live)
                               ? QString()
                               : doubts_about(shown(), [this, chosen = choice()](const RowKey& key) {
                                     return is_in_map(shown(), chosen, key);
                                 });
    const QString hint =
        shows_tiers() ? qt("The median time to reach another CPU, over the pairs of each tier.")
                      : qt("The median time to reach another CPU. Point at a pair for its figures, or scroll to zoom.");
    readout_->setText((doubts + u' ' + hint).trimmed());
    draw_distributions();
    list_groups();
}

Row MapPage::row_at(const PairPlace& place) const {
    const Shown documents = with_map();
    Row found;
    if (!documents.empty()) {
        const Document& document =
            choice().difference ? *documents.back() : *documents[std::min(place.map, documents.size() - 1)];
        const std::string test = map_test_in(document, choice().test).value_or("");
        document.overview().each_pair(test, [&](CpuId a, CpuId b, const Repeats& pair) {
            if (a == place.a && b == place.b) {
                found = pair.pooled();
            }
        });
    }
    return found;
}

void MapPage::describe_pair(const PairPlace& place) {
    const Row row = row_at(place);
    QStringList parts{qt("CPUs %1 and %2").arg(place.a).arg(place.b)};
    if (!row.relation.empty()) {
        parts << qt("share: %1").arg(qt(row.relation.text()));
    }
    for (const Figure figure : {Figure::p10, Figure::p50, Figure::p90, Figure::p99}) {
        if (row.figures[figure]) {
            parts << qt(title_of(figure)) + u' ' + qt(display(row.figures, figure));
        }
    }
    parts << (row.key.test.empty() ? qt("not measured") : qt(display(row.verdict)));
    parts.removeAll(QString());
    readout_->setText(parts.join(QStringLiteral("  ·  ")));
}

void MapPage::draw_distributions() {
    Plot plot;
    QStringList key;
    const auto add = [&](const QString& name, const QColor& colour, const Row& row) {
        if (const auto points = distribution_points(row, Scale::share); points.size() > 1) {
            plot.curves.push_back({.id = name, .name = name, .colour = colour, .points = points});
            key << QStringLiteral("<span style=\"color:%1\">■</span>&nbsp;%2")
                       .arg(colour.name(), name.toHtmlEscaped().replace(u' ', QStringLiteral("&nbsp;")));
        }
    };
    if (const Shown documents = with_map(); !documents.empty()) {
        const Document& document = *documents.back();
        const TieredMap& map = document.map(map_test_in(document, choice().test).value_or(""));
        const TierLookup tier_of(map.latencies, map.tiers);
        const auto group = [&](const Row& row) {
            const auto place = [&map](std::optional<CpuId> cpu) {
                return map.latencies.position_of(cpu.value_or(0)).value_or(0);
            };
            return !row.relation.empty() || map.tiers.empty()
                       ? row.relation.text()
                       : map.tiers[tier_of(place(row.key.cpu_a), place(row.key.cpu_b))].name;
        };
        std::vector<std::pair<std::string, Histogram>> curves;
        // Odd, so as not to fall into step with a map's blocks.
        const std::size_t rows = document.results().runs.back().rows.size();
        const std::size_t stride = document.is_live() ? (rows / most_pairs_while_live) | 1U : 1;
        std::ranges::move(pooled_pairs(document, map.test, stride, group), std::back_inserter(curves));
        std::ranges::sort(curves, {}, [](const auto& curve) { return curve.second.quantile(0.5); });
        for (const auto& [name, histogram] : std::span(curves).first(std::min<std::size_t>(curves.size(), 8))) {
            add(qt("same %1").arg(qt(name)), nth_colour(plot.curves.size()), {.histogram = histogram});
        }
    }
    if (picked_) {
        add(qt("CPUs %1 and %2").arg(picked_->a).arg(picked_->b), QColor(0xff4081), row_at(*picked_));
    }
    key_->setText(key.join(QStringLiteral(" &nbsp; ")));
    chart_->set_plot(std::move(plot));
}

void MapPage::list_groups() {
    QList<QStringList> lines;
    if (const Shown documents = with_map(); !documents.empty()) {
        const TieredMap& map = documents.front()->map(map_test_in(*documents.front(), choice().test).value_or(""));
        for (const NamedGroups& level : named_groups(map, documents.front()->topology())) {
            for (const NamedGroup& group : level.groups) {
                lines.append({group.name, qt(format_cpus(group.cpus))});
            }
        }
        lines.append({qt("All"), qt(format_cpus(map.latencies.cpus()))});
    }
    if (lines != listed_) {
        listed_ = lines;
        groups_->clear();
        for (const QStringList& line : lines) {
            groups_->addTopLevelItem(new QTreeWidgetItem(line));
        }
        groups_->setCurrentItem(groups_->topLevelItem(0));
        groups_->resizeColumnToContents(0);
    }
}

std::optional<Picture> MapPage::picture() const {
    if (heatmap_->heatmaps().empty()) {
        return std::nullopt;
    }
    return shows_tiers() ? tiers_picture(shown(), choice().test) : heatmap_picture(shown(), choice(), heatmap_->zoom());
}

} // namespace threadlat::gui
