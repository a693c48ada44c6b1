#include "tests/models/slices.h"

#include "core/harness/disturbance.h"
#include "core/harness/suite.h"
#include "core/harness/team_jobs.h"
#include "core/suites/timer/sleeps.h"

#include <algorithm>
#include <cmath>

namespace threadlat::models {
namespace {

using namespace std::chrono_literals;

Nanoseconds time_of(double ns) { return Nanoseconds(std::llround(ns)); }

/// Takes rounds until the budget is spent. `round` adds its samples, and returns how long it took.
template <typename Round> Outcome take_rounds(const Job& job, const Budget& budget, Round round) {
    Outcome outcome{.series = std::vector<Series>(job.test->metrics.size())};
    double elapsed_ns = 0;
    for (std::uint64_t rounds = 0; rounds < budget.samples && elapsed_ns < ns_of(budget.time); ++rounds) {
        elapsed_ns += round(outcome.series);
    }
    outcome.elapsed = time_of(elapsed_ns);
    return outcome;
}

double line_of_pair(const Job& job, const Moment& moment) {
    return moment.line_ns(job.key.cpu_a.value_or(0), job.key.cpu_b.value_or(1));
}

Outcome model_pair(const Job& job, Budget budget, Moment& moment) {
    constexpr std::uint64_t most_bursts = 16; // Fewer than a real pair has, so that a large map is quick.
    constexpr double moves_in_a_burst = 128;
    budget.samples = std::min(budget.samples, most_bursts);
    const double ns = line_of_pair(job, moment);
    return take_rounds(job, budget, [&](std::vector<Series>& series) {
        series[0].add(moment.around(ns));
        series[0].tally.sample_ops += moves_in_a_burst;
        return moves_in_a_burst * ns;
    });
}

Outcome model_thread(const Job& job, const Budget& budget, Moment& moment) {
    const bool is_pinned = job.key.cpu_a.has_value();
    const double new_ns = moment.machine().thread_start_ns * (is_pinned ? 1 : 0.8);
    const double ns = job.test->id == "thread.pool" ? 1.5 * moment.machine().wake_ns : new_ns;
    return take_rounds(job, budget, [&](std::vector<Series>& series) {
        series[0].add(moment.timed(0.6 * ns));
        series[1].add(moment.timed(ns));
        series[2].add(moment.timed(0.4 * ns));
        return 2 * ns;
    });
}

Outcome model_wake(const Job& job, const Budget& budget, Moment& moment) {
    constexpr double clock_reading_ns = 20;
    const Nanoseconds gap = job.key.setting.duration(sweeps::gap);
    const bool spins = job.test->info().has(traits::spins);
    const double line_ns = line_of_pair(job, moment);
    const double yield_ns = job.test->id == "wake.yield" ? moment.machine().wake_ns / 10 : 0;
    Outcome outcome = take_rounds(job, budget, [&](std::vector<Series>& series) {
        const double ns =
            spins ? moment.timed(clock_reading_ns + line_ns + yield_ns) : moment.wake_up(job, gap) + (4 * line_ns);
        series[0].add(ns);
        series[1].add(moment.timed(spins ? clock_reading_ns + line_ns : moment.machine().wake_ns / 3));
        series[0].tally.parked += spins ? 0 : 1;
        ++series[0].tally.parked_of;
        return ns_of(gap) + ns;
    });
    outcome.series[1].tally = outcome.series[0].tally;
    const auto* state = moment.state_after(gap);
    if (const bool os_tells = moment.machine().os.deepest_residency > 0ns; os_tells && state != nullptr && !spins) {
        outcome.idle_ns[state->name] = ns_of(outcome.elapsed.value());
    }
    return outcome;
}

/// The caller's time in wake calls, for each of which the last worker waits.
double calls_before_the_last(const Job& job) {
    const auto workers = static_cast<double>(job.threads());
    if (job.test->id == "fanout.tree") {
        return 4 * std::floor(std::log2(workers));
    }
    const double in_one_call = job.test->id == "fanout.broadcast" ? 0.5 : 1;
    return (workers - 1) * (job.test->id == "fanout.condvar" ? 2 : in_one_call);
}

Outcome model_pool(const Job& job, const Budget& budget, Moment& moment) {
    const Nanoseconds gap = job.key.setting.duration(sweeps::gap);
    const Nanoseconds spin = job.key.setting.duration(sweeps::spin);
    const bool sleeps = !job.test->info().has(traits::spins) && spin <= gap;
    const auto workers = static_cast<double>(job.threads());
    const double line_ns = moment.line_ns(job.cpus);
    const double call_ns = sleeps ? moment.machine().wake_ns / 3 : line_ns / 4;
    const double spread_ns = call_ns * calls_before_the_last(job);
    Tally tally;
    Outcome outcome = take_rounds(job, budget, [&](std::vector<Series>& series) {
        const double first_ns = sleeps ? moment.wake_up(job, gap - spin) : moment.timed(2 * line_ns);
        const double last_ns = first_ns + moment.around(spread_ns);
        series[0].add(first_ns);
        series[1].add(last_ns);
        series[2].add(last_ns + line_ns);
        const double round_ns = ns_of(gap) + last_ns;
        tally += {.parked = sleeps ? workers : 0,
                  .parked_of = workers,
                  .busy_ns = workers * (sleeps ? ns_of(spin) + moment.machine().wake_ns : round_ns),
                  .waiting_ns = workers * round_ns};
        return round_ns;
    });
    std::ranges::for_each(outcome.series, [&tally](Series& series) { series.tally = tally; });
    return outcome;
}

double lateness_of(const Job& job, Nanoseconds sleep, Moment& moment) {
    constexpr double linux_slack_ns = 50e3;
    constexpr double windows_precise_step_ns = 500e3;
    const Nanoseconds step = moment.machine().os.timer_step;
    double by_timer_ns = step > 0ns ? moment.chance() * windows_precise_step_ns : 0;
    if (job.test->id == sleep_test) { // Each sleep begins just after a tick, since the one before ended there.
        by_timer_ns = step > 0ns ? ns_of(step - (sleep % step)) : linux_slack_ns;
    }
    return by_timer_ns + moment.wake_up(job, sleep);
}

Outcome model_sleeps(const Job& job, const Budget& budget, Moment& moment) {
    const Nanoseconds period = job.key.period();
    return take_rounds(job, budget, [&](std::vector<Series>& series) {
        series[0].add(lateness_of(job, period, moment));
        series[0].tally += {.busy_ns = moment.machine().wake_ns, .waiting_ns = ns_of(period)};
        return ns_of(period) + series[0].samples.back();
    });
}

/// As the real loop does, it spends half its time on learning a margin.
Outcome model_frames(const Job& job, Budget budget, Moment& moment) {
    const Nanoseconds period = job.key.period();
    const Budget learning{.time = std::max(budget.time, budget.time_of_all_slices) / 2};
    const double margin_ns =
        ns_of(margin_for(Histogram(model_sleeps(job, learning, moment).series[0].samples), period));
    budget.time /= 2;
    Outcome outcome = take_rounds(job, budget, [&](std::vector<Series>& series) {
        const double past_ns = lateness_of(job, period, moment) - margin_ns;
        const auto bursts = moment.bursts_on(job.key.cpu_a.value(), margin_ns + 3e6);
        const double late_ns = std::max(past_ns, moment.timed(100)) + (bursts.empty() ? 0 : bursts.front().ns / 2);
        series[0].add(late_ns);
        series[0].tally += {.busy_ns = moment.machine().wake_ns + std::max(0.0, -past_ns),
                            .waiting_ns = ns_of(period),
                            .frames = 1,
                            .frames_met = late_ns <= ns_of(frame_tolerance(period)) ? 1.0 : 0.0,
                            .margin_ns = margin_ns};
        return ns_of(period);
    });
    outcome.elapsed = 2 * outcome.elapsed.value();
    return outcome;
}

/// The first CPU serves a disk. Every CPU that is not isolated does a little of the OS's own work.
Outcome model_stalls(const Job& job, const Budget& budget, Nanoseconds began, Moment& moment) {
    const CpuId cpu = job.key.cpu_a.value();
    const bool is_windows = moment.machine().os.timer_step > 0ns;
    const double span_ns = ns_of(budget.time);
    StallLog log{
        .key = job.key,
        .totals = {
            .threshold = usual_stall_threshold, .from = began, .until = began + budget.time, .watched = budget.time}};
    log.key.metric = metrics::length;
    Series lengths{.samples = {}, .tally = {.watched_ns = span_ns}};
    const auto add = [&](double at_ns, double ns, StallCause cause, std::string_view culprit) {
        log.stalls.push_back({.at = began + time_of(at_ns),
                              .length = time_of(ns),
                              .cpu = cpu,
                              .cause = cause,
                              .culprit = Word(culprit)});
        log.totals.count(log.stalls.back());
        lengths.add(ns);
    };
    for (const double at_ns : cpu == 0 ? moment.arrivals(100, span_ns) : std::vector<double>{}) {
        add(at_ns, moment.around(40e3), StallCause::interrupt, is_windows ? windows_drivers : "nvme0q1");
    }
    for (const double at_ns : moment.is_isolated(cpu) ? std::vector<double>{} : moment.arrivals(1, span_ns)) {
        add(at_ns, moment.around(15e3), StallCause::preempted, is_windows ? "System" : "kworker");
    }
    for (const Moment::Burst& burst : moment.bursts_on(cpu, span_ns)) {
        add(burst.at_ns, burst.ns, StallCause::preempted, "browser");
    }
    return {.series = {lengths}, .elapsed = budget.time, .stall_logs = {log}};
}

Outcome model_echo(const Job& job, const Budget& budget, Moment& moment) {
    return take_rounds(job, budget, [&](std::vector<Series>& series) {
        const double ns = moment.timed(4 * moment.machine().wake_ns);
        series[0].add(ns);
        series[0].tally += {.ops = 1, .wall_ns = ns};
        return ns;
    });
}

/// A burst on one of the job's CPUs delays one sample, and the real rule says whether the slice is disturbed.
void let_the_browser_in(const Job& job, Outcome& outcome, Moment& moment) {
    const double span_ns = ns_of(outcome.elapsed.value());
    const Metric::Known last = job.test->metrics.back();
    std::vector<double>& samples = (last == metrics::cost ? outcome.series.front() : outcome.series.back()).samples;
    const double chance_to_show = last == metrics::wait ? 1.0 / (1 + second_pass_divisor) : 1;
    std::vector<CpuLoss> affinities;
    for (const CpuId cpu :
         job.cpus.empty() ? CpuList{job.key.cpu_a.value_or(0), job.key.cpu_b.value_or(1)} : job.cpus) {
        double lost_ns = 0;
        for (const Moment::Burst& burst : moment.bursts_on(cpu, span_ns)) {
            lost_ns += burst.ns;
            if (!samples.empty() && last != metrics::op && moment.chance() < chance_to_show) {
                samples[static_cast<std::size_t>(moment.chance() * static_cast<double>(samples.size()))] += burst.ns;
            }
        }
        affinities.push_back({.share = lost_ns / std::max(lost_ns, span_ns)});
    }
    outcome.disturbance = job.key.is_under_load() ? Verdict{} : check_team(affinities);
}

} // namespace

Outcome model_slice(const Job& job, const Budget& budget, Nanoseconds began, Moment& moment) {
    if (job.test->id == stalls_test) {
        return model_stalls(job, budget, began, moment);
    }
    if (job.key.suite() == "timer") { // Nothing watches these for disturbance.
        return job.test->id == frame_loop_test ? model_frames(job, budget, moment) : model_sleeps(job, budget, moment);
    }
    using Model = std::function<Outcome(const Job&, const Budget&, Moment&)>;
    static const std::map<std::string_view, Model> by_suite{
        {map_suite, model_pair}, {"thread", model_thread},         {"wake", model_wake},       {"fanout", model_pool},
        {"io", model_echo},      {"contention", model_contention}, {"queue", model_contention}};
    Outcome outcome = by_suite.at(job.key.suite())(job, budget, moment);
    let_the_browser_in(job, outcome, moment);
    return outcome;
}

} // namespace threadlat::models
