#include "app/gui/main_window.h"

#include "app/gui/panels/file_dialogs.h"
#include "app/gui/panels/menus.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/text/quantities.h"

#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStatusBar>

namespace threadlat::gui {

namespace {

constexpr const char* runs_key = "window/runs";

/// Paints while the worker rests, and not when the event loop next comes round to it. A chart asks for its layout and
/// then for its paint, each by a posted event.
void paint_now() {
    constexpr int rounds = 3;
    for (int round = 0; round < rounds; ++round) {
        for (const auto type : {QEvent::LayoutRequest, QEvent::UpdateRequest}) {
            QApplication::sendPostedEvents(nullptr, type);
        }
    }
}

} // namespace

MainWindow::MainWindow(const Catalogue& catalogue, platform::Command worker, QSettings& settings, const RunStore& store)
    : catalogue_(catalogue), settings_(settings), session_(catalogue, std::move(worker), store),
      form_(new RunForm(catalogue, session_.machine().inherited.size())), runs_(new RunsList(catalogue, store)),
      banner_(new Banner), start_(new StartPage(*form_, session_.machine())),
      tabs_(new PageTabs(catalogue, session_.machine(), start_)), status_(new RunStatus(session_)),
      top_bar_(new TopBar(*form_, session_)) {
    connect_session(); // Before the bar below, which takes over from it at the end of a run.
    before_after_ = new BeforeAfterBar(session_, *runs_, settings_);
    auto* central = new QWidget;
    auto* layout = new QVBoxLayout(central);
    layout->setContentsMargins(0, 2, 0, 0);
    layout->setSpacing(4);
    setCentralWidget(central);
    layout->addWidget(top_bar_);
    layout->addWidget(build_body(), 1);
    build_status_bar();
    build_file_menu();
    build_run_menu();
    QMenu* view = menuBar()->addMenu(qt("&View"));
    view->addAction(runs_toggle_);
    view->addSeparator();
    fill_view_menu(*view, *tabs_, settings_);
    fill_help_menu(*menuBar()->addMenu(qt("&Help")), *this);
    setAcceptDrops(true);

    form_->restore(settings_);
    runs_->restore(settings_);
    runs_toggle_->setChecked(settings_.value(runs_key, runs_->count() > 1).toBool());
    if (!restoreGeometry(settings_.value("window/geometry").toByteArray())) {
        resize(QSize(1280, 800).boundedTo(screen()->availableSize() - QSize(0, 40))); // Leaves room for a title bar.
    }
    connect(form_, &RunForm::changed, this, &MainWindow::update_estimate);
    connect(runs_, &RunsList::shown_changed, this, &MainWindow::update_views);
    connect(runs_, &RunsList::chosen, banner_, &QWidget::hide);
    connect(runs_, &RunsList::failed, banner_, &Banner::report);
    connect(runs_, &RunsList::informed, banner_, &Banner::inform);
    connect(runs_, &RunsList::renamed, this, [this] { runs_->remember(settings_); });
    connect_next_steps();
    connect(top_bar_, &TopBar::run_wanted, this, &MainWindow::run);
    connect(top_bar_, &TopBar::warnings_wanted, tabs_, &PageTabs::show_notes);
    connect(before_after_, &BeforeAfterBar::second_half_wanted, this, &MainWindow::run_half);
    connect(before_after_, &BeforeAfterBar::compared, tabs_, &PageTabs::show_summary);
    update_estimate();
    update_views();
    top_bar_->setFocus();
    // On a large machine that takes a while, so the window shows first.
    QMetaObject::invokeMethod(this, &MainWindow::estimate_questions, Qt::QueuedConnection);
}

void MainWindow::connect_session() {
    connect(&session_, &RunSession::started, banner_, &QWidget::hide);
    connect(&session_, &RunSession::document_added, this,
            [this](const std::shared_ptr<Document>& document, const QString& path) {
                runs_->add(document, path, !path.isEmpty(), false);
            });
    connect(&session_, &RunSession::document_dropped, runs_, &RunsList::drop);
    connect(&session_, &RunSession::file_lost, runs_, &RunsList::forget_file_of);
    connect(&session_, &RunSession::failed, banner_, &Banner::report);
    connect(&session_, &RunSession::grew, this, [this] {
        update_views();
        paint_now();
    });
    connect(&session_, &RunSession::ended, this, &MainWindow::update_views);
}

void MainWindow::connect_next_steps() {
    SummaryPage* page = &tabs_->summary_page();
    page->set_earlier_run_check([this] { return runs_->has_earlier_run(); });
    connect(page, &SummaryPage::details_wanted, tabs_, &PageTabs::show_notes);
    connect(page, &SummaryPage::rerun_wanted, this, &MainWindow::rerun);
    connect(page, &SummaryPage::earlier_run_wanted, runs_, &RunsList::show_earlier_too);
    connect(page, &SummaryPage::question_wanted, this, [this](const QString& scenario) {
        form_->set_option(std::string(options::scenario), scenario);
        if (!scenario_of(form_->options())->recipe.is_measured_twice) {
            run();
        } else {
            start_measuring([this] { measure_both_states(form_->options()); });
        }
    });
    connect(page, &SummaryPage::first_state_wanted, this, [this] {
        start_measuring([this] {
            if (const Facts options = options_of_shown_run(); is_back_in_first_state()) {
                before_after_->measure_first_state_again(options);
            }
        });
    });
}

QWidget* MainWindow::build_body() {
    auto* side = new QWidget;
    auto* side_layout = new QVBoxLayout(side);
    side_layout->setContentsMargins(6, 4, 0, 0);
    auto* runs_title = new QLabel(qt("Tick several r&uns to compare"));
    runs_title->setBuddy(runs_);
    side_layout->addWidget(runs_title);
    side_layout->addWidget(runs_);
    auto* splitter = new QSplitter;
    splitter->addWidget(side);
    splitter->addWidget(tabs_);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({190, 830});

    side->hide();
    runs_toggle_ = new QAction(qt("Runs"), this);
    runs_toggle_->setCheckable(true);
    runs_toggle_->setShortcut(qt("Ctrl+R"));
    runs_toggle_->setToolTip(qt("The saved runs and opened files"));
    top_bar_->add_button(runs_toggle_);
    connect(runs_toggle_, &QAction::triggered, this, [this](bool is_shown) { settings_.setValue(runs_key, is_shown); });
    connect(runs_toggle_, &QAction::toggled, side, &QWidget::setVisible);
    connect(runs_->model(), &QAbstractItemModel::rowsInserted, this, [this] {
        if (runs_->count() == 2 && !settings_.contains(runs_key)) { // Now there is something to compare.
            runs_toggle_->setChecked(true);
        }
    });

    auto* body = new QWidget;
    auto* layers = new QGridLayout(body);
    layers->setContentsMargins({});
    layers->addWidget(splitter, 0, 0);
    layers->addWidget(banner_, 0, 0, Qt::AlignBottom);
    return body;
}

void MainWindow::build_status_bar() {
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(6, 0, 4, 0);
    status_->setMinimumHeight(before_after_->sizeHint().height()); // So that the bar moves nothing when it comes.
    statusBar()->addWidget(status_, 1);
    const bool is_waiting = !before_after_->isHidden();
    statusBar()->addPermanentWidget(before_after_);
    before_after_->setVisible(is_waiting);
}

void MainWindow::build_file_menu() {
    QMenu* file = menuBar()->addMenu(qt("&File"));
    file->addAction(qt("&Open…"), QKeySequence::Open, this, [this] {
        if (const QStringList paths = ask_for_files_to_open(this, settings_); !paths.empty()) {
            open(paths);
        }
    });
    need_results_ << file->addAction(qt("&Attach topology…"), this, [this] {
        if (const QString path = ask_for_topology(this, settings_); !path.isEmpty()) {
            attempt([&] { runs_->attach_topology(path); });
        }
    });
    file->addSeparator();
    QList<QAction*> with_buttons;
    for (const WindowExport& format : window_exports()) {
        need_results_ << file->addAction(format.action, format.keys, this, [this, format] { export_as(format); });
        if (format.has_button) {
            with_buttons << need_results_.back();
        }
    }
    need_results_ << file->addAction(qt("Co&py image"), qt("Ctrl+Shift+C"), this, [this] {
        attempt([this] { QApplication::clipboard()->setImage(to_image({tabs_->picture()}, framing_)); });
    });
    with_buttons.prepend(need_results_.back());
    need_results_ << file->addAction(qt("Copy as &text"), qt("Ctrl+Shift+T"), this, [this] {
        attempt([this] {
            QApplication::clipboard()->setText(tabs_->text());
            status_->setText(qt("Copied what this tab shows"));
        });
    });
    need_results_.back()->setObjectName(QStringLiteral("copy-text"));
    with_buttons.prepend(need_results_.back());
    file->addAction(qt("Tit&le and credit…"), this, [this] { ask_for_framing(this, framing_); })
        ->setObjectName(QStringLiteral("framing"));
    file->addSeparator();
    file->addAction(qt("&Quit"), qt("Ctrl+Q"), this, &QWidget::close);

    for (QAction* action : with_buttons) {
        top_bar_->add_button(action);
    }
}

void MainWindow::build_run_menu() {
    QMenu* measure = menuBar()->addMenu(qt("&Run"));
    measure->addAction(qt("&Run"), Qt::Key_F5, this, &MainWindow::run);
    measure->addAction(qt("&Stop"), Qt::Key_Escape, &session_, &RunSession::stop);
    measure
        ->addAction(qt("&Copy as command"), this,
                    [this] {
                        const QString command = qt(as_command(form_->options(), catalogue_));
                        QApplication::clipboard()->setText(command);
                        status_->setText(qt("Copied: %1").arg(command));
                    })
        ->setObjectName(QStringLiteral("copy-command"));
    measure->addSeparator();
    measure->addActions(runs_->actions());
}

void MainWindow::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        banner_->report(describe_error(error));
    }
}

