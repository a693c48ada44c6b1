#include "core/harness/team_jobs.h"

#include "core/harness/op_windows.h"
#include "core/harness/start_line.h"

#include <algorithm>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

constexpr Nanoseconds longest_wait = 60s;

/// They double up to the widest team.
std::vector<std::size_t> usual_counts(const Planning& planning, std::size_t fewest) {
    const std::size_t widest = planning.cpus().widest_team().size();
    std::vector<std::size_t> counts;
    for (std::size_t count = fewest; count < widest; count *= 2) {
        counts.push_back(count);
    }
    counts.push_back(std::max(widest, fewest));
    return counts;
}

Job placed(Job job, std::string_view placement, std::size_t threads, CpuList cpus) {
    job.key.setting.set(sweeps::placement, std::string(placement));
    job.key.setting.set(sweeps::threads, static_cast<std::int64_t>(threads));
    job.cpus = std::move(cpus);
    job.cpus.resize(std::min(placement == placements::crowded ? threads / 2 : threads, job.cpus.size()));
    return job;
}

/// Each thread in the queue for a lock can hold it this long, even on a core that has slowed down.
Nanoseconds longest_hold(const Job& job) {
    constexpr std::int64_t largest_slowdown = 8;
    return largest_slowdown * job.key.setting.duration(sweeps::hold);
}

/// The OS needs several ticks to tell kernel time from user time, and in a convoy each turn can take milliseconds.
Nanoseconds shortest_slice(const Job& job, Teamwork teamwork) {
    constexpr Nanoseconds several_ticks = 50ms;
    const Nanoseconds turn_in_a_convoy = os_traits().time_slice_factor * 10ms;
    constexpr std::int64_t fewest_turns_outside = 20;
    const Nanoseconds turn = teamwork == Teamwork::takes_turns ? turn_in_a_convoy + longest_hold(job) : 0ms;
    return std::max({job.shares_cpus() ? convoy_time() : several_ticks, turn * static_cast<std::int64_t>(job.threads()),
                     fewest_turns_outside * job.key.setting.duration(sweeps::think)});
}

Cost set_up_cost(const Job& job, Teamwork teamwork) {
    constexpr Nanoseconds time_for_baselines = 1ms;
    const auto threads = static_cast<std::int64_t>(job.threads());
    const std::int64_t passes = teamwork == Teamwork::independent ? 1 : 2;
    // A convoy ends when each thread has had its turn, and every other turn waits for the scheduler. That befalls
    // locks whose waiters spin, so about every other lock.
    const double ticks_per_thread = job.shares_cpus() && teamwork == Teamwork::takes_turns ? 0.25 : 0;
    return {.fixed = (passes * lead_time(job)) + time_for_baselines,
            .thread_starts = (passes * threads) + std::ssize(job.cpus),
            .scheduler_ticks = ticks_per_thread * static_cast<double>(passes * threads)};
}

Nanoseconds longest_silence(const Job& job) {
    const Nanoseconds time_slice = os_traits().time_slice_factor * 16ms;
    constexpr Nanoseconds wake_up = 40us;

    constexpr std::int64_t margin_on_holds = 4;
    const auto threads = static_cast<std::int64_t>(job.threads());
    const std::int64_t cpus = std::ssize(job.cpus);
    // A convoy ends only when each thread has had its turn, and each turn can wait for all others on its CPU, or wake
    // every other thread.
    const Nanoseconds waiting = job.shares_cpus() ? time_slice * threads * threads / cpus : 0ms;
    const Nanoseconds draining = waiting + (wake_up * threads * threads);
    return std::min(draining, os_traits().time_slice_factor * longest_wait) + silence_on_a_crowded_host(cpus) +
           (margin_on_holds * threads * longest_hold(job));
}

} // namespace

Nanoseconds silence_on_a_crowded_host(std::int64_t busy_cpus) {
    constexpr Nanoseconds hosts_time_slice = 15ms;
    return std::min(hosts_time_slice * busy_cpus * busy_cpus, longest_wait);
}

Job team_of(Job job, std::size_t threads, const Planning& planning) {
    const RunCpus& cpus = planning.cpus();
    const bool is_widest = threads == cpus.widest_team().size();
    return placed(std::move(job), planning.choices().crowds ? placements::crowded : placements::compact, threads,
                  is_widest ? cpus.widest_team() : cpus.compact());
}

std::vector<Job> teams_of(const Job& job, const Planning& planning, const ThreadCounts& counts) {
    std::vector<Job> teams;
    for (const Job& chosen : planning.swept(job, sweeps::threads)) {
        teams.push_back(team_of(job, chosen.threads(), planning));
    }
    if (!teams.empty()) {
        return teams;
    }
    for (const std::size_t threads : usual_counts(planning, counts.fewest)) {
        teams.push_back(team_of(job, threads, planning));
    }
    const CpuList& cpus = planning.cpus().compact();
    const bool has_time_for_convoys = os_traits().time_slice_factor == 1; // With long time slices each takes seconds.
    const bool oversubscribes =
        (counts.shows_convoys && has_time_for_convoys) || planning.choices().preset != Preset::quick;
    if (oversubscribes && !teams.back().oversubscribed()) {
        const std::string_view placement = cpus.size() > most_crowded_cpus ? placements::crowded : placements::compact;
        teams.push_back(placed(job, placement, 2 * std::min(cpus.size(), most_crowded_cpus), cpus));
    }
    return teams;
}

Timing team_timing(const Job& job, const RunSize& size, Teamwork teamwork, Nanoseconds quick_time) {
    // A convoy's trial is long already, so the larger presets lengthen it less.
    const Nanoseconds oversubscribed_time = convoy_time() * (1 + (size.scale / 5));
    const Nanoseconds shortest = shortest_slice(job, teamwork);
    return {.preset = {.time = job.shares_cpus() ? oversubscribed_time : size.scale * quick_time},
            .sample = job.key.is_under_load() ? window_under_load() : usual_window,
            .shortest_slice = shortest,
            .longest_slice = 2 * shortest,
            .whole_trial = job.oversubscribed() ? std::optional(convoy_time()) : std::nullopt,
            .further_passes = teamwork == Teamwork::independent ? 0 : 1.0 / second_pass_divisor,
            .each_slice = set_up_cost(job, teamwork),
            .longest_silence = longest_silence(job)};
}

} // namespace threadlat
