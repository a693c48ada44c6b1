#include "core/suites/contention/trial.h"

#include "core/harness/op_windows.h"
#include "core/harness/start_line.h"
#include "core/suites/contention/baselines.h"

#include <algorithm>
#include <numeric>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using platform::Ticks;

/// A thread reads its usage this long before the start, so that the system calls are over by then.
constexpr Nanoseconds time_to_read_usage = 200us;

/// With this much work in an operation, timing every acquisition changes nothing, so no starved thread need be missed.
constexpr Nanoseconds work_that_hides_the_clock = 1us;

/// How many steps of arithmetic fill --hold and --think, on the job's first CPU.
ContendedSetup size_work(const Bench& bench, const Job& job) {
    const auto hold_ns = static_cast<double>(job.key.setting.duration(sweeps::hold).count());
    const auto think_ns = static_cast<double>(job.key.setting.duration(sweeps::think).count());
    const auto reads_percent = static_cast<std::uint64_t>(job.key.setting.number(sweeps::reads).value_or(0));
    if (hold_ns == 0 && think_ns == 0) {
        return {.reads_percent = reads_percent};
    }
    Warmth& warmth = bench.warmth[job.cpus.front()];
    double step_ns = 0;
    run_team({{job.cpus.front()}}, [&](std::size_t) {
        warmth.warm(bench.clock);
        step_ns = chain_step_ns(bench.clock);
    });
    return {.hold_steps = static_cast<std::uint64_t>(std::ceil(hold_ns / step_ns)),
            .think_steps = static_cast<std::uint64_t>(std::ceil(think_ns / step_ns)),
            .reads_percent = reads_percent};
}

struct WaitSampling {
    Nanoseconds span{};
    std::uint64_t between = 0; ///< Acquisitions between two samples.
    std::uint64_t room = 0;    ///< For each thread's samples.
};

/// One thread's waits for a lock.
struct Waits {
    Series sampled;
    double longest_ns = 0; ///< Of all that were timed, which are more than those sampled.
};

/// A thread that starved has a single long wait, which sampling would seldom meet. So the longest that was timed
/// takes the place of the longest sample. That moves no percentile, and the tally keeps it out of the mean.
Series pooled_with_longest(std::vector<Waits> threads, std::uint64_t most) {
    const double longest_ns = std::ranges::max_element(threads, {}, &Waits::longest_ns)->longest_ns;
    std::vector<Series> sampled;
    sampled.reserve(threads.size());
    for (Waits& thread : threads) {
        sampled.push_back(std::move(thread.sampled));
    }
    Series all = pooled(sampled, most);
    if (!all.samples.empty()) {
        double& longest_sample = *std::ranges::max_element(all.samples);
        all.tally.unsampled_ns = longest_ns - longest_sample;
        longest_sample = longest_ns;
    } else if (longest_ns > 0) {
        all.samples.push_back(longest_ns);
    }
    return all;
}

class Trial {
public:
    Trial(const Bench& bench, const Job& job, const Subject& subject, const ContendedSetup& work, Nanoseconds lead)
        : bench_(bench), job_(job), subject_(subject), work_(work), lead_(lead) {}

    /// A short trial in the small batches that a fair lock needs. If it is so slow that they cost nothing, as it is in
    /// a convoy, the trials that follow keep them.
    void look_for_convoy() {
        constexpr Nanoseconds pilot_time = 50ms;
        constexpr double slow_hand_off_ns = 500;
        forms_convoy_ = true;
        const Tally tally = time_operations({.span = pilot_time, .windows = 1}).tally;
        forms_convoy_ = tally.wall_ns > slow_hand_off_ns * tally.ops;
        disturbance_ = {};
    }

