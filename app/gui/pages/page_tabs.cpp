#include "app/gui/pages/page_tabs.h"

#include "app/gui/pages/map_page.h"
#include "app/gui/pages/notes_page.h"
#include "app/gui/plots/suite_facts.h"
#include "app/gui/session/wording.h"

#include <algorithm>

namespace threadlat::gui {

PageTabs::PageTabs(const Catalogue& catalogue, const Machine& machine, QWidget* start_page)
    : start_page_(start_page), summary_page_(new SummaryPage), all_rows_page_(new CurvesPage(catalogue, nullptr)),
      notes_page_(new NotesPage) {
    setObjectName(QStringLiteral("pages"));
    setAccessibleName(qt("Results"));
    setDocumentMode(true);
    addTab(start_page_, qt("Start"));
    addTab(summary_page_, qt("Summary"));
    for (const Suite& suite : catalogue.suites()) {
        by_suite_[suite.id] =
            suite.views.at(0) == views::map ? static_cast<Page*>(new MapPage) : new CurvesPage(catalogue, &suite);
        addTab(by_suite_[suite.id], qt(suite.title));
    }
    addTab(all_rows_page_, qt("All rows"));
    addTab(notes_page_, qt("Notes"));
    addTab(new MachinePage(machine), qt("Machine"));
    connect(summary_page_, &SummaryPage::plot_wanted, this, &PageTabs::open_plot);
}

void PageTabs::set_shown(const Shown& shown) {
    const bool is_new = std::exchange(shown_, shown) != shown;
    const QWidget* before = currentWidget();
    for (Page* page : findChildren<Page*>()) {
        page->set_shown(shown);
    }
    const std::vector<std::string> filled = suites_in(shown);
    const bool has_a_map =
        std::ranges::any_of(shown, [](const auto& document) { return !document->map_tests().empty(); });
    for (const auto& [suite, page] : by_suite_) {
        show_page(page, suite == map_suite ? has_a_map : std::ranges::count(filled, suite) != 0);
    }
    show_page(all_rows_page_, filled.size() > 1 || (filled.size() == 1 && !by_suite_.contains(filled.front())));
    show_page(summary_page_, !shown.empty());
    show_page(notes_page_, !shown.empty());
    if (currentWidget() != before ||
        (is_new && (before == start_page_ || shown.is_live()))) { // Its tab has gone, or has no news.
        setCurrentWidget(shown.empty() ? start_page_ : summary_page_);
    }
}

void PageTabs::open_plot(const Block& plot) {
    std::vector<RowKey> keys;
    if (const auto* curves = std::get_if<CdfPlot>(&plot)) {
        std::ranges::transform(curves->curves, std::back_inserter(keys),
                               [](const CdfPlot::Curve& curve) { return curve.row.key; });
    }
    const std::string_view usual = std::holds_alternative<StallPlot>(plot) ? suite_of(stalls_test) : map_suite;
    const auto own = by_suite_.find(keys.empty() ? usual : keys.front().suite());
    Page* page = own != by_suite_.end() ? own->second : all_rows_page_;
    if (!isTabVisible(indexOf(page))) {
        return;
    }
    setCurrentWidget(page);
    if (auto* curves_page = qobject_cast<CurvesPage*>(page); curves_page != nullptr && !keys.empty()) {
        curves_page->show_rows(keys);
    }
}

void PageTabs::show_nth(int place) {
    for (int tab = 0; tab < count(); ++tab) {
        if (isTabVisible(tab) && place-- == 0) {
            setCurrentIndex(tab);
        }
    }
}

Picture PageTabs::picture() const {
    const auto* page = qobject_cast<Page*>(currentWidget());
    auto drawn = page != nullptr ? page->picture() : std::nullopt;
    if (!drawn) {
        throw std::runtime_error("This tab has no picture. Choose the summary, or one that shows a chart.");
    }
    return std::move(*drawn);
}

QString PageTabs::text() const {
    const auto* page = qobject_cast<Page*>(currentWidget());
    return (page != nullptr ? page : summary_page_)->text();
}

} // namespace threadlat::gui
