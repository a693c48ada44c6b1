// What a thread of the harness does while it waits for its partner, outside any timing.
#pragma once

#include "core/harness/job.h"
#include "core/harness/os_traits.h"
#include "platform/address_wait.h"
#include "platform/priority.h"
#include "platform/scheduler.h"

namespace threadlat {

enum class Idling : std::uint8_t {
    spin,
    yield,
    nap,
    spin_then_nap,
};

/// Whether a pair's two threads may find themselves on one CPU, where a spinning one would block the other.
inline bool may_share_cpu(const Job& job) { return job.key.cpu_a == job.key.cpu_b; }

/// For a thread of a pair. Beside load, a yield would give a whole time slice away.
inline Idling idling_in_pair(const Job& job) {
    if (!may_share_cpu(job)) {
        return Idling::spin;
    }
    return job.key.is_under_load() ? Idling::nap : Idling::yield;
}

/// `tries` counts the looks so far at what is awaited.
inline bool is_time_to_nap(Idling idling, std::uint64_t tries) {
    constexpr std::uint64_t tries_before_a_nap = 1000;
    return idling == Idling::nap || (idling == Idling::spin_then_nap && tries >= tries_before_a_nap);
}

inline void relax(Idling idling, std::uint64_t tries = 0) {
    constexpr Nanoseconds nap_time = std::chrono::microseconds(20);
    if (is_time_to_nap(idling, tries)) {
        platform::sleep_for(nap_time);
    } else if (idling == Idling::yield) {
        platform::yield();
    } else {
        platform::cpu_relax();
    }
}

template <typename Condition> void idle_until(Idling idling, Condition done) {
    for (std::uint64_t tries = 0; !done(); ++tries) {
        relax(idling, tries);
    }
}

/// Whether the job's threads would nap, on a system where a nap lasts many times too long.
inline bool cannot_nap(const Job& job) { return job.key.is_under_load() && os_traits().timer_step > Nanoseconds{}; }

/// For a thread of a pair that waits for a time to pass.
inline Idling idling_through_gaps(const Job& job) { return cannot_nap(job) ? Idling::spin : idling_in_pair(job); }

/// A state that the threads of a pair pass to each other. One that cannot nap sleeps until the other wakes it.
template <typename State> class alignas(platform::line_spacing) Handover {
public:
    Handover(const Job& job, State first) : word_(static_cast<std::uint32_t>(first)), sleeps_(cannot_nap(job)) {}

    void set(State state) {
        word_ = static_cast<std::uint32_t>(state);
        if (sleeps_) {
            platform::address_wake_all(word_);
        }
    }

    /// Returns the new state.
    State idle_while( // NOLINT(modernize-use-nodiscard): a caller may know it
        State state, Idling idling) const {
        const auto seen = static_cast<std::uint32_t>(state);
        for (std::uint64_t tries = 0;; ++tries) {
            if (const std::uint32_t now = word_; now != seen) {
                return static_cast<State>(now);
            }
            if (sleeps_ && is_time_to_nap(idling, tries)) {
                const platform::WithoutBoost as_it_was;
                platform::address_wait(word_, seen);
            } else {
                relax(idling, tries);
            }
        }
    }

private:
    platform::WaitWord word_;
    bool sleeps_;
};

} // namespace threadlat
