#pragma once

#include "app/gui/pages/machine_page.h"
#include "app/gui/pages/start_page.h"
#include "app/gui/pages/summary_page.h"

#include <QTabWidget>
#include <map>

namespace threadlat::gui {

/// The questions, the card, a tab for each suite that has rows, the notes and the machine.
class PageTabs : public QTabWidget {
    Q_OBJECT

public:
    PageTabs(const Catalogue& catalogue, const Machine& machine);

    [[nodiscard]] StartPage& start_page() const { return *start_page_; }
    [[nodiscard]] SummaryPage& summary_page() const { return *summary_page_; }
    [[nodiscard]] MachinePage& machine_page() const { return *machine_page_; }

    /// Leaves the questions for the card when there is something new to show.
    void set_shown(const Shown& shown);
    void show_summary() { setCurrentWidget(summary_page_); }
    void show_notes() { setCurrentWidget(notes_page_); }
    void show_suite(std::string_view id);
    /// Counting from 0, among those that can be seen.
    void show_nth(int place);

    /// From any tab but a suite's own, follows a run to the liveliest suite that has rows so far.
    void start_leading();
    /// Goes to the card, unless the user has chosen another tab meanwhile.
    void stop_leading();

    /// Of the present tab. Throws std::runtime_error if it has none.
    [[nodiscard]] Picture picture() const;

private:
    void lead();
    void show_page(QWidget* page, bool is_visible) { setTabVisible(indexOf(page), is_visible); }

    const Catalogue& catalogue_;
    StartPage* start_page_;
    SummaryPage* summary_page_;
    Page* others_page_; ///< For the suites that this program lacks.
    Page* notes_page_;
    MachinePage* machine_page_;
    std::map<std::string_view, Page*> by_suite_;
    Shown shown_;
    QWidget* led_to_ = nullptr;
};

} // namespace threadlat::gui
