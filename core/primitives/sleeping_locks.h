#pragma once

// Unfair locks whose waiters sleep on an address. Each acquire pairs with the release in the last unlock.

#include "platform/address_wait.h"
#include "platform/cpu.h"

#include <atomic>

namespace threadlat {

/// The standard library's way to write one: test_and_set, wait and notify_one.
class AtomicFlagLock {
public:
    void lock() {
        while (held_.test_and_set(std::memory_order_acquire)) {
            held_.wait(true, std::memory_order_relaxed); // The next test_and_set does the ordering.
        }
    }
    void unlock() {
        held_.clear(); // Not merely a release: the library's check for sleepers must not pass this store.
        held_.notify_one();
    }

private:
    std::atomic_flag held_;
};

/// Try `Spins` times, then sleep. The word cannot tell whether anyone sleeps, so every unlock must call the OS.
template <int Spins, void (*Wake)(platform::WaitWord&)> class TwoStateLock {
public:
    void lock() {
        for (int spin = 0; spin < Spins; ++spin) {
            if (try_lock()) {
                return;
            }
            platform::cpu_relax();
        }
        while (!try_lock()) {
            platform::address_wait(held_, 1);
        }
    }
    void unlock() {
        held_.store(0, std::memory_order_release);
        Wake(held_);
    }

private:
    bool try_lock() { return held_.exchange(1, std::memory_order_acquire) == 0; }

    platform::WaitWord held_ = 0;
};

/// All who wake fight for a lock that one can have.
template <int Spins> using WakeAllLock = TwoStateLock<Spins, platform::address_wake_all>;

/// What AtomicFlagLock comes to with Microsoft's library, whose flag is a word that it waits on directly.
using WakeOneLock = TwoStateLock<0, platform::address_wake_one>;

/// Free, held, or held with possible sleepers (Drepper, "Futexes Are Tricky"). Unlocking calls the OS only in the
/// third state, and wakes one thread. That thread cannot know whether it was the last sleeper, so it takes the lock
/// in the third state.
class ThreeStateLock {
public:
    void lock() {
        std::uint32_t seen = free;
        if (state_.compare_exchange_strong(seen, held, std::memory_order_acquire)) {
            return;
        }
        while (state_.exchange(contended, std::memory_order_acquire) != free) {
            platform::address_wait(state_, contended);
        }
    }
    void unlock() {
        if (state_.exchange(free, std::memory_order_release) == contended) {
            platform::address_wake_one(state_);
        }
    }

private:
    static constexpr std::uint32_t free = 0;
    static constexpr std::uint32_t held = 1;
    static constexpr std::uint32_t contended = 2;

    platform::WaitWord state_ = free;
};

} // namespace threadlat
