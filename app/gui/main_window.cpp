#include "app/gui/main_window.h"

#include "app/gui/pages/curves_page.h"
#include "app/gui/pages/map_page.h"
#include "app/gui/pages/summary_page.h"
#include "app/gui/panels/about.h"
#include "app/gui/theme.h"
#include "core/text/quantities.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QMenuBar>
#include <QProgressBar>
#include <QScreen>
#include <QSplitter>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolButton>

namespace threadlat::gui {

MainWindow::MainWindow(QSettings& settings, RunStore store)
    : settings_(settings), form_(new RunForm), runs_(new RunsList(std::move(store))), banner_(new Banner),
      tabs_(new QTabWidget) {
    try {
        machine_ = inspect_machine();
    } catch (const std::runtime_error& error) { // Files can still be opened.
        machine_error_ = QString::fromUtf8(error.what());
    }
    auto* central = new QWidget;
    auto* layout = new QVBoxLayout(central);
    layout->setContentsMargins(8, 4, 8, 0);
    setCentralWidget(central);
    layout->addLayout(build_top_bar());
    layout->addWidget(banner_);
    layout->addWidget(build_body(), 1);
    build_status_bar();
    build_menus();
    setAcceptDrops(true);

    form_->restore(settings_);
    if (!restoreGeometry(settings_.value("window/geometry").toByteArray())) {
        resize(QSize(1280, 800).boundedTo(screen()->availableSize() - QSize(0, 40))); // Leaves room for a title bar.
    }
    connect(form_, &RunForm::changed, this, &MainWindow::update_estimate);
    connect(runs_, &RunsList::shown_changed, this, &MainWindow::update_views);
    connect(runs_, &RunsList::failed, banner_, &Banner::report);
    connect(machine_page_, &MachinePage::picked, this, [this](const CpuList& cpus) {
        form_->set_option("cpus", cpus == machine_.inherited ? QString() : qt(format_cpus(cpus)));
    });
    update_estimate();
    update_views();
    update_controls();
    run_button_->setFocus();
}

void MainWindow::show_tab(Tab tab) { tabs_->setCurrentIndex(static_cast<int>(tab)); }

QLayout* MainWindow::build_top_bar() {
    run_button_ = new QPushButton(tr("▶  Run"));
    run_button_->setAccessibleName(tr("Run"));
    run_button_->setToolTip(tr("Measure the ticked tests (F5)"));
    run_button_->setAutoDefault(true);
    run_button_->setStyleSheet(QStringLiteral("QPushButton { background: #3d6fd1; color: white; font-weight: bold; "
                                              "padding: 5px 22px; border: 2px solid #3d6fd1; border-radius: 5px }"
                                              "QPushButton:focus, QPushButton:hover { border-color: #9dbcf5 } "
                                              "QPushButton:disabled { background: #8a8f99; border-color: #8a8f99 }"));
    estimate_ = plain_label();
    estimate_->setObjectName(QStringLiteral("estimate"));
    QLabel* machine = plain_label(qt(describe(machine_.topology)));
    machine->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    machine->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    warnings_button_ = new QPushButton;
    warnings_button_->setFlat(true);
    connect(run_button_, &QPushButton::clicked, this, &MainWindow::run);
    connect(warnings_button_, &QPushButton::clicked, this, [this] { show_tab(Tab::summary); });
    auto* bar = new QHBoxLayout;
    bar->addWidget(run_button_);
    bar->addWidget(form_->preset_box());
    bar->addWidget(estimate_);
    bar->addWidget(machine, 1);
    bar->addWidget(warnings_button_);
    return bar;
}

QWidget* MainWindow::build_body() {
    machine_page_ = new MachinePage(machine_);
    tabs_->setObjectName(QStringLiteral("pages"));
    tabs_->setAccessibleName(tr("Results"));
    tabs_->addTab(new SummaryPage, tr("Summary"));
    tabs_->addTab(new CurvesPage({"thread"}), tr("Threads"));
    tabs_->addTab(new CurvesPage({"wake"}), tr("Wake-up"));
    tabs_->addTab(new CurvesPage({"contention"}), tr("Contention"));
    tabs_->addTab(new MapPage, tr("Core to core"));
    tabs_->addTab(new CurvesPage({"queue", "io", "timer"}), tr("More"));
    tabs_->addTab(machine_page_, tr("Machine"));

    auto* side = new QWidget;
    auto* side_layout = new QVBoxLayout(side);
    side_layout->setContentsMargins({});
    auto* runs_title = new QLabel(tr("R&uns (tick two to compare)"));
    runs_title->setBuddy(runs_);
    side_layout->addWidget(form_, 3);
    side_layout->addWidget(runs_title);
    side_layout->addWidget(runs_, 2);
    auto* splitter = new QSplitter;
    splitter->addWidget(side);
    splitter->addWidget(tabs_);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({215, 800});
    return splitter;
}

void MainWindow::build_status_bar() {
    status_ = plain_label();
    status_->setObjectName(QStringLiteral("status"));
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_ = new QProgressBar;
    progress_->setAccessibleName(tr("Progress"));
    progress_->setTextVisible(false);
    stop_button_ = new QPushButton(tr("■  Stop"));
    stop_button_->setAccessibleName(tr("Stop"));
    connect(stop_button_, &QPushButton::clicked, this, &MainWindow::stop);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(6, 0, 8, 2);
    statusBar()->addWidget(status_, 3);
    statusBar()->addPermanentWidget(progress_, 2);
    statusBar()->addPermanentWidget(stop_button_);
}

void MainWindow::build_menus() {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addAction(tr("&Open…"), QKeySequence::Open, this, &MainWindow::ask_to_open);
    file->addSeparator();
    const auto add_export = [&](const QString& title, const QKeySequence& keys, const QString& filters) {
        return need_results_.emplace_back(
            file->addAction(title, keys, this, [this, filters] { ask_to_export(filters); }));
    };
    add_export(tr("&Save result file…"), QKeySequence::Save, tr("Result file (*.threadlat)"));
    add_export(tr("Export &CSV…"), tr("Ctrl+E"), tr("CSV (*.csv)"));
    add_export(tr("Export &report…"), tr("Ctrl+Shift+E"), tr("HTML report (*.html)"));
    QAction* save_image = add_export(tr("Save &image…"), tr("Ctrl+I"), tr("PNG (*.png);;SVG (*.svg)"));
    QAction* copy_image =
        need_results_.emplace_back(file->addAction(tr("Co&py image"), tr("Ctrl+Shift+C"), this, [this] {
            attempt([this] { QApplication::clipboard()->setImage(to_image({picture()})); });
        }));
    file->addSeparator();
    file->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);

