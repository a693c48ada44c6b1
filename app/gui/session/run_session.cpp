#include "app/gui/session/run_session.h"

#include "app/gui/session/wording.h"
#include "core/text/errors.h"

#include <QFile>

namespace threadlat::gui {

RunSession::RunSession(const Catalogue& catalogue, platform::Command worker, RunStore store)
    : catalogue_(catalogue), worker_(std::move(worker)), store_(std::move(store)) {
    try {
        machine_ = inspect_machine();
    } catch (const std::runtime_error& error) {
        machine_error_ = error.what();
    }
}

PreparedRun RunSession::prepare(const Facts& options) const {
    if (!machine_error_.empty()) {
        throw std::runtime_error(machine_error_);
    }
    if (const auto tests = options.find(std::string(options::tests)); tests != options.end() && tests->second.empty()) {
        throw UsageError(qt("Tick at least one test.").toStdString());
    }
    return prepare_run(options, machine_, catalogue_);
}

void RunSession::run(const Facts& options) {
    if (is_busy()) {
        return;
    }
    if (machine_error_.empty()) {
        machine_ = inspect_machine(); // The governor or the power source may have changed since the start.
    }
    const PreparedRun prepared = prepare(options);
    typed_ = options;
    start(std::make_unique<Feed>(prepared, worker_));
}

void RunSession::follow(Source stream) {
    if (!is_busy()) {
        typed_.reset();
        start(std::make_unique<Feed>(std::move(stream)));
    }
}

void RunSession::stop() {
    if (feed_) {
        feed_->stop();
    }
}

void RunSession::start(std::unique_ptr<Feed> feed) {
    feed_ = std::move(feed);
    connect(feed_.get(), &Feed::arrived, this, &RunSession::on_arrival);
    connect(feed_.get(), &Feed::ended, this, &RunSession::on_end);
    Q_EMIT started();
}

void RunSession::on_arrival(Feed::Batch& batch) {
    if (batch.imported) {
        Q_EMIT document_added(std::make_shared<Document>(catalogue_, qt("Standard input"), std::move(*batch.imported)),
                              {});
    }
    if (batch.records.empty()) {
        return;
    }
    if (!live_) {
        const auto* header = std::get_if<RunHeader>(batch.records.data());
        begin_document(header != nullptr ? *header : RunHeader{});
    }
    record(batch.records);
    try {
        live_->add(std::move(batch.records));
    } catch (const std::runtime_error& error) {
        Q_EMIT failed(describe_error(error));
        stop();
    }
    Q_EMIT grew(batch.progress);
}

void RunSession::begin_document(const RunHeader& header) {
    const QString label = qt(header.label);
    const Facts question{{std::string(options::scenario), fact_in(header.options, options::scenario)}};
    const QString name = label.isEmpty() ? name_for_run(typed_.value_or(question)) : label;
    try {
        recording_ = store_.start(name);
    } catch (const std::runtime_error& error) {
        Q_EMIT failed(qt("This run cannot be saved in %1 (%2). Export its CSV before you close.")
                          .arg(store_.folder(), QString::fromUtf8(error.what())));
    }
    const QString path = recording_ ? recording_->path : QString();
    live_ = std::make_shared<Document>(catalogue_, recording_ && label.isEmpty() ? RunStore::name_of(path) : name);
    Q_EMIT document_added(live_, path);
}

void RunSession::record(const std::vector<Record>& records) {
    try {
        if (recording_) {
            recording_->append(records);
        }
    } catch (const std::system_error& error) {
        Q_EMIT failed(qt("The rest of this run cannot be saved: %1. Export its CSV before you close.")
                          .arg(qt(error.code().message())));
        recording_.reset();
        Q_EMIT file_lost(*live_);
    }
}

void RunSession::on_end(const QString& error) {
    feed_.release()->deleteLater();
    const QString path = recording_ ? recording_->path : QString();
    recording_.reset();
    Ending ending = Ending::nothing_measured;
    if (const auto document = std::exchange(live_, nullptr)) {
        document->finish();
        const Results& results = document->results();
        const auto has_a_result = [](const Run& run) {
            return std::ranges::any_of(run.rows, [](const Row& row) { return row.verdict.status != Status::skipped; });
        };
        if (!results.runs.empty() && !results.has_warning(warnings::incomplete)) {
            ending = Ending::complete;
        } else if (!typed_ || std::ranges::any_of(results.runs, has_a_result)) {
            ending = Ending::stopped;
        } else {
            QFile::remove(path);
            Q_EMIT document_dropped(*document);
        }
    }
    if (!error.isEmpty()) {
        Q_EMIT failed(error);
    }
    Q_EMIT ended(ending);
}

} // namespace threadlat::gui
