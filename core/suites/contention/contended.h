#pragma once

// Puts a counter, a lock or an arena behind the one interface that the contention trial drives. The trial makes a
// virtual call for each batch of about 10 µs; the loop inside has none.
//
// This is part of the installed header, so it includes only what cmake/library.cmake lists.

#include "core/harness/work_chain.h"
#include "platform/clock.h"

#include <atomic>
#include <memory>
#include <vector>

namespace threadlat {

struct ContendedSetup {
    std::size_t threads = 1;
    std::uint64_t hold_steps = 0;
    std::uint64_t think_steps = 0; ///< On average.
    std::uint64_t reads_percent = 0;
    std::chrono::nanoseconds lifetime{};
};

/// From asking for a lock to having it.
struct TimedWait {
    platform::Ticks began = 0;
    platform::Ticks ended = 0;
    bool is_wanted =
        true; ///< Where some write and some read, only the writers' waits are. They are the ones who starve.
};

class Contended {
public:
    Contended() = default;
    Contended(const Contended&) = delete;
    Contended& operator=(const Contended&) = delete;
    virtual ~Contended() = default;

    virtual void operate(std::size_t thread, std::uint64_t count) = 0;
    /// One operation of a lock, and how long taking the lock took.
    virtual TimedWait operate_timed(std::size_t /*thread*/, const platform::Clock& /*clock*/) { return {}; }
    /// Whether it is as it should be after so many operations, all of which have ended.
    [[nodiscard]] virtual bool is_sound(std::uint64_t ops) const = 0;
    [[nodiscard]] virtual bool is_first_come_first_served() const { return false; }
    [[nodiscard]] virtual bool may_sleep() const { return false; }
    /// Moves with each operation, where one can take long. Any thread may read it at any time.
    [[nodiscard]] virtual std::uint64_t progress() const { return 0; }
};

/// Random numbers at a nanosecond each.
class QuickRandom {
public:
    /// Neighbouring seeds are spread far apart, or one thread would repeat the next one's numbers.
    explicit QuickRandom(std::uint64_t seed) : state_((seed + 1) * golden_ratio) {}

    std::uint64_t below(std::uint64_t limit) {
        constexpr std::uint64_t multiplier =
            6'364'136'223'846'793'005U; // Knuth's, for a linear congruential generator.
        constexpr unsigned half = 32;
        state_ = (state_ * multiplier) + 1;
        return ((state_ >> half) * limit) >> half;
    }

private:
    static constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15U;
    std::uint64_t state_;
};

/// One thread's work outside a lock. Its length varies from half to one and a half times its mean: with a fixed one,
/// threads fall into step and stop colliding.
class Thinker {
public:
    Thinker(std::uint64_t mean_steps, std::uint64_t seed) : mean_steps_(mean_steps), random_(seed) {}

    std::uint64_t next_steps() { return (mean_steps_ / 2) + random_.below(mean_steps_ + 1); }

