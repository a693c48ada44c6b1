#include "core/suites/timer/sleeps.h"

#include "core/harness/os_traits.h"
#include "core/harness/team.h"
#include "core/harness/waiter_watch.h"
#include "core/stats/intervals.h"
#include "platform/priority.h"

namespace threadlat {
namespace {

using namespace std::chrono_literals;

enum class Precision : std::uint8_t { usual, best };

/// What disturbs the CPU is what these tests measure, so nothing watches for it. `sleep` fills the series, and returns
/// the CPU time that counts.
Outcome measure_sleeper(const Job& job, const Budget& budget, Precision precision,
                        const std::function<Tally(Series&)>& sleep) {
    Outcome outcome{.series = std::vector<Series>(1)};
    Series& series = outcome.series[0];
    series.make_room(budget.samples);
    const auto work = [&](std::size_t) {
        if (precision == Precision::best) {
            platform::make_sleeps_precise();
        }
        const IdleWatch idling(job.key.cpu_a);
        const Tally cpu_time = sleep(series);
        series.tally += cpu_time;
        outcome.idle_ns = idling.stays();
    };
    run_team({{job.key.cpu_a.value()}}, work, {.is_realtime = job.key.is_realtime()});
    return outcome;
}

/// Takes one sample at least.
Tally time_sleeps(Precision precision, Nanoseconds period, const Budget& budget, Series& series) {
    const auto sleep_until = precision == Precision::best ? platform::sleep_until : platform::plain_sleep_until;
    const CpuShareWatch cpu_share;
    Nanoseconds now = platform::monotonic_now();
    const Nanoseconds until = now + budget.time;
    do {
        const Nanoseconds deadline = now + period;
        sleep_until(deadline);
        now = platform::monotonic_now();
        series.add(static_cast<double>((now - deadline).count()));
    } while (series.samples.size() < budget.samples && now < until);
    return cpu_share.tally();
}

template <Precision Wanted> Outcome measure_sleeps(const Bench& /*bench*/, const Job& job, const Budget& budget) {
    return measure_sleeper(job, budget, Wanted,
                           [&](Series& series) { return time_sleeps(Wanted, job.key.period(), budget, series); });
}

/// Deadlines follow each other at the period however late a frame was, so a long stall misses all that it covers.
Tally run_frames(Nanoseconds period, Nanoseconds margin, const Budget& budget, Series& series) {
    const Nanoseconds tolerance = frame_tolerance(period);
    const auto frames =
        std::clamp<std::uint64_t>(static_cast<std::uint64_t>((budget.time + (period / 2)) / period), 1, budget.samples);
    // At exactly 60 Hz, every sixth deadline would meet a 4 ms timer tick, or none would. A slip lets each have its
    // chance.
    constexpr std::int64_t periods_in_a_slip = 97;
    const Nanoseconds step = period + (period / periods_in_a_slip);
    const CpuShareWatch cpu_share;
    Nanoseconds deadline = platform::monotonic_now();
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        deadline += step;
        platform::sleep_until(deadline - margin);
        Nanoseconds now = platform::monotonic_now();
        for (; now < deadline; now = platform::monotonic_now()) {
            platform::cpu_relax();
        }
        series.add(static_cast<double>((now - deadline).count()));
        series.tally.frames_met += now - deadline <= tolerance ? 1 : 0;
    }
    series.tally.frames = static_cast<double>(frames);
    series.tally.margin_ns = series.tally.frames * static_cast<double>(margin.count());
    return cpu_share.tally();
}

/// What each frame loop has learned in its slices so far.
struct FrameLessons {
    struct Lesson {
        Histogram lateness{};
        Nanoseconds time{};
    };

    explicit FrameLessons(const Bench& /*bench*/) {}

