#pragma once

// Starting the threads of a trial, and watching what they are given.

#include "core/suites/test.h"
#include "platform/usage.h"

#include <atomic>
#include <functional>

namespace threadlat {

/// Time for cores to leave their idle state and for caches to fill, before anything is timed.
inline constexpr Nanoseconds warm_up_time = std::chrono::milliseconds(2);

/// The same for a team, whose threads may each have to wait out the time slices of all others on their CPU.
inline Nanoseconds lead_time(const Job& job) {
    const auto per_cpu = static_cast<std::int64_t>(job.oversubscribed() ? job.threads() / job.cpus.size() : 0);
    return job.oversubscribed() ? std::chrono::milliseconds(28 + (6 * per_cpu)) : warm_up_time;
}

/// Between the samples of a thread test: lets the last thread finish dying, and a pool's thread fall asleep.
inline constexpr Nanoseconds rest_between_starts = std::chrono::microseconds(50);

/// Where each thread runs. A seat of one CPU is a pin, which is confirmed before and after the work.
using Seats = std::vector<CpuList>;

/// Runs `work(index)` on a thread for each seat while the caller sleeps. Either all of them start the work or none
/// does. Throws Unmeasurable if a pin does not hold, std::system_error if a thread cannot start, or what `work` threw.
void run_team(const Seats& seats, const std::function<void(std::size_t)>& work);

/// The job's two CPUs, or all the run's for both threads if it has none.
Seats pair_seats(const Bench& bench, const Job& job);

/// The job's CPUs in turn, going round again when there are more threads.
Seats compact_seats(const Job& job);

Unmeasurable pin_failure(CpuId cpu);

/// Whether a pair's two threads may find themselves on one CPU, where a spinning one would block the other.
inline bool may_share_cpu(const Job& job) { return job.key.cpu_a == job.key.cpu_b; }

template <typename Condition> void spin_until(bool yielding, Condition done) {
    while (!done()) {
        yielding ? platform::yield() : platform::cpu_relax();
    }
}

/// Gives all threads one starting time, some way after the last has arrived.
class StartLine {
public:
    StartLine(std::size_t threads, platform::Ticks lead) : missing_(threads), lead_(lead) {}

    platform::Ticks arrive(const platform::Clock& clock) {
        if (--missing_ == 0) {
            start_ = clock.now() + lead_;
        }
        spin_until(true, [this] { return start_ != 0; });
        if (clock.now() > start_) {
            late_ = true;
        }
        return start_;
    }

    /// Whether any thread got going only after the start.
    [[nodiscard]] bool was_late() const { return late_; }

private:
    std::atomic<std::size_t> missing_;
    platform::Ticks lead_;
    std::atomic<platform::Ticks> start_ = 0;
    std::atomic<bool> late_ = false;
};

/// Notices when a thread that never sleeps gets less CPU time than wall time. Use it on that thread.
class SpinWatch {
public:
    /// Keeps in the tally whichever thread was served worst.
    void report_to(Tally& tally) const;

private:
    Nanoseconds cpu_ = platform::thread_cpu_time();
    Nanoseconds wall_ = platform::monotonic_now();
};

void keep_worst_served(Tally& tally, const Tally& other);

/// What the calling thread has used since `before`, over `ops` operations.
Tally usage_since(const Bench& bench, const platform::ThreadUsage& before, double ops);

/// The sum of the threads' usage, with the service of the one that was served worst. The OS calls all of a thread's
/// time user time if no tick ever met it, so with fewer than `least_ticks` in all, none counts.
Tally team_usage(std::span<const Tally> threads, std::size_t least_ticks = 0);

/// The threads' samples together, thinned evenly if there are more than `most`.
Series pooled(std::span<const Series> threads, std::uint64_t most);

} // namespace threadlat
