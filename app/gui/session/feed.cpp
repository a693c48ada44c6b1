#include "app/gui/session/feed.h"

#include "app/gui/session/wording.h"
#include "core/files/input.h"
#include "core/files/result_file.h"

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace threadlat::gui {

/// Shared with the producing thread, which can outlive the Feed while it is blocked on a stream.
struct Feed::Inbox {
    std::mutex mutex;
    std::condition_variable changed;
    Feed* owner = nullptr;
    Batch batch;
    bool waiting = false; ///< The batch has not been dealt with yet.
    bool stopped = false;
    std::optional<QString> ending;
    platform::Event stop;

    template <typename Change> void post(Change change) {
        const std::scoped_lock lock(mutex);
        change();
        waiting = true;
        if (owner != nullptr && !std::exchange(posted, true)) {
            QMetaObject::invokeMethod(owner, &Feed::collect, Qt::QueuedConnection);
        }
    }

    /// Returns whether to go on.
    bool await_room(std::size_t most_waiting) {
        std::unique_lock lock(mutex);
        changed.wait(lock,
                     [&] { return stopped || !waiting || (most_waiting != 0 && batch.records.size() < most_waiting); });
        return !stopped;
    }

    bool posted = false;
};

Feed::Feed(PreparedRun run, platform::Command worker) : can_join_(true) {
    start([prepared = std::move(run), command = std::move(worker)](Inbox& inbox) {
        const auto deliver = [&inbox](std::vector<Record> records, const Progress& progress) {
            inbox.post([&] {
                std::ranges::move(records, std::back_inserter(inbox.batch.records));
                inbox.batch.progress = progress;
            });
            return inbox.await_room(0);
        };
        supervise(prepared, {.worker = command, .deliver = deliver}, inbox.stop);
    });
}

Feed::Feed(Source source) : can_join_(false) {
    start([stream = std::move(source)](Inbox& inbox) {
        LineReader lines(stream);
        if (!holds_records(lines)) {
            Results results = read_results(lines);
            inbox.post([&] { inbox.batch.imported = std::move(results); });
            return;
        }
        read_records(lines, Pace::live, [&inbox](Record record) {
            inbox.post([&] { inbox.batch.records.push_back(std::move(record)); });
            if (!inbox.await_room(4096)) {
                throw std::runtime_error("stopped");
            }
        });
    });
}

Feed::~Feed() {
    stop();
    {
        const std::scoped_lock lock(inbox_->mutex);
        inbox_->owner = nullptr;
    }
    can_join_ ? thread_.join() : thread_.detach();
}

void Feed::start(std::function<void(Inbox&)> produce) {
    inbox_ = std::make_shared<Inbox>();
    inbox_->owner = this;
    thread_ = std::thread([inbox = inbox_, work = std::move(produce)] {
        QString error;
        try {
            work(*inbox);
        } catch (const std::exception& failure) {
            error = describe_error(failure);
        }
        inbox->post([&] { inbox->ending = inbox->ending.value_or(error); });
    });
}

void Feed::stop() {
    inbox_->post([this] {
        inbox_->stopped = true;
        if (!can_join_) { // Its thread may be blocked for good.
            inbox_->ending = inbox_->ending.value_or(QString());
        }
    });
    inbox_->stop.set();
    inbox_->changed.notify_all();
}

void Feed::collect() {
    std::unique_lock lock(inbox_->mutex);
    inbox_->posted = false;
    Batch batch = std::exchange(inbox_->batch, {});
    const std::optional<QString> ending = inbox_->ending;
    lock.unlock();
    if (!ended_) {
        Q_EMIT arrived(batch);
    }
    lock.lock();
    inbox_->waiting = inbox_->posted;
    lock.unlock();
    inbox_->changed.notify_all();
    if (ending && !std::exchange(ended_, true)) {
        Q_EMIT ended(*ending);
    }
}

} // namespace threadlat::gui
