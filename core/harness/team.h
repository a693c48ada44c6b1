#pragma once

// Starting the threads of a trial, and adding up what they did.

#include "core/harness/idling.h"
#include "core/harness/team_jobs.h"
#include "platform/usage.h"

#include <atomic>
#include <functional>
#include <span>
#include <system_error>

namespace threadlat {

/// Time for one or two cores to leave their idle state and for caches to fill, before anything is timed. A team that
/// runs for a fixed time takes longer; see start_line.h.
inline constexpr Nanoseconds warm_up_time = std::chrono::milliseconds(2);

/// Where each thread runs. An affinity of one CPU is a pin, which is confirmed before and after the work.
using Affinities = std::vector<CpuList>;

struct TeamOptions {
    bool is_realtime = false;
    std::function<void()> once_placed = [] {}; ///< On the caller's thread, just before the work begins.
    std::function<void()> on_progress = [] {}; ///< On any thread, as each member is placed and as each has ended.
};

/// Runs `work(index)` on a thread for each affinity while the caller sleeps. Either all of them start the work or none
/// does. Throws Unmeasurable if a pin or a priority is refused, std::system_error if a thread cannot start, or what
/// `work` threw.
void run_team(const Affinities& affinities, const std::function<void(std::size_t)>& work,
              const TeamOptions& options = {});

/// The job's two CPUs, or all the run's for both threads if it has none.
Affinities pair_affinities(const Bench& bench, const Job& job);

/// The job's CPUs in turn, going round again when there are more threads.
Affinities compact_affinities(const Job& job);

Unmeasurable pin_failure(CpuId cpu);

/// Calls `start`, which starts a thread. The OS may refuse one now and then, while the last is still dying, so a
/// refusal is tried again a few times. Returns whether the first try did it, and throws what the last one threw.
template <typename Start> bool start_patiently(Start start) {
    constexpr int most_tries = 4;
    for (int tries = 1;; ++tries) {
        try {
            start();
            return tries == 1;
        } catch (const std::system_error& error) {
            if (error.code() != std::errc::resource_unavailable_try_again || tries == most_tries) {
                throw;
            }
        }
        platform::sleep_for(std::chrono::milliseconds(1));
    }
}

/// What the calling thread has used since `before`, over `ops` operations.
Tally usage_since(const Bench& bench, const platform::ThreadUsage& before, double ops);

/// The sum of the threads' usage. Where the OS guesses at time that no tick saw, fewer than `least_ticks` in all count
/// as none.
Tally team_usage(std::span<const Tally> threads, std::size_t least_ticks = 0,
                 const platform::TickAccounting& accounting = platform::tick_accounting());

/// How long a team must run for the OS to have looked at it often enough to give `kernel_share`.
Nanoseconds time_for_kernel_share(const Job& job, Teamwork teamwork, const platform::TickAccounting& accounting);

/// The threads' samples together, thinned evenly if there are more than `most`.
Series pooled(std::span<const Series> threads, std::uint64_t most);

} // namespace threadlat
