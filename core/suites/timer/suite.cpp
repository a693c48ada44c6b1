#include "core/suites/timer/suite.h"

#include "core/harness/team.h"
#include "core/suites/timer/sleeps.h"
#include "core/suites/timer/stalls.h"
#include "platform/names.h"

#include <algorithm>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

constexpr Nanoseconds jitter_stretch = 100us;
constexpr Cost set_up{.fixed = warm_up_time, .thread_starts = 2};

/// Nearly every gap is the cost of reading the clock. Taking the longest of each stretch needs no threshold for what
/// counts as an interruption.
void time_gaps(const Bench& bench, const Budget& budget, Series& series) {
    const platform::Clock clock = bench.clock;
    clock.spin_for(clock.to_ticks(warm_up_time));
    platform::Ticks last = clock.now();
    const platform::Ticks until = last + clock.to_ticks(budget.time);
    const platform::Ticks stretch = clock.to_ticks(jitter_stretch);
    while (series.samples.size() < budget.samples && last < until) {
        platform::Ticks longest = 0;
        for (const platform::Ticks end = last + stretch; last < end;) {
            const platform::Ticks now = clock.now();
            longest = std::max(longest, now - last);
            last = now;
        }
        series.add(clock.to_ns(longest));
    }
}

/// What disturbs the CPU is what this measures, so nothing watches for it.
Outcome measure_jitter(const Bench& bench, const Job& job, const Budget& budget) {
    Outcome outcome{.series = std::vector<Series>(1)};
    outcome.series[0].make_room(budget.samples);
    run_team({{job.key.cpu_a.value()}}, [&](std::size_t) { time_gaps(bench, budget, outcome.series[0]); },
             {.is_realtime = job.key.is_realtime()});
    return outcome;
}

void add_on_each_cpu(const Job& job, Planning& planning) {
    for (const CpuId cpu : planning.cpus().compact()) {
        Job on_cpu = job;
        on_cpu.key.cpu_a = cpu;
        planning.add(std::move(on_cpu));
    }
}

Timing jitter_timing(const Job& /*job*/, const RunSize& size) {
    constexpr Nanoseconds for_all_cpus = 4s;
    constexpr Nanoseconds least = 40ms;
    constexpr Nanoseconds most = 500ms;
    return {.preset = {.time = size.scale * std::clamp(for_all_cpus / size.cpus, least, most)},
            .sample = jitter_stretch,
            .each_slice = set_up};
}

} // namespace

Suite timer_suite() {
    return {
        .id = "timer",
        .title = "Timers",
        .description = "How late a sleep ends, and how long a running thread is interrupted.",
        .metrics = {{metrics::latency,
                     "How late a sleep ends or a frame starts; for jitter, the longest interruption in each 100 µs."},
                    {metrics::length, "How long each stall of a spinning thread lasted."}},
        .sweeps = {&sweeps::period, &sweeps::load, &sweeps::priority},
        .options = {options::threshold},
        .views = {views::timeline, views::ranking, views::cdf, views::tail, views::sweep},
        .tests = {
            plain_sleep(),
            precise_sleep(),
            frame_loop(),
            {.id = "timer.jitter",
             .name = "jitter",
             .action = "the longest gap in 100 µs of spinning",
             .primitive = "clock reads",
             .description = "The longest gap that a spinning thread sees in each 100 µs, on each CPU.",
             .metrics = {metrics::latency},
             .add_jobs = add_on_each_cpu,
             .timing = jitter_timing,
             .measure = one_job(measure_jitter),
             .traits = {traits::all_tail},
             .ignored_options = {options::threshold, sweeps::period.option}},
            stall_test(),
        }};
}

} // namespace threadlat
