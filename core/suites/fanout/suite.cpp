#include "core/suites/fanout/suite.h"

#include "core/harness/pair_jobs.h"
#include "core/primitives/pool_signals.h"
#include "core/suites/fanout/trial.h"
#include "core/suites/primitive_names.h"
#include "platform/names.h"

#include <algorithm>

namespace threadlat {
namespace {

/// Those of --threads. Or else they double up to as many as fit beside the caller, and end at twice the CPUs.
std::vector<std::size_t> worker_counts(const Job& job, const Planning& planning) {
    std::vector<std::size_t> counts;
    std::ranges::transform(planning.swept(job, sweeps::threads), std::back_inserter(counts), &Job::threads);
    if (!counts.empty()) {
        return counts;
    }
    const std::size_t cpus = planning.cpus().compact().size();
    const std::size_t fitting = std::max<std::size_t>(1, planning.cpus().widest_team().size() - 1);
    for (std::size_t count = 1; count < fitting; count *= 2) {
        counts.push_back(count);
    }
    counts.push_back(fitting);
    counts.push_back(std::min(2 * cpus, static_cast<std::size_t>(sweeps::threads.most)));
    return counts;
}

std::vector<Test> fanout_tests() {
    namespace names = platform::names;
    return {
        fanout_test<BroadcastSignal>("fanout.broadcast", "one broadcast", names::address_wait,
                                     "All workers sleep on one address, and one call wakes them."),
        fanout_test<OneByOneSignal>("fanout.one-by-one", "a call for each", names::address_wait,
                                    "Each worker sleeps on its own address, and the caller wakes each."),
        fanout_test<TreeSignal>("fanout.tree", "a tree of calls", names::address_wait,
                                "The caller wakes two workers, and each of those wakes two more."),
        fanout_test<NotifyAllSignal>(
            "fanout.condvar", "notify_all",
            from_standard_library("std::condition_variable", names::under::std_condition_variable),
            "All workers sleep on one condition variable, and the caller notifies all."),
        fanout_test<SharedFlagSignal>("fanout.spin", "spinning", "atomic load", "All workers spin on one flag.")
            .doing("reaching a pool that spins")
            .with(traits::spins),
    };
}

} // namespace

void add_fanout_jobs(const Job& job, Planning& planning, bool workers_spin) {
    const std::size_t cpus = planning.cpus().compact().size();
    for (const std::size_t workers : worker_counts(job, planning)) {
        Job team = team_of(job, workers + 1, planning); // The caller takes a CPU too.
        team.key.setting.set(sweeps::threads, static_cast<std::int64_t>(workers));
        for (const Job& with_gap : planning.swept(team, sweeps::gap)) {
            if (!workers_spin) {
                for (const Job& with_spin : planning.swept(with_gap, sweeps::spin)) {
                    planning.add_on_two_cpus(with_spin);
                }
            } else if (cpus > 1 && workers >= cpus) {
                planning.skip(with_gap, {.status = Status::skipped,
                                         .reason = reasons::needs_more_cpus,
                                         .note = "Workers that spin need a CPU each, besides the caller's.",
                                         .remedy = by_option(sweeps::threads.option, std::to_string(cpus - 1))});
            } else {
                planning.add_on_two_cpus(with_gap);
            }
        }
    }
}

Timing fanout_timing(const Job& job, const RunSize& size) {
    // A nap of a millisecond can last a whole tick of Windows' clock.
    constexpr Nanoseconds longest_nap = std::chrono::milliseconds(16);
    const auto workers = static_cast<std::int64_t>(job.threads());
    Timing timing = timing_of_rounds(job, size, workers);
    const bool sleeps_at_once = !job.test->info().has(traits::spins) && !job.key.setting.number(sweeps::spin);
    if (sleeps_at_once && !job.key.is_realtime()) { // A real-time caller must not spin for so long.
        timing.shortest_slice = std::max(timing.shortest_slice, sleeping_pool_trial);
    }
    timing.each_slice.thread_starts = workers + 2;
    timing.longest_silence +=
        (FanoutRounds::naps_before_giving_up * longest_nap) + silence_on_a_crowded_host(std::ssize(job.cpus));
    return timing;
}

Suite fanout_suite() {
    return {
        .id = "fanout",
        .title = "Pool wake-up",
        .description = "The time from handing a job to each worker of a pool until they run.",
        .metrics = {{metrics::last, "From before the first wake call until the last worker runs."},
                    {metrics::first, "From before the first wake call until the first worker runs."},
                    {metrics::round_trip, "From before the first wake call until the caller knows that all have run."}},
        .sweeps = {&sweeps::threads, &sweeps::gap, &sweeps::spin, &sweeps::load, &sweeps::priority},

        .tests = fanout_tests()};
}

} // namespace threadlat