    /// Starting from what was read under the lock keeps the CPU from thinking while it still holds that.
    void think(std::uint64_t from_the_lock) { result_ = work_chain(from_the_lock, next_steps()); }

private:
    std::uint64_t mean_steps_;
    QuickRandom random_;
    volatile std::uint64_t result_ = 0;
};

template <typename Lock>
concept HasSharedMode = requires(Lock lock) {
    lock.lock_shared();
    lock.unlock_shared();
};

template <typename Lock> class ContendedLock final : public Contended {
public:
    explicit ContendedLock(const ContendedSetup& setup)
        : hold_steps_(setup.hold_steps), reads_percent_(setup.reads_percent), thinks_(setup.think_steps != 0),
          callers_(setup.threads) {
        for (std::size_t thread = 0; thread < setup.threads; ++thread) {
            callers_[thread].thinker = Thinker(setup.think_steps, thread);
            callers_[thread].choices = QuickRandom(setup.threads + thread);
        }
    }

    void operate(std::size_t thread, std::uint64_t count) override {
        // Several loops, so that with no hold, no thinking and no reads there is no branch in the loop.
        Caller& caller = callers_[thread];
        if (const std::uint64_t hold_steps = hold_steps_; reads_percent_ != 0) {
            for (; count != 0; --count) {
                const bool reads = is_read_next(caller);
                take(reads);
                caller.thinker.think(reads ? read_and_unlock(caller) : write_and_unlock());
            }
        } else if (thinks_) {
            for (; count != 0; --count) {
                guarded_.lock.lock();
                caller.thinker.think(work_and_unlock(hold_steps));
            }
        } else if (hold_steps == 0) {
            for (; count != 0; --count) {
                guarded_.lock.lock();
                work_and_unlock(0);
            }
        } else {
            for (; count != 0; --count) {
                guarded_.lock.lock();
                work_and_unlock(hold_steps);
            }
        }
    }

    TimedWait operate_timed(std::size_t thread, const platform::Clock& clock) override {
        Caller& caller = callers_[thread];
        const bool reads = reads_percent_ != 0 && is_read_next(caller);
        const platform::Ticks began = clock.now();
        take(reads);
        const platform::Ticks ended = clock.now();
        const std::uint64_t result = reads ? read_and_unlock(caller) : write_and_unlock();
        if (thinks_) {
            caller.thinker.think(result);
        }
        return {.began = began, .ended = ended, .is_wanted = !reads || reads_percent_ == all_percent};
    }

    [[nodiscard]] bool is_sound(std::uint64_t ops) const override {
        for (const Caller& caller : callers_) {
            if (caller.met_a_writer) {
                return false;
            }
        }
        return progress() == ops;
    }

    [[nodiscard]] bool is_first_come_first_served() const override {
        return requires { Lock::first_come_first_served; };
    }

    [[nodiscard]] bool may_sleep() const override {
        return !requires { Lock::never_sleeps; };
    }

    [[nodiscard]] std::uint64_t progress() const override {
        std::uint64_t ops = guarded_.count;
        for (std::size_t thread = 0; reads_percent_ != 0 && thread < callers_.size(); ++thread) {
            ops += callers_[thread].reads;
        }
        return ops;
    }

private:
    static constexpr std::uint64_t all_percent = 100;

    /// What only one thread writes.
    struct alignas(platform::line_spacing) Caller {
        Thinker thinker{0, 0};
        QuickRandom choices{0};
        std::atomic<std::uint64_t> reads = 0; ///< Atomic only so that progress() may read it.
        bool met_a_writer = false;
    };

    bool is_read_next(Caller& caller) const { return caller.choices.below(all_percent) < reads_percent_; }

    /// A lock with no shared mode takes a read exclusively.
    void take([[maybe_unused]] bool to_read) {
        if constexpr (HasSharedMode<Lock>) {
            if (to_read) {
                guarded_.lock.lock_shared();
                return;
            }
        }
        guarded_.lock.lock();
    }

    std::uint64_t work_and_unlock(std::uint64_t hold_steps) {
        const std::uint64_t seen = guarded_.count.load(std::memory_order_relaxed);
        std::uint64_t result = seen;
        if (hold_steps != 0) {
            result = work_chain(guarded_.work, hold_steps);
            guarded_.work = result;
        }
        guarded_.count.store(seen + 1, std::memory_order_relaxed);
        guarded_.lock.unlock();
        return result;
    }

    /// `begun` runs ahead of `count` for as long as a writer is inside.
    std::uint64_t write_and_unlock() {
        guarded_.begun.store(guarded_.count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        return work_and_unlock(hold_steps_);
    }

    /// The two counts differ if a writer was inside at any time between their loads.
    std::uint64_t read_and_unlock(Caller& caller) {
        const std::uint64_t finished = guarded_.count.load(std::memory_order_relaxed);
        const volatile std::uint64_t result = work_chain(guarded_.work, hold_steps_); // Stored before the unlock.
        const std::uint64_t begun = guarded_.begun.load(std::memory_order_relaxed);
        if constexpr (HasSharedMode<Lock>) {
            guarded_.lock.unlock_shared();
        } else {
            guarded_.lock.unlock();
        }
        caller.met_a_writer = caller.met_a_writer || begun != finished;
        caller.reads.store(caller.reads.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        return result;
    }

    std::uint64_t hold_steps_;
    std::uint64_t reads_percent_;
    bool thinks_;
    std::vector<Caller> callers_;

    /// Each increment is a real load and a real store, even under a lock that orders nothing. The counts are atomic
    /// only so that progress() may read one: they are relaxed, and the lock alone keeps them right.
    struct alignas(platform::line_spacing) {
        std::atomic<std::uint64_t> count = 0;
        volatile std::uint64_t work = 0;
        Lock lock;
        std::atomic<std::uint64_t> begun = 0;
    } guarded_;
};

using MakeContended = std::unique_ptr<Contended> (*)(const ContendedSetup&);

template <typename Subject> std::unique_ptr<Contended> make_contended(const ContendedSetup& setup) {
    return std::make_unique<Subject>(setup);
}

} // namespace threadlat