    /// For a fixed time, not a fixed count: threads that finished early would flatter the rest.
    Series time_operations(const WindowGrid& grid) {
        std::vector<WindowCounts> counts(job_.threads(), WindowCounts(bench_.clock, grid));
        std::vector<Tally> usage(job_.threads());
        run_pass(grid.span, [&](Contended& subject, Member& member, const StartLine& line) {
            return count_operations(subject, member, line, counts[member.index()], usage[member.index()]);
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
        const double share_of_reads = static_cast<double>(work_.reads_percent) / 100;
        const double wanted = share_of_reads < 1 ? expected * (1 - share_of_reads) : expected;
        const std::uint64_t between_timed = acquisitions_between_waits(wanted, span, room);
        std::vector<Waits> waits(job_.threads());
        for (Waits& thread : waits) {
            thread.sampled.make_room(room);
        }
        run_pass(span, [&](Contended& subject, Member& member, const StartLine& line) {
            const WaitSampling sampling{
                .span = span, .between = std::min(between_timed, batch_limit(subject) - 1), .room = room};
            Waits mine = std::move(waits[member.index()]); // Neighbouring threads' vectors share a line.
            const std::uint64_t ops = sample_waits(subject, member, line, sampling, mine);
            waits[member.index()] = std::move(mine);
            return ops;
        });
        Series series = pooled_with_longest(std::move(waits), samples);
        series.verdict = check_turns(job_, expected);
        return series;
    }

    [[nodiscard]] bool was_sound() const { return sound_; }
    [[nodiscard]] const Verdict& disturbance() const { return disturbance_; }

private:
    /// A fair lock can slow down a million times within a batch when a convoy forms, as one does even without
    /// oversubscription if another program takes a CPU. A batch cannot be cut short.
    [[nodiscard]] std::uint64_t batch_limit(const Contended& subject) const {
        const bool is_fair = subject.is_first_come_first_served() || forms_convoy_;
        if (job_.threads() == 1 || !is_fair) {
            return largest_batch;
        }
        return job_.shares_cpus() ? 4 : 64;
    }

    /// `work` returns how many operations its thread made.
    template <typename Work> void run_pass(Nanoseconds span, Work work) {
        ContendedSetup setup = work_;
        setup.threads = job_.threads();
        setup.lifetime = lead_ + span;
        const auto subject = subject_.make(setup);
        const WatchedTeam team{.affinities = compact_affinities(job_),
                               .sleeps = job_.threads() > 1 && subject->may_sleep() ? Sleeps::maybe : Sleeps::never,
                               .progress = [&subject] { return subject->progress(); }};
        StartLine line(bench_.clock, job_.threads(), lead_);
        std::atomic<std::uint64_t> ops = 0;
        disturbance_.worsen(run_from_start_line(bench_, team, line, [&](Member& member) {
            // Only a lock has a queue to join early. An arena would run out of room while it waited for the others.
            if (!subject_.is_lock()) {
                idle_until(Idling::spin, [&line] { return line.have_all_arrived(); });
            }
            ops += work(*subject, member, line);
        }));
        sound_ = sound_ && subject->is_sound(ops);
    }

    /// A thread that comes here after the start may have been kept from its CPU until now, and that must show.
    void end_warm_up(Member& member, const StartLine& line) const {
        if (bench_.clock.now() < line.start()) {
            member.end_warm_up();
        }
    }

    std::uint64_t count_operations(Contended& subject, Member& member, const StartLine& line, WindowCounts& counts,
                                   Tally& usage) const {
        const platform::Clock clock = bench_.clock;
        BatchSize batch(clock, batch_limit(subject));
        std::uint64_t ops = 0;
        Ticks before = clock.now();
        const auto run_until = [&](Ticks past_start) {
            while (before < line.start() + past_start) {
                subject.operate(member.index(), batch.get());
                const Ticks after = clock.now();
                counts.start_at(line.start());
                counts.note(before, after, batch.get());
                ops += batch.get();
                batch.took(after - before);
                before = after;
            }
        };
        run_until(-clock.to_ticks(time_to_read_usage));
        const std::uint64_t warm_up_ops = ops;
        end_warm_up(member, line);
        const platform::ThreadUsage used = platform::thread_usage();
        run_until(counts.span());
        usage = usage_since(bench_, used, static_cast<double>(ops - warm_up_ops));
        return ops;
    }

    std::uint64_t sample_waits(Contended& subject, Member& member, const StartLine& line, const WaitSampling& sampling,
                               Waits& waits) const {
        const platform::Clock clock = bench_.clock;
        const Setting& setting = job_.key.setting;
        const bool times_each =
            setting.duration(sweeps::hold) + setting.duration(sweeps::think) >= work_that_hides_the_clock;
        std::uint64_t ops = 0;
        const auto time_one = [&] {
            const TimedWait wait = subject.operate_timed(member.index(), clock);
            ++ops;
            const double ns = clock.to_ns(wait.ended - wait.began);
            const bool counts = wait.is_wanted && wait.ended >= line.start(); // However long before the start it began.
            waits.longest_ns = std::max(waits.longest_ns, counts ? ns : 0);
            return counts ? std::optional(ns) : std::nullopt;
        };
        // Up to the start each acquisition is timed, in case it is one in which the thread starves.
        std::optional<double> first_ns;
        while (!first_ns && clock.now() < line.start() - clock.to_ticks(time_to_read_usage)) {
            first_ns = time_one();
        }
        end_warm_up(member, line);
        const auto has_time = [&] { return clock.now() < line.start() + clock.to_ticks(sampling.span); };
        for (bool goes_on = true; !first_ns && goes_on; goes_on = has_time()) {
            first_ns = time_one();
        }
        if (sampling.between == 0 && first_ns) {
            waits.sampled.add(*first_ns);
        }
        while (has_time() && waits.sampled.samples.size() < sampling.room) {
            if (times_each) {
                for (std::uint64_t skipped = 0; skipped < sampling.between; ++skipped) {
                    time_one();
                }
            } else {
                subject.operate(member.index(), sampling.between);
                ops += sampling.between;
            }
            if (const auto ns = time_one()) {
                waits.sampled.add(*ns);
            }
        }
        return ops;
    }

    const Bench& bench_;
    const Job& job_;
    Subject subject_;
    ContendedSetup work_; ///< Of it, only the steps and the reads are set.
    Nanoseconds lead_;
    bool forms_convoy_ = false;
    bool sound_ = true;
    Verdict disturbance_;
};

} // namespace

std::uint64_t acquisitions_between_waits(double acquisitions, Nanoseconds span, std::uint64_t room) {
    // A slice of the usual length reaches both limits. Timing more often than that would change the contention.
    constexpr std::uint64_t most_waits = 16'384;
    constexpr Nanoseconds least_time_for_each = 750ns;
    const auto fitting = static_cast<std::uint64_t>(std::max<std::int64_t>(1, span / least_time_for_each));
    return static_cast<std::uint64_t>(acquisitions / static_cast<double>(std::min({room, most_waits, fitting})));
}

Outcome measure_contention(const Bench& bench, const Job& job, const Budget& budget, const Subject& subject) {
    const ContendedSetup work = size_work(bench, job);
    // Under load an operation's time is not its cost, so it gets no level.
    const Tally baselines = job.key.is_under_load() ? Tally{} : time_baselines(bench, job, subject.make, work);
    const WindowGrid grid = window_grid(job, budget, subject.is_lock() ? Teamwork::takes_turns : Teamwork::independent);
    Trial trial(bench, job, subject, work, lead_time(job, budget.time));
    if (subject.kind == Subject::Kind::users_lock && job.shares_cpus()) {
        trial.look_for_convoy();
    }
    Outcome outcome{.series = {trial.time_operations(grid)}, .verdict = check_convoy_time(job, budget)};
    outcome.series[0].tally += baselines;
    if (subject.is_lock()) {
        const Tally& timed = outcome.series[0].tally;
        outcome.series.push_back(
            trial.time_waits(grid.span / second_pass_divisor, budget.samples, timed.ops / timed.wall_ns));
    }
    outcome.disturbance = trial.disturbance();
    if (!trial.was_sound()) {
        outcome.verdict = {.status = Status::failed,
                           .reason = reasons::lost_updates,
                           .note =
                               "Operations overlapped: an update was lost, or a reader met a writer inside the lock."};
    }
    return outcome;
}

} // namespace threadlat
