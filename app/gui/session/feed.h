#pragma once

#include "core/engine/supervisor.h"
#include "core/files/line_reader.h"
#include "core/model/results.h"

#include <QObject>
#include <functional>
#include <thread>

namespace threadlat::gui {

/// Brings records from a measuring run or a stream to the window's thread. It has no timer: the window sleeps until
/// records come.
class Feed : public QObject {
    Q_OBJECT

public:
    /// The worker goes on only once the receivers of arrived() have returned, so what they draw falls into its rest.
    Feed(PreparedRun run, platform::Command worker);
    /// Anything but a result file's records is read to its end, and comes as `imported`.
    explicit Feed(Source source);
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;
    ~Feed() override;

    /// ended() follows.
    void stop();

    struct Batch {
        std::vector<Record> records;
        std::optional<Progress> progress;
        std::optional<Results> imported;
    };

Q_SIGNALS:
    void arrived(threadlat::gui::Feed::Batch& batch);
    /// With an empty message if nothing went wrong.
    void ended(const QString& error);

private:
    struct Inbox;

    void start(std::function<void(Inbox&)> produce);
    void collect();

    std::shared_ptr<Inbox> inbox_;
    std::thread thread_;
    bool can_join_;
    bool ended_ = false;
};

} // namespace threadlat::gui
