#include "core/suites/contended.h"

#include "core/primitives/counters.h"
#include "core/suites/op_windows.h"
#include "core/suites/team.h"

#include <algorithm>
#include <numeric>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using platform::Ticks;

constexpr std::uint64_t largest_batch = 16'384;

/// The least that an operation costs on one thread, over batches.
class SoloTiming {
public:
    explicit SoloTiming(const platform::Clock& clock) : clock_(clock), batch_(clock, largest_batch) {}

    void run(Contended& subject) {
        const Ticks before = clock_.now();
        subject.operate(0, batch_.get());
        const Ticks time = clock_.now() - before;
        least_ns_ =
            std::min(least_ns_, std::max(clock_.to_ns(time), clock_.step_ns) / static_cast<double>(batch_.get()));
        batch_.took(time);
    }
    [[nodiscard]] double least_ns() const { return least_ns_; }

private:
    platform::Clock clock_;
    BatchSize batch_;
    double least_ns_ = std::numeric_limits<double>::max();
};

class Trial {
public:
    Trial(const Bench& bench, const Job& job, MakeContended make)
        : bench_(bench), job_(job), make_(make), lead_(lead_time(job)) {}

    /// Learns what the operation costs on one thread, and how much work fills `--hold`.
    Tally run_solo() {
        Tally tally;
        run_team({{job_.cpus.front()}}, [&](std::size_t) {
            const platform::Clock& clock = bench_.clock;
            if (const auto hold = job_.key.hold_ns.value_or(0); hold != 0) {
                clock.spin_for(clock.to_ticks(warm_up_time));
                hold_steps_ = static_cast<std::uint64_t>(std::ceil(static_cast<double>(hold) / chain_step_ns(clock)));
            }
            const ContendedSetup alone{.threads = 1, .hold_steps = hold_steps_, .lifetime = 10ms};
            const auto subject = make_(alone);
            ContendedCounter<AddCounter> baseline(alone);
            // In turns, so that both meet the same clock speed and the same neighbour on the core.
            SoloTiming subject_timing(clock);
            SoloTiming baseline_timing(clock);
            const Ticks end = clock.now() + clock.to_ticks(600us);
            for (int round = 0; round < 2 || (round < 1000 && clock.now() < end); ++round) {
                subject_timing.run(*subject);
                baseline_timing.run(baseline);
            }
            for (int round = 0; round < 16; ++round) { // Beside a slow subject its batches have not grown yet.
                baseline_timing.run(baseline);
            }
            tally = {.solo_ns = subject_timing.least_ns(), .atomic_ns = baseline_timing.least_ns(), .solo_ops = 1};
        });
        return tally;
    }

    /// For a fixed time, not a fixed count: threads that finished early would flatter the rest.
    Series time_operations(const WindowGrid& grid) {
        std::vector<WindowCounts> counts(job_.threads(), WindowCounts(bench_.clock, grid));
        std::vector<Tally> usage(job_.threads());
        run_pass(grid.span, [&](Contended& subject, std::size_t thread, Ticks start) {
            counts[thread].start_at(start);
            return count_operations(subject, thread, start, counts[thread], usage[thread]);
        });
        Series series = per_operation_series(counts, grid);
        series.tally += team_usage(usage, job_.threads());
        series.verdict = check_turns(job_, series.tally.ops);
        return series;
    }

