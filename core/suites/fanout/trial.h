#pragma once

#include "core/harness/waiter_watch.h"
#include "core/suites/fanout/rounds.h"

namespace threadlat {

/// Times one of the signals in core/primitives/pool_signals.h.
template <typename Signal> Outcome measure_fanout(const Bench& bench, const Job& job, const Budget& budget) {
    Signal signal(job.threads());
    FanoutRounds rounds(bench, job, budget);
    const auto call = [&, clock = bench.clock] {
        while (rounds.begin_round()) {
            const platform::Ticks before = clock.now();
            signal.signal();
            rounds.end_round(before);
        }
        rounds.end_trial();
        signal.signal();
    };
    const platform::Ticks spin = bench.clock.to_ticks(job.key.setting.duration(sweeps::spin));
    const auto spin_first = [&]([[maybe_unused]] std::size_t worker) {
        if constexpr (requires { signal.has_come(worker); }) {
            for (const platform::Ticks end = bench.clock.now() + spin;
                 !signal.has_come(worker) && bench.clock.now() < end;) {
                platform::cpu_relax();
            }
        }
    };
    IdleStays idle_ns;
    const auto work = [&](std::size_t worker) {
        const IdleWatch idling(worker == 0 ? std::optional(job.cpus.at(1)) : std::nullopt);
        const std::uint64_t sleeps = platform::thread_sleeps();
        const CpuShareWatch cpu_share;
        do {
            if (spin != 0) {
                spin_first(worker);
            }
            signal.wait(worker);
        } while (rounds.run_job(worker));
        rounds.note_usage(worker, cpu_share.tally(), platform::thread_sleeps() - sleeps);
        if (worker == 0) {
            idle_ns = idling.stays();
        }
    };
    const Verdict disturbance = run_watched(bench, rounds.team(), [&](const Member& member) {
        if (member.index() == 0) {
            call();
        } else {
            work(member.index() - 1);
        }
    });
    Outcome outcome = rounds.outcome();
    outcome.disturbance = disturbance;
    outcome.idle_ns = idle_ns;
    return outcome;
}

void add_fanout_jobs(const Job& job, Planning& planning, bool workers_spin);
Timing fanout_timing(const Job& job, const RunSize& size);

template <typename Signal>
Test fanout_test(const std::string& id, const std::string& name, std::string_view primitive,
                 const std::string& description) {
    static constexpr bool workers_spin = requires { Signal::never_sleeps; };
    return {.id = id,
            .name = name,
            .action = "waking a pool by " + name,
            .primitive = std::string(primitive),
            .description = description,
            .metrics = {metrics::first, metrics::last, metrics::round_trip},
            .add_jobs = [](const Job& job, Planning& planning) { add_fanout_jobs(job, planning, workers_spin); },
            .timing = fanout_timing,
            .measure = one_job(measure_fanout<Signal>),
            .methods = workers_spin ? Methods{} : Methods{.on_linux = 2, .on_windows = 3, .more_on_arm = 1},
            .ignored_options = workers_spin ? std::vector{sweeps::spin.option} : std::vector<std::string_view>{}};
}

} // namespace threadlat