void MainWindow::update_views() {
    const Shown shown = runs_->shown();
    attempt([&] {
        top_bar_->set_shown(shown);
        tabs_->set_shown(shown);
    });
    for (QAction* action : need_results_) {
        action->setEnabled(!shown.empty());
    }
    setWindowTitle(shown.empty() ? QStringLiteral("threadlat")
                                 : shown.back()->name().simplified().remove(QStringLiteral("[*]")) +
                                       QStringLiteral(" – threadlat"));
}

void MainWindow::estimate_questions() {
    for (int place = 0; const Scenario& scenario : all_scenarios()) {
        attempt([&] {
            const QString time = qt(format_wait(
                session_.prepare({{std::string(options::scenario), std::string(scenario.recipe.id)}}).estimate));
            form_->questions()->set_estimate(place,
                                             scenario.recipe.is_measured_twice ? qt("%1, twice").arg(time) : time);
        });
        ++place;
    }
}

void MainWindow::update_estimate() {
    if (const auto cpus = top_bar_->update_estimate()) {
        start_->set_cpus(*cpus);
    }
}

void MainWindow::run() {
    if (const Scenario* scenario = scenario_of(form_->options());
        scenario != nullptr && scenario->recipe.is_measured_twice) {
        run_half();
    } else {
        start_measuring([this] { session_.run(form_->options()); });
    }
    form_->remember(settings_);
}