    /// A pass of its own, because reading the clock around each acquisition would change `op`. It times every so
    /// many acquisitions, which keeps the samples unbiased and their memory bounded.
    Series time_waits(Nanoseconds span, std::uint64_t samples, double ops_per_ns) {
        const std::uint64_t room = std::min(samples, std::max<std::uint64_t>(256, (1U << 20U) / job_.threads()));
        const double expected = ops_per_ns * static_cast<double>(span.count());
        const auto stride =
            1 + static_cast<std::uint64_t>(expected / static_cast<double>(std::min<std::uint64_t>(room, 16'384)));
        std::vector<Series> waits(job_.threads());
        for (Series& mine : waits) {
            mine.make_room(room);
        }
        run_pass(span, [&](Contended& subject, std::size_t thread, Ticks start) {
            const platform::Clock clock = bench_.clock;
            const Ticks end = start + clock.to_ticks(span);
            const std::uint64_t untimed = std::min(stride - 1, batch_limit(subject) - 1);
            Series mine = std::move(waits[thread]); // Neighbouring threads' vectors share a line.
            std::uint64_t ops = 0;
            for (Ticks now = clock.now(); now < end && mine.samples.size() < room; now = clock.now()) {
                subject.operate(thread, untimed);
                const Ticks waited = subject.operate_timed(clock);
                ops += untimed + 1;
                if (now >= start) {
                    mine.add(clock.to_ns(waited));
                }
            }
            waits[thread] = std::move(mine);
            return ops;
        });
        Series series = pooled(waits, samples);
        series.verdict = check_turns(job_, expected);
        return series;
    }

    [[nodiscard]] bool was_sound() const { return sound_; }
    [[nodiscard]] bool was_late() const { return late_; }

private:
    /// A fair lock can slow down a million times within a batch when a convoy forms, as one does even without
    /// oversubscription if another program takes a CPU. A batch cannot be cut short.
    [[nodiscard]] std::uint64_t batch_limit(const Contended& subject) const {
        if (job_.threads() == 1 || !subject.is_first_come_first_served()) {
            return largest_batch;
        }
        return job_.oversubscribed() ? 4 : 64;
    }

    template <typename Work> void run_pass(Nanoseconds span, Work work) {
        const auto subject = make_({.threads = job_.threads(), .hold_steps = hold_steps_, .lifetime = lead_ + span});
        StartLine line(job_.threads(), bench_.clock.to_ticks(lead_));
        std::atomic<std::uint64_t> ops = 0;
        run_team(compact_seats(job_),
                 [&](std::size_t thread) { ops += work(*subject, thread, line.arrive(bench_.clock)); });
        sound_ = sound_ && subject->is_sound(ops);
        late_ = late_ || line.was_late();
    }

    std::uint64_t count_operations(Contended& subject, std::size_t thread, Ticks start, WindowCounts& counts,
                                   Tally& usage) const {
        const platform::Clock clock = bench_.clock;
        BatchSize batch(clock, batch_limit(subject));
        std::uint64_t ops = 0;
        Ticks before = clock.now();
        const auto run_until = [&](Ticks end) {
            while (before < end) {
                subject.operate(thread, batch.get());
                const Ticks after = clock.now();
                counts.note(before, after, batch.get());
                ops += batch.get();
                batch.took(after - std::exchange(before, after));
            }
        };
        run_until(start - clock.to_ticks(200us)); // Leaves time for the system calls below.
        const std::uint64_t warm_up_ops = ops;
        const auto sleeps = platform::thread_sleeps();
        const platform::ThreadUsage used = platform::thread_usage();
        const SpinWatch watch;
        run_until(counts.end());
        usage = usage_since(bench_, used, static_cast<double>(ops - warm_up_ops));
        const bool never_slept = job_.threads() == 1 || !subject.may_sleep() ||
                                 (bench_.counts_switches && platform::thread_sleeps() == sleeps);
        if (never_slept && !job_.oversubscribed()) {
            watch.report_to(usage);
        }
        return ops;
    }

    const Bench& bench_;
    const Job& job_;
    MakeContended make_;
    Nanoseconds lead_;
    std::uint64_t hold_steps_ = 0;
    bool sound_ = true;
    bool late_ = false;
};

} // namespace

Outcome measure_contention(const Bench& bench, const Job& job, const Budget& budget, MakeContended make) {
    Trial trial(bench, job, make);
    const Tally solo = trial.run_solo();
    const WindowGrid grid = window_grid(job, budget);
    Outcome outcome{.series = {trial.time_operations(grid)}};
    outcome.series[0].tally += solo;
    if (job.test->shape == Shape::lock) {
        const Tally& timed = outcome.series[0].tally;
        Series waits = trial.time_waits(grid.span / 4, budget.samples, timed.ops / timed.wall_ns);
        keep_worst_served(waits.tally, timed);
        outcome.series.push_back(std::move(waits));
    }
    outcome.verdict = check_convoy_time(job, budget, trial.was_late());
    if (!trial.was_sound()) {
        outcome.verdict = {.status = Status::failed,
                           .reason = "lost-updates",
                           .note = "The final state does not match the threads' own counts, so operations overlapped."};
    }
    return outcome;
}

} // namespace threadlat
