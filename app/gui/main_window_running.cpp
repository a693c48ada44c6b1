// The main window's part in a run: starting it, taking its records, and ending it.

#include "app/gui/main_window.h"
#include "app/gui/theme.h"
#include "core/suites/catalogue.h"
#include "core/text/errors.h"

#include <QApplication>
#include <QDateTime>
#include <QProgressBar>
#include <QTabWidget>

namespace threadlat::gui {

MainWindow::Tab MainWindow::liveliest_tab(const Request& request) {
    for (const auto& [suite, tab] : {std::pair("wake.", Tab::wake), std::pair("c2c.", Tab::map),
                                     std::pair("contention.", Tab::contention), std::pair("thread.", Tab::threads)}) {
        if (std::ranges::any_of(request.tests,
                                [prefix = suite](const Test* test) { return test->id.starts_with(prefix); })) {
            return tab;
        }
    }
    return Tab::more;
}

PreparedRun MainWindow::prepare() const {
    const Facts options = form_->options();
    if (!machine_error_.isEmpty()) {
        throw std::runtime_error(machine_error_.toStdString());
    }
    if (options.contains("tests") && options.at("tests").empty()) {
        throw UsageError(tr("Tick at least one test.").toStdString());
    }
    return prepare_run(options, machine_, catalogue());
}

void MainWindow::update_estimate() {
    try {
        const PreparedRun prepared = prepare();
        estimate_->setText(tr("estimated %1").arg(qt(format_wait(prepared.estimate))));
        machine_page_->set_picked(prepared.header.cpus);
    } catch (const std::runtime_error&) { // It may be half typed. Run gives the reason.
        estimate_->setText(tr("check the tests and options"));
    }
}

void MainWindow::run() {
    if (is_busy()) {
        return;
    }
    attempt([this] {
        if (machine_error_.isEmpty()) {
            machine_ = inspect_machine(); // The governor or the power source may have changed since the start.
        }
        PreparedRun prepared = prepare();
        form_->remember(settings_);
        if (tabs_->currentIndex() == static_cast<int>(Tab::summary)) {
            show_tab(liveliest_tab(prepared.request));
            led_to_ = tabs_->currentWidget();
        }
        start(std::make_unique<Feed>(std::move(prepared), own_worker()));
    });
}

void MainWindow::follow(Source stream) {
    if (!is_busy()) {
        start(std::make_unique<Feed>(std::move(stream)));
    }
}

void MainWindow::start(std::unique_ptr<Feed> feed) {
    feed_ = std::move(feed);
    connect(feed_.get(), &Feed::arrived, this, &MainWindow::on_arrival);
    connect(feed_.get(), &Feed::ended, this, &MainWindow::on_end);
    banner_->hide();
    status_->setText(tr("Waiting for the first results"));
    update_controls();
}

void MainWindow::stop() {
    if (feed_) {
        feed_->stop();
    }
}

void MainWindow::begin_document(const QString& label) {
    const QString name =
        label.isEmpty() ? QDateTime::currentDateTime().toString(QStringLiteral("yyyy-MM-dd HH:mm")) : label;
    try {
        recording_ = runs_->store().start(name);
    } catch (const std::runtime_error& error) {
        banner_->report(tr("This run cannot be saved in %1 (%2). Export its CSV before you close.")
                            .arg(RunStore::usual_folder(), QString::fromUtf8(error.what())));
    }
    live_ = std::make_shared<Document>(recording_ && label.isEmpty() ? RunStore::name_of(recording_->path) : name);
    runs_->add(live_, recording_ ? recording_->path : QString(), recording_.has_value(), false);
}

void MainWindow::on_arrival(Feed::Batch& batch) {
    if (batch.imported) {
        runs_->add(std::make_shared<Document>(tr("Standard input"), std::move(*batch.imported)), {}, false, false);
    }
    if (batch.records.empty()) {
        return;
    }
    if (!live_) {
        const auto* header = std::get_if<RunHeader>(batch.records.data());
        begin_document(header != nullptr ? qt(header->label) : QString());
    }
    try {
        if (recording_) {
            recording_->append(batch.records);
        }
    } catch (const std::system_error& error) {
        banner_->report(tr("The rest of this run cannot be saved: %1. Export its CSV before you close.")
                            .arg(qt(error.code().message())));
        recording_.reset();
        runs_->forget_file_of(*live_);
    }
    try {
        live_->add(std::move(batch.records));
    } catch (const std::runtime_error& error) {
        banner_->report(QString::fromUtf8(error.what()));
        stop();
    }
    if (batch.progress) {
        progress_->setValue(qRound(100 * batch.progress->share));
    }
    status_->setText(
        batch.progress
            ? tr("Measuring %1 · about %2 left").arg(qt(batch.progress->test), qt(format_wait(batch.progress->left)))
            : tr("Reading the stream"));
    update_views();
    // Paint now, while the worker rests, and not when the event loop next comes round to it. A chart asks for its
    // layout and then for its paint, each by a posted event.
    for (int round = 0; round < 3; ++round) {
        for (const auto type : {QEvent::LayoutRequest, QEvent::UpdateRequest}) {
            QApplication::sendPostedEvents(nullptr, type);
        }
    }
}

void MainWindow::on_end(const QString& error) {
    feed_.release()->deleteLater();
    recording_.reset();
    status_->clear();
    if (const auto document = std::exchange(live_, nullptr)) {
        document->finish();
        const bool complete = !document->results().runs.empty() && document->results().runs.back().complete;
        status_->setText(complete ? tr("Done.") : tr("Stopped. What was measured is kept."));
    }
    if (!error.isEmpty()) {
        banner_->report(error);
    }
    update_controls();
    update_views();
    if (std::exchange(led_to_, nullptr) == tabs_->currentWidget()) {
        show_tab(Tab::summary);
    }
}

} // namespace threadlat::gui
