#pragma once

// Fair locks whose waiters sleep, after Travis Downs's "A Concurrency Cost Hierarchy". The next owner is always
// asleep when its turn comes, so under contention every operation costs a context switch: a lock convoy.

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace threadlat {

/// A ticket lock with one condition variable. Every unlock wakes all waiters, and all but one go back to sleep.
class BlockingTicketLock {
public:
    static constexpr bool first_come_first_served = true;

    void lock() {
        std::unique_lock guard(mutex_);
        const auto ticket = next_++;
        called_.wait(guard, [&] { return serving_ == ticket; });
    }
    /// Notifies with the mutex held, as published. Notifying after release makes the convoy come and go.
    void unlock() {
        const std::scoped_lock guard(mutex_);
        ++serving_;
        called_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable called_;
    std::uint64_t next_ = 0;
    std::uint64_t serving_ = 0;
};

/// Waiters queue up, each asleep on a node on its own stack. Unlocking hands the lock to the first, and wakes only it.
class QueuedFifoLock {
public:
    static constexpr bool first_come_first_served = true;

    void lock() {
        std::unique_lock guard(mutex_);
        if (!held_) {
            held_ = true;
            return;
        }
        Waiter self;
        (first_ == nullptr ? first_ : last_->next) = &self;
        last_ = &self;
        self.turn.wait(guard, [&self] { return self.owns; });
    }
    /// The mutex keeps the node alive until it has been notified.
    void unlock() {
        const std::scoped_lock guard(mutex_);
        Waiter* heir = first_;
        if (heir == nullptr) {
            held_ = false;
            return;
        }
        first_ = heir->next;
        last_ = first_ == nullptr ? nullptr : last_;
        heir->owns = true;
        heir->turn.notify_one();
    }

private:
    struct Waiter {
        std::condition_variable turn;
        Waiter* next = nullptr;
        bool owns = false;
    };

    std::mutex mutex_;
    Waiter* first_ = nullptr;
    Waiter* last_ = nullptr;
    bool held_ = false;
};

} // namespace threadlat
