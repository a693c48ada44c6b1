#include "app/gui/pages/curves_page.h"

#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/questions/wording/display.h"
#include "core/questions/wording/plain_names.h"
#include "core/text/words.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QSortFilterProxyModel>
#include <QSplitter>
#include <QTableView>

namespace threadlat::gui {
namespace {

constexpr std::size_t tests_drawn_at_first = 7;

} // namespace

CurvesPage::CurvesPage(const Catalogue& catalogue, const Suite* suite)
    : catalogue_(catalogue), suite_(suite), metric_(add_choice(qt("Metric"))), setting_(add_choice(qt("Setting"))),
      view_(add_choice(qt("View"))), sentence_(plain_label()), readout_(plain_label()), chart_(new CurveChart),
      drawing_(new DrawingView(qt("Chart"))), reset_(new QPushButton(qt("Reset zoom"))), model_(new RowModel(this)),
      table_(new QTableView) {
    auto* sorted = new QSortFilterProxyModel(this);
    sorted->setSourceModel(model_);
    sorted->setSortRole(RowModel::sort_role);
    table_->setModel(sorted);
    table_->setAccessibleName(qt("Results; tick a row to draw it"));
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->setSortingEnabled(true);
    table_->setTabKeyNavigation(false);
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setIconSize({24, 12});
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(1);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    sentence_->setWordWrap(true);
    setting_->setMinimumContentsLength(12);
    setting_->setMinimumWidth(fontMetrics().horizontalAdvance(qt("All settings")));
    reset_->setToolTip(qt("The wheel zooms, and dragging pans"));

    auto* choices = new QHBoxLayout;
    for (QWidget* choice : {view_, metric_, setting_}) {
        choices->addWidget(choice);
    }
    choices->addStretch();
    choices->addWidget(reset_);
    auto* either = new QWidget;
    auto* either_layout = new QVBoxLayout(either);
    either_layout->setContentsMargins({});
    either_layout->addWidget(chart_);
    either_layout->addWidget(drawing_);
    either_layout->addWidget(readout_);
    readout_->setObjectName(QStringLiteral("readout"));
    readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(either);
    splitter->addWidget(table_);
    splitter->setSizes({720, 280});
    splitter->setChildrenCollapsible(false);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(choices);
    layout->addWidget(sentence_);
    layout->addWidget(splitter, 1);

    connect(reset_, &QPushButton::clicked, chart_, &CurveChart::reset_zoom);
    connect(reset_, &QPushButton::clicked, drawing_, &DrawingView::show_all);
    connect(drawing_, &DrawingView::pointed_at, this, &CurvesPage::read_out);
    connect(model_, &RowModel::ticked, this, &CurvesPage::redraw);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        selected_ = table_->selectionModel()->selectedRows().value(0).data(RowModel::id_role).toString();
        chart_->highlight(selected_);
    });
    connect(sorted, &QAbstractItemModel::modelReset, this, [this, sorted] {
        for (const QModelIndex& index :
             sorted->match(sorted->index(0, 0), RowModel::id_role, selected_, 1, Qt::MatchExactly)) {
            table_->selectRow(index.row());
        }
        table_->resizeColumnToContents(0);
    });
}

void CurvesPage::offer_choices() {
    const std::vector<Metric> found = metrics_of(shown(), filter_);
    QStringList titles;
    std::ranges::transform(found, std::back_inserter(titles),
                           [](const Metric& metric) { return qt(capitalised(plain_metric(metric))); });
    set_choices(*metric_, titles, titles.value(0));
    filter_.metric = found.empty() ? Metric() : found.at(static_cast<std::size_t>(metric_->currentIndex()));

    const std::vector<Setting> settings = settings_in(shown(), filter_);
    const auto words_for = [](const Setting& setting) {
        const std::string words = plain_setting({.setting = setting});
        return words.empty() ? qt("no load") : qt(words);
    };
    QStringList choices{qt("All settings")};
    if (settings.size() > 1) {
        std::ranges::transform(settings, std::back_inserter(choices), words_for);
    }
    const std::optional<Setting> usual = usual_setting(shown(), filter_);
    set_choices(*setting_, choices, usual ? words_for(*usual) : choices.front());
    const int chosen = setting_->currentIndex() - 1;
    filter_.setting = chosen >= 0 ? std::optional(settings.at(static_cast<std::size_t>(chosen))) : std::nullopt;
}

