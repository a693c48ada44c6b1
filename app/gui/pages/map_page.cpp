#include "app/gui/pages/map_page.h"

#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/analysis/maps/tier_matching.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "core/wording/doubts.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QSplitter>

#include <algorithm>

namespace threadlat::gui {
namespace {

/// Enough for a curve, and few enough to add up within the worker's rest.
constexpr std::size_t most_pairs_while_live = 1500;

/// For each tier, all of its pairs' samples together. Where a pair's samples are not known, its median stands in. A map
/// that is still measuring has no tiers, and gets one curve.
std::vector<Curve> tier_curves(const Document& document, const TieredMap& map) {
    // Odd, so as not to fall into step with a map's blocks.
    const std::size_t stride =
        document.is_live() ? (document.results().runs.back().rows.size() / most_pairs_while_live) | 1U : 1;
    const TierLookup tier_of(map.latencies, map.tiers);
    std::vector<HistogramSum> sums(std::max<std::size_t>(map.tiers.size(), 1));
    std::size_t seen = 0;
    document.overview().each_pair(map.test, [&](CpuId a, CpuId b, const Repeats& pair) {
        if (seen++ % stride != 0) {
            return;
        }
        HistogramSum& sum =
            sums[tier_of(map.latencies.position_of(a).value_or(0), map.latencies.position_of(b).value_or(0))];
        for (const RunRow& one : pair.used) {
            if (!one.row->histogram.empty()) {
                sum.add(one.row->histogram);
            } else if (const auto median = one.row->figures[Figure::p50]) {
                sum.add(*median);
            }
        }
    });
    std::vector<Curve> curves;
    for (std::size_t tier = 0; tier < sums.size(); ++tier) {
        const QString name = map.tiers.empty() ? qt("all pairs") : qt(tier_title(map, tier));
        curves.push_back(distribution_curve(name, nth_colour(tier), {.key = {}, .histogram = sums[tier].total()}));
    }
    return curves;
}

} // namespace

MapPage::MapPage()
    : view_(add_choice(qt("View"), {qt("Each CPU"), qt("Folded into groups"), qt("Tiers")})),
      test_(add_choice(qt("Test"))), order_(add_choice(qt("Order"), {qt("Topology order"), qt("OS order")})),
      mode_(add_choice(qt("Comparison"))), range_(new QLineEdit), hint_(plain_label()),
      map_(new DrawingView(qt("Core-to-core heatmap"))), distributions_(new DrawingView(qt("Distributions"))),
      groups_(new GroupsPanel), side_(new QWidget) {
    hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    hint_->setForegroundRole(QPalette::PlaceholderText);
    range_->setAccessibleName(qt("Range of the colours"));
    range_->setPlaceholderText(qt("Colours, as in 20ns,60ns"));
    range_->setFixedWidth(fontMetrics().horizontalAdvance(range_->placeholderText() + qt("000")));
    auto* choices = new QHBoxLayout;
    for (QWidget* choice : std::initializer_list<QWidget*>{view_, test_, order_, mode_, range_}) {
        choices->addWidget(choice);
    }
    choices->addStretch();
    auto* side_layout = new QVBoxLayout(side_);
    side_layout->setContentsMargins({});
    side_layout->addWidget(groups_, 1);
    side_layout->addWidget(distributions_, 1);
    auto* splitter = new QSplitter;
    splitter->addWidget(map_);
    splitter->addWidget(side_);
    splitter->setSizes({620, 380});
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(choices);
    layout->addWidget(hint_);
    layout->addWidget(splitter, 1);
    connect(range_, &QLineEdit::editingFinished, this, &MapPage::refresh);
    connect(map_, &DrawingView::picked, this, [this](const std::vector<int>& target) {
        picked_.emplace(target.at(1), target.at(2));
        draw_distributions();
    });
}

void MapPage::read_choices() {
    std::vector<std::string> tests;
    QStringList titles;
    for (const auto& document : shown()) {
        for (const std::string& test : document->map_tests()) {
            if (std::ranges::count(tests, test) == 0) {
                tests.push_back(test);
                titles << qt(capitalised(name_of_test(shown(), test)));
            }
        }
    }
    set_choices(*test_, titles, titles.value(0));
    choice_ = {.test = tests.empty() ? "" : tests.at(static_cast<std::size_t>(test_->currentIndex())),
               .os_order = order_->currentIndex() == 1,
               .is_folded = view() == View::groups};
    Shown::Documents documents;
    std::ranges::copy_if(shown(), std::back_inserter(documents),
                         [this](const auto& document) { return map_test_in(*document, choice_.test).has_value(); });
    with_map_ = Shown(documents);

    const QString difference = qt("Difference");
    const QString separate = qt("A scale for each");
    QStringList modes =
        documents.size() > 1 && view() != View::tiers ? QStringList{qt("One colour scale"), separate} : QStringList();
    if (view() == View::map && has_difference_map(shown(), choice_.test)) {
        modes << difference;
    }
    set_choices(*mode_, modes, modes.contains(difference) ? difference : modes.value(0));
    choice_.difference = mode_->currentText() == difference;
    choice_.separate_scales = mode_->currentText() == separate;
    order_->setVisible(view() == View::map);
    range_->setVisible(view() != View::tiers && !choice_.difference);
    range_problem_.clear();
    try {
        choice_.range = range_->text().trimmed().isEmpty()
                            ? std::nullopt
                            : std::optional(parse_time_range(range_->text().toStdString()));
    } catch (const OptionError& error) {
        range_problem_ = qt(error.problem + ".");
    }
}

Picture MapPage::make_picture() const {
    return view() == View::tiers ? tiers_picture(shown(), choice_.test) : heatmap_picture(shown(), choice_);
}

void MapPage::refresh() {
    read_choices();
    map_->set_drawing(with_map_.empty() ? Drawing{} : make_picture().drawing);
    side_->setVisible(with_map_.size() == 1 || choice_.difference); // It describes one map.
    if (with_map_.empty()) {
        return;
    }
    const QString hint = view() == View::map ? qt("Click a pair for its distribution. The wheel zooms.") : QString();
    const QString doubts = qt(doubts_about(shown().sources(), rows_of_map(shown(), choice_.test)));
    hint_->setText(
        QStringList{range_problem_, doubts, qt("The median time to reach another CPU."), hint}.join(u' ').simplified());
    groups_->set_map(with_map_.back(), map_test_in(*with_map_.back(), choice_.test).value_or(""));
    draw_distributions();
}

void MapPage::draw_distributions() {
    const Document& document = *with_map_.back();
    const TieredMap& map = document.map(map_test_in(document, choice_.test).value_or(""));
    Plot plot{.x_title = qt("half a round trip"), .curves = tier_curves(document, map)};
    if (picked_) {
        document.overview().each_pair(map.test, [&](CpuId a, CpuId b, const Repeats& pair) {
            if (picked_ == std::pair(a, b)) {
                const QString name = qt("CPUs %1 and %2 %3").arg(a).arg(b).arg(qt(plain_status(pair.verdict().status)));
                plot.curves.push_back(distribution_curve(name.trimmed(), picked_colour(), pair.pooled()));
            }
        });
    }
    std::erase_if(plot.curves, [](const Curve& curve) { return curve.points.size() < 2; });
    distributions_->set_drawing(drawing_of(std::move(plot)));
}

std::optional<Picture> MapPage::picture() const {
    if (map_->drawing().empty()) {
        return std::nullopt;
    }
    Picture picture = make_picture();
    if (picture.drawing.explorer) {
        picture.drawing.explorer->zoom = map_->drawing().explorer->zoom;
    }
    return picture;
}

QString MapPage::text() const {
    QString text = groups_->text();
    for (const Heatmap& heatmap : heatmaps_of(shown(), choice_)) {
        text += u'\n' + tab_separated(QStringList{heatmap.axis_title} + heatmap.labels);
        for (std::size_t row = 0; row < heatmap.size(); ++row) {
            QStringList cells{heatmap.labels[static_cast<qsizetype>(row)]};
            for (std::size_t column = 0; column < heatmap.size(); ++column) {
                cells << (heatmap.at(row, column) > 0 ? number_to_copy(heatmap.at(row, column)) : QString());
            }
            text += tab_separated(cells);
        }
    }
    return text;
}

} // namespace threadlat::gui
