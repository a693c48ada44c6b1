#pragma once

#include "app/gui/exports/formats.h"
#include "app/gui/pages/page_tabs.h"
#include "app/gui/panels/banner.h"
#include "app/gui/panels/before_after_bar.h"
#include "app/gui/panels/run_form.h"
#include "app/gui/panels/run_status.h"
#include "app/gui/panels/runs_list.h"
#include "app/gui/panels/start_page.h"
#include "app/gui/panels/top_bar.h"

#include <QMainWindow>

namespace threadlat::gui {

/// Lays out the panels and the pages, and connects them to a session.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// The worker must have the same catalogue.
    MainWindow(const Catalogue& catalogue, platform::Command worker, QSettings& settings, const RunStore& store);

    /// They are shown together. `-` follows standard input.
    void open(const QStringList& paths);
    /// The same for names as the OS gives them, which need not be UTF-8.
    void open_files(const std::vector<std::string>& paths);

    /// What is shown. With no format, the name's ending gives it.
    void export_to(const QString& path, const WindowExport* format = nullptr);

    [[nodiscard]] RunSession& session() { return session_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* build_body();
    void build_status_bar();
    void build_file_menu();
    void build_run_menu();

    void connect_session();
    void connect_next_steps();

    /// Shows what it throws in the banner.
    void attempt(const std::function<void()>& action);
    void run();
    void run_half();
    /// Throws if it is from another machine.
    [[nodiscard]] Facts options_of_shown_run() const;
    void measure_both_states(const Facts& options);
    bool is_back_in_first_state();
    bool confirms(const QString& title, const QString& text, const QString& words_to_go_on);
    void rerun(const Remedy& change);
    /// Asks first if another threadlat is measuring, and shows what `start` throws in the banner.
    void start_measuring(const std::function<void()>& start);
    [[nodiscard]] WindowExport::Source export_source() const;
    void export_as(const WindowExport& format);
    void estimate_questions();
    void update_estimate();
    void update_views();

    const Catalogue& catalogue_;
    QSettings& settings_;
    RunSession session_;
    RunForm* form_;
    RunsList* runs_;
    Banner* banner_;
    StartPage* start_;
    PageTabs* tabs_;
    RunStatus* status_;
    TopBar* top_bar_;
    BeforeAfterBar* before_after_ = nullptr;
    QAction* runs_toggle_ = nullptr;
    QList<QAction*> need_results_;
    Framing framing_;
};

} // namespace threadlat::gui