/// Curves are best for watching samples arrive, and bars for reading the result.
void CurvesPage::offer_views() {
    const bool is_live = std::ranges::any_of(shown(), &Document::is_live);
    offered_.clear();
    QStringList titles;
    QString usual;
    for (const RowView& view : row_views_of(catalogue_, suite_ != nullptr ? suite_->id : "")) {
        for (const RowView::Variant& variant : view.variants(shown(), filter_)) {
            offered_.emplace_back(view, variant);
            titles << variant.title;
            if (usual.isEmpty() && (view.id != views::ranking || !is_live)) {
                usual = variant.title;
            }
        }
    }
    set_choices(*view_, titles, usual);
}

void CurvesPage::fit_columns() {
    for (int column = 1; column < model_->columnCount({}); ++column) {
        table_->setColumnHidden(column, model_->column_is_empty(column));
        const QString title = model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        const int widest = RowModel::figure_in(column) == Figure::level
                               ? 0
                               : fontMetrics().horizontalAdvance(QStringLiteral("00.0 ms"));
        const bool is_status = column + 1 == model_->columnCount({});
        if (const int width = std::max(widest * (is_status ? 3 : 1), fontMetrics().horizontalAdvance(title)) + 14;
            table_->columnWidth(column) == 100) {
            table_->setColumnWidth(column, width); // Only while it has Qt's default, so that the user's choice stays.
        }
    }
}

void CurvesPage::refresh() {
    filter_.suites = suite_ != nullptr ? std::vector{std::string(suite_->id)} : unknown_suites(shown());
    if (filter_.suites.empty() || shown().empty()) {
        return;
    }
    offer_choices();
    offer_views();
    model_->set_entries(
        entries_of(shown(), filter_, shown().size() > 1 ? tests_drawn_at_first / 2 : tests_drawn_at_first));
    fit_columns();
    redraw();
}

QString CurvesPage::explanation(const Plot& plot) const {
    QStringList sentences;
    for (const std::string& suite : filter_.suites) {
        const auto is_of_suite = [&suite](const Entry& entry) { return entry.row.key.suite() == suite; };
        if (std::ranges::any_of(model_->entries(), is_of_suite)) {
            sentences << explain(catalogue_, suite, filter_.metric);
        }
    }
    if (sentences.empty()) {
        return {};
    }
    if (plot.is_sweep()) { // The table shows only one of the values that are drawn.
        sentences << doubts_about(shown(), [this](const RowKey& key) { return filter_.takes(key); });
    }
    sentences << plot.hint;
    sentences.removeAll(QString());
    return sentences.join(u' ');
}

void CurvesPage::redraw() {
    const std::vector<Entry>& entries = model_->entries();
    plot_ = {};
    if (view_->currentIndex() >= 0) {
        const auto& [view, variant] = offered_.at(static_cast<std::size_t>(view_->currentIndex()));
        plot_ = view.plot({shown(), filter_, entries, variant.id});
    }
    sentence_->setText(explanation(plot_));
    plot_.empty_text = qt("Tick a row below that has figures.");
    chart_->set_plot(plot_);
    drawing_->set_drawing(plot_.drawing);
    chart_->setVisible(plot_.drawing.empty());
    reset_->setVisible(plot_.drawing.empty() || plot_.drawing.explorer);
    readout_->setVisible(plot_.drawing.explorer != nullptr);
    read_out({});
    drawing_->setVisible(!plot_.drawing.empty());
}

void CurvesPage::read_out(const QString& words) {
    readout_->setText(words.isEmpty() ? qt("Point at a mark to read it. The wheel zooms, and dragging pans.") : words);
}

std::optional<Picture> CurvesPage::picture() const {
    return plot_.empty() ? std::nullopt : std::optional(chart_picture(shown(), filter_, plot_, chart_->x_range()));
}

} // namespace threadlat::gui
