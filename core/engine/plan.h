#pragma once

#include "core/engine/request.h"

namespace threadlat {

/// One stretch of measuring: a slice of one job, or of a block of jobs.
struct Step {
    const Test* test = nullptr;
    std::uint32_t first_job = 0;
    std::uint32_t job_count = 1;
    std::uint32_t timing = 0; ///< Its place among the plan's.
    Budget budget{};
    bool is_last = true; ///< For its jobs.
};

/// A pure function of its inputs, so the supervisor and the worker each make the same one.
struct Plan : JobList {
    std::vector<Step> steps{};
    std::vector<Timing> timings{};

    [[nodiscard]] const Timing& timing_of(const Step& step) const { return timings[step.timing]; }

    [[nodiscard]] std::span<const Job> jobs_of(const Step& step) const {
        return std::span(jobs).subspan(step.first_job, step.job_count);
    }
    /// By which the supervisor checks that the worker has the same jobs and steps.
    [[nodiscard]] std::uint64_t digest() const;

    /// How long the worker measures between two rests. A plan whose budgets fit into one stretch gets time for its
    /// overheads too, since its end is a rest.
    [[nodiscard]] Nanoseconds stretch() const;

    /// About how many samples the run will take.
    [[nodiscard]] double expected_samples() const;
};

/// The rhythm of every run: measure this long, then rest while the front end draws.
inline constexpr Nanoseconds measuring_stretch = std::chrono::milliseconds(200);
inline constexpr Nanoseconds rest_time = std::chrono::milliseconds(30);

/// A time of measuring, and its share of the rests.
Nanoseconds with_rest(Nanoseconds time);

/// The longest that one call to a test may be given.
Nanoseconds longest_slice(const Timing& timing);

/// Throws UsageError for a plan past the limits.
Plan make_plan(const Request& request, const Topology& topology, const CpuList& cpus, std::uint64_t seed);

} // namespace threadlat
