#pragma once

#include "app/gui/session/document.h"
#include "app/gui/session/feed.h"
#include "app/gui/session/run_store.h"

namespace threadlat::gui {

/// The life of a run, or of a stream that is followed: starting it, saving its records as they come, and ending it.
class RunSession : public QObject {
    Q_OBJECT

public:
    enum class Ending : std::uint8_t { nothing_measured, stopped, complete };

    /// The worker must have the same catalogue.
    RunSession(const Catalogue& catalogue, platform::Command worker, RunStore store);

    /// Empty if it could not be inspected. Files can still be opened then.
    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] bool is_busy() const { return feed_ != nullptr; }

    /// Throws UsageError, or std::runtime_error if nothing can be measured here.
    [[nodiscard]] PreparedRun prepare(const Facts& options) const;

    /// Throws as prepare() does. Neither this nor follow() does anything while a run is under way.
    void run(const Facts& options);
    void follow(Source stream);

    /// ended() follows.
    void stop();

Q_SIGNALS:
    void started();
    /// The path is that of the saved run, or empty if there is none.
    void document_added(const std::shared_ptr<threadlat::gui::Document>& document, const QString& path);
    /// The run ended before it had measured anything, and its file is gone.
    void document_dropped(const threadlat::gui::Document& document);
    void file_lost(const threadlat::gui::Document& document);
    /// The worker rests until the receivers have returned. A stream has no progress.
    void grew(const std::optional<threadlat::Progress>& progress);
    void failed(const QString& message);
    void ended(threadlat::gui::RunSession::Ending ending);

private:
    void start(std::unique_ptr<Feed> feed);
    void on_arrival(Feed::Batch& batch);
    void begin_document(const RunHeader& header);
    void record(const std::vector<Record>& records);
    void on_end(const QString& error);

    const Catalogue& catalogue_;
    platform::Command worker_;
    RunStore store_;
    Machine machine_;
    std::string machine_error_;
    std::optional<Facts> typed_; ///< The options of the run under way. A stream has none.
    std::shared_ptr<Document> live_;
    std::optional<RunStore::Recording> recording_;
    std::unique_ptr<Feed> feed_;
};

} // namespace threadlat::gui
