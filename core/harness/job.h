// What a test is asked to measure, and what it gives back.
#pragma once

#include "core/model/records.h"

#include <stdexcept>
#include <utility>

namespace threadlat {

struct Test;

/// One measurement: a test at one setting. It gives a row for each of the test's metrics.
struct Job {
    const Test* test = nullptr;
    RowKey key{};   ///< With no metric.
    CpuList cpus{}; ///< For a team of threads, in the order in which they are filled.
    /// Jobs of one block are measured together, and a test's blocks keep their order in the run. At one setting, all
    /// its blocks have the same timing.
    std::optional<std::uint32_t> block{};
    /// Above 1, the jobs of a block are measured side by side, and there are at most so many.
    std::uint32_t at_once = 1;
    /// The run's time is split evenly among so many shifts, and all the job's slices fall into one of them.
    std::uint8_t shift = 0;
    std::uint8_t shifts = 1;

    std::uint8_t warm_up_rounds = 1; ///< For a test of rounds: how many each slice leaves untimed, at least.
    Metric only_metric{};            ///< If set, the others give no row.

    [[nodiscard]] std::size_t threads() const { return key.threads().value_or(2); }
    [[nodiscard]] bool records(Metric::Known metric) const { return only_metric.empty() || only_metric == metric; }
    [[nodiscard]] bool oversubscribed() const { return key.threads() > cpus.size(); }
    /// Whether its threads take turns on their CPUs, with each other or with our load.
    [[nodiscard]] bool shares_cpus() const { return oversubscribed() || key.is_under_load(); }
};

/// Measuring ends at whichever limit comes first.
struct Budget {
    static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
    /// The most that one call to a test is asked for, which bounds its memory.
    static constexpr std::uint64_t samples_per_slice = 65'536;

    Nanoseconds time{};
    std::uint64_t samples = unlimited;
    std::uint64_t trips = unlimited;  ///< Round trips, for a test whose samples are bursts of them.
    Nanoseconds time_of_all_slices{}; ///< Set where this is the budget of one slice among several.
};

/// One metric's samples from one slice.
struct Series {
    std::vector<double> samples;
    Tally tally{};
    std::vector<double> thread_ops{};
    Verdict verdict{}; ///< What holds for this metric alone.

    /// Touches the memory now, so that no page fault falls into the timing.
    void make_room(std::uint64_t count) {
        samples.resize(count);
        samples.clear();
    }
    void add(double ns) {
        if (ns < 0) {
            ++tally.rejected;
        } else {
            samples.push_back(ns);
        }
    }
};

struct Outcome {
    std::vector<Series> series{}; ///< In the order of the test's metrics.
    Verdict verdict{};
    Verdict disturbance{};                ///< A doubt that measuring again may lift.
    std::optional<Nanoseconds> elapsed{}; ///< Where it is not the wall time of the call.
    Tally host{};                         ///< The distance between its CPUs in a guest, just before and just after.
    IdleStays idle_ns{};                  ///< Of the CPU that is woken.
    std::vector<StallLog> stall_logs{}; ///< Of a test that watches for stalls. Their times are on the monotonic clock.
};

/// Thrown by a test that cannot give a right number here.
struct Unmeasurable : std::runtime_error {
    explicit Unmeasurable(Verdict why) : std::runtime_error(why.note), verdict(std::move(why)) {}
    Verdict verdict;
};

} // namespace threadlat
