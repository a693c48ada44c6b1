#pragma once

// Locks whose waiters stay runnable. All locks in this folder are BasicLockable; taking one is an acquire that pairs
// with the release in the last unlock.

#include "platform/cpu.h"
#include "platform/scheduler.h"

#include <atomic>
#include <cstdint>

namespace threadlat {

/// What a waiter does between two looks.
struct Busy {
    static void wait() {}
};
struct Pause {
    static void wait() { platform::cpu_relax(); }
};
struct Yield {
    static void wait() { platform::yield(); }
};

/// Test and set. Whoever swaps first wins, and that is usually the thread that has just unlocked, since it still has
/// the line. So the lock is fast and unfair.
template <typename Waiting> class SpinLock {
public:
    static constexpr bool never_sleeps = true;

    void lock() {
        while (held_.exchange(true, std::memory_order_acquire)) {
            Waiting::wait();
        }
    }
    void unlock() { held_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> held_ = false;
};

/// Take a number and wait until it is called (Mellor-Crummey and Scott, 1991). It is fair, and that is its weakness:
/// only one thread may go next, and if that one is not running, all wait for the scheduler.
template <typename Waiting> class TicketLock {
public:
    static constexpr bool never_sleeps = true;
    static constexpr bool first_come_first_served = true;

    void lock() {
        const auto ticket = next_.fetch_add(1, std::memory_order_relaxed); // Only `serving_` orders the holders.
        while (serving_.load(std::memory_order_acquire) != ticket) {
            Waiting::wait();
        }
    }
    /// Only the holder writes `serving_`, so this needs no read-modify-write.
    void unlock() { serving_.store(serving_.load(std::memory_order_relaxed) + 1, std::memory_order_release); }

private:
    std::atomic<std::uint32_t> next_ = 0;
    std::atomic<std::uint32_t> serving_ = 0;
};

} // namespace threadlat
