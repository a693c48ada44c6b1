#include "app/gui/pages/page_tabs.h"

#include "app/gui/pages/curves_page.h"
#include "app/gui/pages/map_page.h"
#include "app/gui/pages/notes_page.h"
#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <algorithm>
#include <set>

namespace threadlat::gui {
namespace {

Page* page_for(const Catalogue& catalogue, const Suite& suite) {
    if (suite.views.at(0) == views::map) {
        return new MapPage;
    }
    return new CurvesPage(catalogue, &suite);
}

std::set<std::string_view> suites_with_rows(const Shown& shown) {
    std::set<std::string_view> suites;
    for (const auto& document : shown) {
        for (const Measurement& row : document->overview().rows) {
            suites.insert(row.key.suite());
        }
        if (!document->map_tests().empty()) {
            suites.insert(map_suite);
        }
    }
    return suites;
}

} // namespace

PageTabs::PageTabs(const Catalogue& catalogue, const Machine& machine)
    : catalogue_(catalogue), start_page_(new StartPage), summary_page_(new SummaryPage),
      others_page_(new CurvesPage(catalogue, nullptr)), notes_page_(new NotesPage),
      machine_page_(new MachinePage(machine)) {
    setObjectName(QStringLiteral("pages"));
    setAccessibleName(qt("Results"));
    addTab(start_page_, qt("Start"));
    addTab(summary_page_, qt("Summary"));
    for (const Suite& suite : catalogue.suites()) {
        addTab(by_suite_[suite.id] = page_for(catalogue, suite), qt(tab_of(suite)));
    }
    addTab(others_page_, qt("Other"));
    addTab(notes_page_, qt("Notes"));
    addTab(machine_page_, qt("Machine"));
}

void PageTabs::set_shown(const Shown& shown) {
    const bool is_new = std::exchange(shown_, shown) != shown;
    const bool is_leading = led_to_ == currentWidget();
    const QWidget* before = currentWidget();
    for (Page* page : findChildren<Page*>()) {
        page->set_shown(shown);
    }
    const std::set<std::string_view> filled = suites_with_rows(shown);
    for (const auto& [suite, page] : by_suite_) {
        show_page(page, filled.contains(suite));
    }
    show_page(others_page_, !unknown_suites(shown).empty());
    show_page(summary_page_, !shown.empty());
    show_page(notes_page_, !shown.empty());
    if (currentWidget() != before || (is_new && before == start_page_)) { // Its tab has gone, or had no results.
        setCurrentWidget(shown.empty() ? static_cast<Page*>(start_page_) : summary_page_);
    }
    if (is_leading) {
        lead();
    }
}

void PageTabs::show_suite(std::string_view id) {
    if (by_suite_.contains(id)) {
        setCurrentWidget(by_suite_.at(id));
    }
}

void PageTabs::show_nth(int place) {
    for (int tab = 0; tab < count(); ++tab) {
        if (isTabVisible(tab) && place-- == 0) {
            setCurrentIndex(tab);
        }
    }
}

void PageTabs::start_leading() {
    const auto is_current = [this](const auto& entry) { return entry.second == currentWidget(); };
    led_to_ = std::ranges::any_of(by_suite_, is_current) ? nullptr : currentWidget();
}

void PageTabs::lead() {
    const Suite* liveliest = nullptr;
    for (const Suite& suite : catalogue_.suites()) {
        const bool has_rows = isTabVisible(indexOf(by_suite_.at(suite.id)));
        if (has_rows && (liveliest == nullptr || suite.liveliness > liveliest->liveliness)) {
            liveliest = &suite;
        }
    }
    if (liveliest != nullptr && std::ranges::any_of(shown_, &Document::is_live)) {
        show_suite(liveliest->id);
    }
    led_to_ = currentWidget();
}

void PageTabs::stop_leading() {
    if (std::exchange(led_to_, nullptr) == currentWidget() && !shown_.empty()) {
        show_summary();
    }
}

Picture PageTabs::picture() const {
    auto drawn = qobject_cast<Page*>(currentWidget())->picture();
    if (!drawn) {
        throw std::runtime_error(
            qt("This tab has no picture. Choose the summary, or one that shows a chart.").toStdString());
    }
    return std::move(*drawn);
}

} // namespace threadlat::gui