void MainWindow::run_half() {
    start_measuring([this] { before_after_->measure(form_->options()); });
}

void MainWindow::rerun(const Remedy& change) {
    start_measuring([this, change] {
        Facts options = options_of_shown_run();
        options[change.option.text()] = change.value.text();
        if (runs_->shown().size() == 1) {
            session_.run(options);
        } else {
            measure_both_states(options);
        }
    });
}

Facts MainWindow::options_of_shown_run() const {
    const RunHeader& header = runs_->shown().front()->header();
    if (header.topology.model != session_.machine().topology.model) {
        throw std::runtime_error(
            qt("That run is from another machine, so it cannot be measured again here.").toStdString());
    }
    return typed_options_of(header, catalogue_);
}

void MainWindow::measure_both_states(const Facts& options) {
    if (is_back_in_first_state()) {
        before_after_->start_over();
        before_after_->measure(options);
    }
}

bool MainWindow::is_back_in_first_state() {
    return confirms(qt("The first state"),
                    qt("Undo your change now, so that the machine is as it was for the first run."),
                    qt("It is undone: measure"));
}

bool MainWindow::confirms(const QString& title, const QString& text, const QString& words_to_go_on) {
    QMessageBox question(QMessageBox::Warning, title, text, QMessageBox::Cancel, this);
    QPushButton* go_on = question.addButton(words_to_go_on, QMessageBox::AcceptRole);
    go_on->setObjectName("go-on");
    question.setDefaultButton(QMessageBox::Cancel);
    question.exec();
    return question.clickedButton() == go_on;
}

void MainWindow::start_measuring(const std::function<void()>& start) {
    if (session_.is_busy()) {
        return;
    }
    for (const Notice& warning : warn_of_other_runs()) {
        if (!confirms(qt("Another run"), qt(warning.text), qt("Measure anyway"))) {
            return;
        }
    }
    attempt(start);
}

void MainWindow::open(const QStringList& paths) {
    std::vector<std::string> names;
    std::ranges::transform(paths, std::back_inserter(names), [](const QString& path) { return path.toStdString(); });
    open_files(names);
}

void MainWindow::open_files(const std::vector<std::string>& paths) {
    bool beside = false;
    banner_->hide();
    for (const std::string& path : paths) {
        attempt([&] {
            if (path == "-") {
                session_.follow(source_of(platform::File::standard_input()));
                return;
            }
            const auto document = open_document(catalogue_, path);
            runs_->add(document, QFileInfo(qt(path)).absoluteFilePath(), false, beside);
            beside = true;
        });
    }
    runs_->remember(settings_);
}

WindowExport::Source MainWindow::export_source() const {
    return {.shown = runs_->shown(),
            .file = runs_->shown_path(),
            .picture = [this] { return tabs_->picture(); },
            .framing = framing_};
}

void MainWindow::export_as(const WindowExport& format) {
    const QString path = ask_for_file_to_write(this, settings_, format, suggested_stem(runs_->shown()));
    const auto has_ending = [&path](const WindowExport::FileType& type) {
        return type.ending.endsWith(QFileInfo(path).suffix(), Qt::CaseInsensitive);
    };
    if (!path.isEmpty()) {
        export_to(path, std::ranges::any_of(format.types, has_ending) ? &format : nullptr);
    }
}

void MainWindow::export_to(const QString& path, const WindowExport* format) {
    attempt([&] {
        if (format != nullptr) {
            format->write(export_source(), path.toStdString());
        } else {
            export_by_ending(export_source(), path);
        }
        status_->setText(qt("Wrote %1").arg(path));
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    open(paths);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    form_->remember(settings_);
    runs_->remember(settings_);
    settings_.setValue("window/geometry", saveGeometry());
    session_.stop();
    event->accept();
}

} // namespace threadlat::gui
