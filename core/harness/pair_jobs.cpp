#include "core/harness/pair_jobs.h"

#include "core/harness/team.h"

#include <algorithm>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

/// Just enough for p99.9.
constexpr std::uint64_t quick_samples = 3700;

/// The quick preset has time for this many usual samples, so that a slower machine still gets all that it needs.
constexpr std::int64_t samples_allowed_for = 5200;
constexpr Nanoseconds least_quick_time = 650ms;
constexpr Nanoseconds most_quick_time = 1500ms;

} // namespace

std::vector<Job> placed_pairs(const Job& job, const Planning& planning) {
    const RunCpus& cpus = planning.cpus();
    const bool has_two_cpus = cpus.compact().size() > 1;
    std::vector<Job> jobs = planning.swept(job, sweeps::placement);
    for (Job& placed : jobs) {
        RowKey& key = placed.key;
        const std::string_view placement = key.setting.word(sweeps::placement);
        if (placement == placements::same_cpu) {
            key.cpu_a = key.cpu_b = cpus.compact().front();
        } else if (placement == placements::close_pair && has_two_cpus) {
            std::tie(key.cpu_a, key.cpu_b) = cpus.near_pair();
        } else if (placement == placements::far_pair && has_two_cpus) {
            std::tie(key.cpu_a, key.cpu_b) = cpus.far_pair();
        }
    }
    return jobs;
}

void add_placed_pair(Job job, Planning& planning) {
    if (job.key.setting.word(sweeps::placement) == placements::same_cpu) {
        planning.add(std::move(job));
    } else {
        planning.add_on_two_cpus(std::move(job), by_option(sweeps::placement.option, placements::same_cpu));
    }
}

Timing single_event_timing(Nanoseconds sample, const RunSize& size) {
    const Nanoseconds quick_time = std::clamp(sample * samples_allowed_for, least_quick_time, most_quick_time);
    return {
        .preset = {.time = size.scale * quick_time, .samples = quick_samples * static_cast<std::uint64_t>(size.scale)},
        .sample = sample,
        .each_slice = {.fixed = warm_up_time, .thread_starts = 2}};
}

Timing timing_of_rounds(const Job& job, const RunSize& size, std::int64_t wake_ups) {
    constexpr Nanoseconds usual_wake_up = 25us;
    constexpr Nanoseconds usual_further_wake_up = 5us;
    constexpr std::int64_t fewest_rounds = 8; // Each slice spends one on warming up.
    constexpr std::int64_t gaps_of_silence = 4;
    const Nanoseconds gap = job.key.setting.duration(sweeps::gap);
    Timing timing = single_event_timing(gap + usual_wake_up + ((wake_ups - 1) * usual_further_wake_up), size);
    timing.shortest_slice = fewest_rounds * timing.sample;
    timing.longest_slice = 2 * fewest_rounds * gap;
    timing.sample_here = Cost{.fixed = gap, .wake_ups = wake_ups};
    timing.each_slice.fixed += job.warm_up_rounds * gap;
    timing.longest_silence = (gaps_of_silence + job.warm_up_rounds - 1) * gap;
    return timing;
}

} // namespace threadlat