    std::map<RowKey, Lesson> by_job;
    std::map<RowKey, Lesson> before_last_try;
};

std::vector<Outcome> measure_frames(Bench& bench, std::span<const Job> jobs, const Budget& budget) {
    const Job& job = jobs.front();
    const Nanoseconds period = job.key.period();
    auto& lessons = bench.kept<FrameLessons>();
    FrameLessons::Lesson& lesson = lessons.by_job[job.key];
    if (bench.paused_job == &job) {
        lesson = lessons.before_last_try[job.key];
    }
    lessons.before_last_try[job.key] = lesson;
    const Nanoseconds time_to_learn = std::max(budget.time, budget.time_of_all_slices) / 2;
    const Nanoseconds learning = std::min(budget.time, time_to_learn - lesson.time);
    lesson.time += learning;
    const auto learn_or_try = [&](Series& series) {
        if (learning > 0ns) {
            Series sleeps;
            time_sleeps(Precision::best, period, {.time = learning}, sleeps);
            lesson.lateness.merge(Histogram(sleeps.samples));
        }
        if (learning == budget.time) {
            return Tally{};
        }
        return run_frames(period, margin_for(lesson.lateness, period),
                          {.time = budget.time - learning, .samples = budget.samples}, series);
    };
    return {measure_sleeper(job, budget, Precision::best, learn_or_try)};
}

CpuId sleepers_cpu(const RunCpus& cpus) {
    const bool avoids_first_core =
        os_traits().interrupts_cpu_zero && cpus.compact().front() == 0 && cpus.cores().size() > 1;
    return cpus.compact()[avoids_first_core ? 1 : 0];
}

void add_sleeping_jobs(const Job& job, Planning& planning) {
    for (Job& with_period : planning.swept(job, sweeps::period)) {
        with_period.key.cpu_a = sleepers_cpu(planning.cpus());
        planning.add(with_period);
    }
}

template <Precision Wanted> Timing sleep_timing(const Job& job, const RunSize& size) {
    constexpr Nanoseconds usual_lateness = 100us;
    constexpr std::int64_t fewest_in_a_slice = 8;
    const Nanoseconds period = job.key.period() + (Wanted == Precision::usual ? os_traits().timer_step : 0ns);
    const Nanoseconds shortest_slice = fewest_in_a_slice * period;
    return {.preset = {.time = size.scale * std::max<Nanoseconds>(1s, shortest_slice)},
            .sample = period + usual_lateness,
            .shortest_slice = shortest_slice,
            .longest_slice = 2 * shortest_slice,
            .least = {.fixed = period},
            .each_slice = {.fixed = warm_up_time, .thread_starts = 2},
            .longest_silence = 2 * period};
}

Timing frame_timing(const Job& job, const RunSize& size) {
    constexpr std::int64_t frames_for_two_percentiles = 900; // One for the margin, and one for the trial.
    Timing timing = sleep_timing<Precision::best>(job, size);
    timing.preset.time = size.scale * std::clamp<Nanoseconds>(frames_for_two_percentiles * job.key.period(), 1s, 16s);
    timing.counts_samples = false;
    if (!job.key.is_realtime()) { // A real loop runs on, and does not start afresh every few frames.
        timing.shortest_slice = std::max<Nanoseconds>(timing.shortest_slice, 1s);
        timing.longest_slice = 2 * timing.shortest_slice;
    }
    return timing;
}

Test as_sleeper(Test test) {
    test.metrics = {metrics::latency};
    test.add_jobs = add_sleeping_jobs;
    test.methods = {.on_windows = 2};
    test.ignored_options = {options::threshold};
    return test;
}

} // namespace

Nanoseconds margin_for(const Histogram& lateness, Nanoseconds period) {
    const auto bounds = quantile_interval(lateness, share_of(Figure::p99));
    return std::min(Nanoseconds(std::llround(bounds ? bounds->high : lateness.max())), period / 2);
}

Test plain_sleep() {
    return as_sleeper({.id = std::string(sleep_test),
                       .name = "plain sleep",
                       .action = "a sleep's overrun",
                       .primitive = std::string(platform::names::sleep),
                       .description = "How late an ordinary sleep ends.",
                       .timing = sleep_timing<Precision::usual>,
                       .measure = one_job(measure_sleeps<Precision::usual>)});
}

Test precise_sleep() {
    return as_sleeper({.id = std::string(precise_sleep_test),
                       .name = "precise sleep",
                       .action = "a precise sleep's overrun",
                       .primitive = std::string(platform::names::precise_sleep),
                       .description = "The same for the most exact sleep that needs no privilege.",
                       .timing = sleep_timing<Precision::best>,
                       .measure = one_job(measure_sleeps<Precision::best>)});
}

Test frame_loop() {
    return as_sleeper({.id = std::string(frame_loop_test),
                       .name = "frame loop",
                       .action = "a frame's late start",
                       .primitive = std::string(platform::names::precise_sleep),
                       .description = "How late a frame starts in a loop that sleeps until a margin, and then spins.",
                       .timing = frame_timing,
                       .measure = measure_frames,
                       .traits = {traits::all_tail}});
}

} // namespace threadlat
