#pragma once

#include "app/gui/pages/curves_page.h"
#include "app/gui/pages/machine_page.h"
#include "app/gui/pages/summary_page.h"

#include <QTabWidget>
#include <map>

namespace threadlat::gui {

/// The questions, the card, a tab for each suite that has rows, the notes and the machine.
class PageTabs : public QTabWidget {
    Q_OBJECT

public:
    PageTabs(const Catalogue& catalogue, const Machine& machine, QWidget* start_page);

    [[nodiscard]] SummaryPage& summary_page() const { return *summary_page_; }

    /// Leaves the questions for the card when there is something new to show.
    void set_shown(const Shown& shown);
    void show_summary() { setCurrentWidget(summary_page_); }
    void show_notes() { setCurrentWidget(notes_page_); }

    /// One of the card's plots, on the tab of its suite.
    void open_plot(const Block& plot);
    /// Counting from 0, among those that can be seen.
    void show_nth(int place);

    /// Of the present tab. Throws std::runtime_error if it has none.
    [[nodiscard]] Picture picture() const;
    [[nodiscard]] QString text() const;

private:
    void show_page(QWidget* page, bool is_visible) { setTabVisible(indexOf(page), is_visible); }

    QWidget* start_page_;
    SummaryPage* summary_page_;
    CurvesPage* all_rows_page_;
    Page* notes_page_;
    std::map<std::string_view, Page*> by_suite_;
    Shown shown_;
};

} // namespace threadlat::gui
