#pragma once

// Locks whose waiters stay runnable. All locks in this folder are BasicLockable; taking one is an acquire that pairs
// with the release in the last unlock.

#include "platform/cpu.h"
#include "platform/scheduler.h"

#include <algorithm>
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

/// Test, then test and set, with exponential back-off (Anderson, 1990). A waiter only reads while the lock is held, and
/// looks half as often after each failure. That leaves the cache line to the holder, who often takes the lock again.
class BackoffLock {
public:
    static constexpr bool never_sleeps = true;

    void lock() {
        constexpr unsigned most_pauses = 64;
        unsigned pauses = 1;
        while (held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire)) {
            for (unsigned pause = 0; pause < pauses; ++pause) {
                platform::cpu_relax();
            }
            pauses = std::min(2 * pauses, most_pauses);
        }
    }

    void unlock() { held_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> held_ = false;
};

/// A queue in which each waiter spins on a cache line of its own (Mellor-Crummey and Scott, 1991), so a hand-over costs
/// the same however many wait. It is fair, with the ticket lock's weakness. A thread has one node, and so may hold only
/// one such lock at a time.
class McsLock {
public:
    static constexpr bool never_sleeps = true;
    static constexpr bool first_come_first_served = true;

    void lock() {
        Node& self = own_node();
        // Relaxed: the exchange below publishes both to the next in line.
        self.next.store(nullptr, std::memory_order_relaxed);
        self.waits.store(true, std::memory_order_relaxed);
        if (Node* before = last_.exchange(&self)) {
            before->next.store(&self, std::memory_order_release); // Pairs with the acquire in its unlock().
            while (self.waits.load(std::memory_order_acquire)) {
                platform::cpu_relax();
            }
        }
    }

    void unlock() {
        Node& self = own_node();
        Node* heir = self.next.load(std::memory_order_acquire);
        if (Node* last = &self; heir == nullptr && last_.compare_exchange_strong(last, nullptr)) {
            return;
        }
        while (heir == nullptr) { // One has joined the queue, and has yet to link itself.
            platform::cpu_relax();
            heir = self.next.load(std::memory_order_acquire);
        }
        heir->waits.store(false, std::memory_order_release);
    }

private:
    struct alignas(platform::line_spacing) Node {
        std::atomic<Node*> next = nullptr;
        std::atomic<bool> waits = false;
    };

    static Node& own_node() {
        thread_local Node node;
        return node;
    }

    std::atomic<Node*> last_ = nullptr;
};

} // namespace threadlat