    auto* corner = new QWidget;
    auto* buttons = new QHBoxLayout(corner);
    buttons->setContentsMargins({});
    for (QAction* action : {copy_image, save_image}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        buttons->addWidget(button);
    }
    tabs_->setCornerWidget(corner);

    QMenu* measure = menuBar()->addMenu(tr("&Run"));
    measure->addAction(tr("&Run"), Qt::Key_F5, this, &MainWindow::run);
    measure->addAction(tr("&Stop"), Qt::Key_Escape, this, &MainWindow::stop);
    measure
        ->addAction(tr("&Copy as command"), this,
                    [this] {
                        const QString command = qt(as_command(form_->options()));
                        QApplication::clipboard()->setText(command);
                        status_->setText(tr("Copied: %1").arg(command));
                    })
        ->setObjectName(QStringLiteral("copy-command"));
    measure->addSeparator();
    measure->addActions(runs_->actions());
    build_view_menu();
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About threadlat"), this, [this] { show_about(this); });
}

void MainWindow::build_view_menu() {
    QMenu* view = menuBar()->addMenu(tr("&View"));
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        view->addAction(tabs_->tabText(tab), tr("Ctrl+%1").arg(tab + 1), this,
                        [this, tab] { tabs_->setCurrentIndex(tab); });
    }
    view->addSeparator();
    auto* themes = new QActionGroup(this);
    for (const auto& [theme, key, title] :
         {std::tuple(Theme::system, "system", tr("&System colours")), std::tuple(Theme::light, "light", tr("&Light")),
          std::tuple(Theme::dark, "dark", tr("&Dark"))}) {
        QAction* action = themes->addAction(view->addAction(title, this, [this, chosen = theme, name = key] {
            apply_theme(chosen);
            settings_.setValue("window/theme", name);
        }));
        action->setCheckable(true);
        action->setChecked(settings_.value("window/theme", "system") == QLatin1String(key));
        if (action->isChecked() && theme != Theme::system) {
            apply_theme(theme);
        }
    }
}

void MainWindow::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        banner_->report(QString::fromUtf8(error.what()));
    }
}

void MainWindow::update_views() {
    const Shown shown = runs_->shown();
    int warnings = 0;
    attempt([&] {
        warnings = static_cast<int>(shown.empty() ? 0 : shown.back()->overview().warnings.size());
        for (Page* page : tabs_->findChildren<Page*>()) {
            page->set_shown(shown);
        }
    });
    for (QAction* action : need_results_) {
        action->setEnabled(!shown.empty());
    }
    warnings_button_->setText(QStringLiteral("⚠ %1").arg(warnings));
    warnings_button_->setAccessibleName(tr("%n warning(s); show the summary", nullptr, warnings));
    warnings_button_->setVisible(warnings != 0);
    setWindowTitle(shown.empty() ? QStringLiteral("threadlat")
                                 : shown.back()->name().simplified().remove(QStringLiteral("[*]")) +
                                       QStringLiteral(" – threadlat"));
}

void MainWindow::update_controls() {
    run_button_->setEnabled(!is_busy());
    stop_button_->setEnabled(is_busy());
    progress_->setVisible(is_busy());
    progress_->setValue(0);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    form_->remember(settings_);
    settings_.setValue("window/geometry", saveGeometry());
    stop();
    event->accept();
}

} // namespace threadlat::gui
