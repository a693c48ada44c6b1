#pragma once

// Ways for one thread to wake a pool. A round goes: the caller signals; each worker's wait() returns once. The caller
// signals again only after it has heard from them all, and a signal that comes before the wait is not lost. What the
// caller wrote before signal() is visible after wait(). has_come() says whether wait() would return at once, so that a
// worker can spin first.

#include "core/primitives/padded.h"
#include "platform/address_wait.h"

#include <condition_variable>
#include <mutex>
#include <vector>

namespace threadlat {

/// For each worker, the last round that it has seen. Only that worker touches its entry.
class RoundsSeen {
public:
    explicit RoundsSeen(std::size_t workers) : rounds_(workers) {}
    std::uint32_t& operator[](std::size_t worker) { return rounds_[worker].value; }

private:
    std::vector<Padded<std::uint32_t>> rounds_;
};

/// All sleep on one word, and one call wakes them. The kernel then does so one after another, on the caller's time.
class BroadcastSignal {
public:
    explicit BroadcastSignal(std::size_t workers) : seen_(workers) {}
    void signal() {
        ++round_.value;
        platform::address_wake_all(round_.value);
    }
    [[nodiscard]] bool has_come(std::size_t worker) { return round_.value != seen_[worker]; }
    void wait(std::size_t worker) { seen_[worker] = platform::sleep_while_equal(round_.value, seen_[worker]); }

private:
    Padded<platform::WaitWord> round_{};
    RoundsSeen seen_;
};

/// Each sleeps on a word of its own.
class OwnWords {
public:
    explicit OwnWords(std::size_t workers) : rounds_(workers), seen_(workers) {}

    /// Those from `first` up to `end` that exist, with a call for each.
    void wake(std::size_t first, std::size_t end) {
        for (std::size_t worker = first; worker < end && worker < rounds_.size(); ++worker) {
            ++rounds_[worker].value;
            platform::address_wake_one(rounds_[worker].value);
        }
    }
    [[nodiscard]] bool has_come(std::size_t worker) { return rounds_[worker].value != seen_[worker]; }
    void wait(std::size_t worker) { seen_[worker] = platform::sleep_while_equal(rounds_[worker].value, seen_[worker]); }
    [[nodiscard]] std::size_t size() const { return rounds_.size(); }

private:
    std::vector<Padded<platform::WaitWord>> rounds_;
    RoundsSeen seen_;
};

/// The caller wakes each itself, so the last has to wait for all the calls before its own.
class OneByOneSignal {
public:
    explicit OneByOneSignal(std::size_t workers) : words_(workers) {}
    void signal() { words_.wake(0, words_.size()); }
    [[nodiscard]] bool has_come(std::size_t worker) { return words_.has_come(worker); }
    void wait(std::size_t worker) { words_.wait(worker); }

private:
    OwnWords words_;
};

/// The caller wakes two, and each wakes two more before it starts its job. The calls then run side by side, but each
/// level of the tree adds a whole wake-up.
class TreeSignal {
public:
    explicit TreeSignal(std::size_t workers) : words_(workers) {}
    void signal() { words_.wake(0, branches); }
    [[nodiscard]] bool has_come(std::size_t worker) { return words_.has_come(worker); }

    void wait(std::size_t worker) {
        words_.wait(worker);
        const std::size_t first_child = branches * (worker + 1);
        words_.wake(first_child, first_child + branches);
    }

private:
    static constexpr std::size_t branches = 2;

    OwnWords words_;
};

/// One condition variable for all. Each worker has to take its mutex on the way out.
class NotifyAllSignal {
public:
    explicit NotifyAllSignal(std::size_t workers) : seen_(workers) {}
    void signal() {
        {
            const std::scoped_lock guard(mutex_);
            round_.store(round_ + 1, std::memory_order_relaxed); // The mutex does the ordering.
        }
        changed_.notify_all();
    }
    [[nodiscard]] bool has_come(std::size_t worker) { return round_ != seen_[worker]; }

    void wait(std::size_t worker) {
        std::unique_lock guard(mutex_);
        changed_.wait(guard, [&] { return round_ != seen_[worker]; });
        seen_[worker] = round_;
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::atomic<std::uint32_t> round_ = 0;
    RoundsSeen seen_;
};

/// All spin on one flag, so each needs a CPU of its own.
class SharedFlagSignal {
public:
    static constexpr bool never_sleeps = true;

    explicit SharedFlagSignal(std::size_t workers) : seen_(workers) {}
    void signal() { ++round_.value; }
    void wait(std::size_t worker) {
        const std::uint32_t seen = seen_[worker];
        while (round_.value.load() == seen) {
        }
        seen_[worker] = seen + 1;
    }

private:
    Padded<std::atomic<std::uint32_t>> round_{};
    RoundsSeen seen_;
};

} // namespace threadlat
