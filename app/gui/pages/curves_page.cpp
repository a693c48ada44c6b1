#include "app/gui/pages/curves_page.h"

#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/suite_facts.h"
#include "app/gui/session/wording.h"
#include "core/text/words.h"

#include <QBoxLayout>
#include <QSplitter>

#include <algorithm>

namespace threadlat::gui {
namespace {

constexpr std::size_t tests_drawn_at_first = 7;
constexpr std::string_view every_metric = "All metrics";
constexpr std::string_view every_setting = "All settings";

QString title_for(const Metric& metric) { return qt(capitalised(plain_metric(metric))); }

QString title_for(const Setting& setting) {
    const std::string words = plain_setting({.setting = setting});
    return words.empty() ? qt("no load") : qt(words);
}

} // namespace

CurvesPage::CurvesPage(const Catalogue& catalogue, const Suite* suite)
    : catalogue_(catalogue), suite_(suite), view_(add_choice(qt("View"))), metric_(add_choice(qt("Metric"))),
      setting_(add_choice(qt("Setting"))), axis_(add_choice(qt("Time axis"), {qt("Logarithmic"), qt("Linear")})),
      sentence_(plain_label()), chart_(new DrawingView(qt("Chart"))), model_(new RowModel(this)),
      table_(new RowTable(*model_)) {
    sentence_->setWordWrap(true);
    sentence_->setForegroundRole(QPalette::PlaceholderText);
    setting_->setMinimumWidth(fontMetrics().horizontalAdvance(qt(every_setting)));
    chart_->setMinimumHeight(chart_->fontMetrics().height() * 10);

    auto* choices = new QHBoxLayout;
    for (QWidget* choice : {view_, metric_, setting_, axis_}) {
        choices->addWidget(choice);
    }
    choices->addStretch();
    QPushButton* reset = button_for(qt("Reset zoom"), this, [this] { chart_->reset_zoom(); });
    reset->setToolTip(qt("The wheel zooms, and dragging pans"));
    choices->addWidget(reset);

    auto* ticks = new QVBoxLayout;
    ticks->addWidget(button_for(qt("Only this"), this, [this] {
        model_->tick_only([ids = table_->selected_ids()](const Entry& entry) { return ids.contains(entry.id); });
    }));
    ticks->addWidget(button_for(qt("All"), this, [this] { model_->tick_only([](const Entry&) { return true; }); }));
    ticks->addWidget(button_for(qt("None"), this, [this] { model_->tick_only([](const Entry&) { return false; }); }));
    ticks->addStretch();
    auto* below = new QWidget;
    auto* below_layout = new QHBoxLayout(below);
    below_layout->setContentsMargins({});
    below_layout->addWidget(table_);
    below_layout->addLayout(ticks);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(chart_);
    splitter->addWidget(below);
    splitter->setSizes({620, 380});
    splitter->setChildrenCollapsible(false);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(choices);
    layout->addWidget(sentence_);
    layout->addWidget(splitter, 1);
    connect(model_, &RowModel::ticked, this, &CurvesPage::redraw);
    connect(table_, &RowTable::selection_changed, this, &CurvesPage::redraw);
}

void CurvesPage::show_rows(const std::vector<RowKey>& keys) {
    const bool has_one_metric = std::ranges::count(keys, keys.front().metric, &RowKey::metric) == std::ssize(keys);
    pick_choice(*view_, qt("CDF"));
    pick_choice(*metric_, has_one_metric ? title_for(keys.front().metric) : qt(every_metric));
    pick_choice(*setting_, title_for(keys.front().setting));
    model_->tick_only([keys](const Entry& entry) {
        return std::ranges::any_of(keys, [&own = entry.row.key](const RowKey& key) {
            return key.test == own.test && key.metric == own.metric;
        });
    });
    refresh();
}

void CurvesPage::offer_metrics() {
    const std::vector<Metric> found = metrics_of(shown(), filter_);
    QStringList titles;
    std::ranges::transform(found, std::back_inserter(titles), [](const Metric& metric) { return title_for(metric); });
    if (found.size() > 1) {
        titles << qt(every_metric);
    }
    set_choices(*metric_, titles, titles.value(0));
    const auto chosen = static_cast<std::size_t>(metric_->currentIndex());
    filter_.metrics = chosen < found.size() ? std::vector{found[chosen]} : found;
}

void CurvesPage::offer_settings() {
    constexpr std::size_t most_listed = 500;
    std::vector<Setting> settings = settings_in(shown(), filter_);
    settings.resize(settings.size() > 1 ? std::min(settings.size(), most_listed) : 0);
    QStringList choices{qt(every_setting)};
    std::ranges::transform(settings, std::back_inserter(choices),
                           [](const Setting& setting) { return title_for(setting); });
    const std::optional<Setting> usual = suite_ != nullptr ? usual_setting(shown(), filter_) : std::nullopt;
    set_choices(*setting_, choices, usual ? title_for(*usual) : choices.front());
    const int chosen = setting_->currentIndex() - 1;
    filter_.setting = chosen >= 0 ? std::optional(settings.at(static_cast<std::size_t>(chosen))) : std::nullopt;
}

void CurvesPage::offer_views() {
    offered_.clear();
    QStringList titles;
    for (const RowView& view : row_views_of(catalogue_, suite_ != nullptr ? suite_->id : "")) {
        for (const RowView::Variant& variant : view.variants(shown(), filter_)) {
            offered_.emplace_back(view, variant);
            titles << variant.title;
        }
    }
    set_choices(*view_, titles, qt("CDF"));
}

void CurvesPage::refresh() {
    filter_.suites = suite_ != nullptr ? std::vector{std::string(suite_->id)} : suites_in(shown());
    if (filter_.suites.empty() || shown().empty()) {
        return;
    }
    offer_metrics();
    offer_settings();
    offer_views();
    model_->set_entries(
        entries_of(shown(), filter_, shown().size() > 1 ? tests_drawn_at_first / 2 : tests_drawn_at_first), shown());
    redraw();
}

void CurvesPage::redraw() {
    plot_ = {};
    if (view_->currentIndex() >= 0 && !shown().empty()) {
        const auto& [view, variant] = offered_.at(static_cast<std::size_t>(view_->currentIndex()));
        plot_ = view.plot({shown(), filter_, model_->entries(), variant.id});
    }
    axis_->setVisible(plot_.drawing.empty() && !plot_.is_sweep());
    plot_ = axis_->currentIndex() == 1 ? with_linear_time(plot_) : plot_;
    QStringList sentences{qt("Tick a row below that has figures.")};
    if (!plot_.empty()) {
        sentences = {explain_metrics(shown(), filter_), plot_.hint};
    }
    if (plot_.is_sweep()) { // The table shows only one of the values that are drawn.
        sentences << qt(doubts_about(shown().sources(), [this](const RowKey& key) { return filter_.takes(key); }));
    }
    sentence_->setText(sentences.join(u' ').simplified());
    Plot on_screen = plot_;
    const QStringList selected = table_->selected_ids();
    on_screen.highlighted = selected.size() == 1 ? selected.front() : QString();
    chart_->set_drawing(drawing_of(on_screen));
}

std::optional<Picture> CurvesPage::picture() const {
    if (plot_.empty()) {
        return std::nullopt;
    }
    Picture picture = chart_picture(shown(), filter_, plot_);
    if (picture.drawing.explorer) {
        picture.drawing.explorer->zoom = chart_->drawing().explorer->zoom;
    }
    return picture;
}

} // namespace threadlat::gui
