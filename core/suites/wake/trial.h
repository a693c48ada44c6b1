#pragma once

#include "core/harness/waiter_watch.h"
#include "core/harness/watched_team.h"
#include "core/primitives/padded.h"

namespace threadlat {

/// Under load the waker can lose its CPU between two rounds. A waiter that spun all that time would look like a hog to
/// the scheduler, and be woken later for it.
inline Idling idling_of_waiter(const Job& job) {
    const Idling usual = idling_in_pair(job);
    return usual == Idling::spin && job.key.is_under_load() ? Idling::spin_then_nap : usual;
}

/// Times one of the signals in core/primitives/signals.h.
template <typename Signal> class WakeTrial {
public:
    static Outcome measure(const Bench& bench, const Job& job, const Budget& budget) {
        WakeTrial trial(bench, job);
        Outcome outcome{.series = std::vector<Series>(2)};
        outcome.series[0].make_room(budget.samples);
        outcome.series[1].make_room(budget.samples);
        const WatchedTeam team{.affinities = pair_affinities(bench, job), .is_realtime = job.key.is_realtime()};
        outcome.disturbance = run_watched(bench, team, [&](const Member& member) {
            if (member.index() == 0) {
                trial.wake(budget, outcome);
            } else {
                const IdleWatch idling(job.key.cpu_b);
                trial.wait();
                outcome.idle_ns = idling.stays();
            }
        });
        return outcome;
    }

private:
    using Ticks = platform::Ticks;
    enum class Stage : std::uint8_t { armed, waiting, woken, over };

    WakeTrial(const Bench& bench, const Job& job)
        : stage_(job, Stage::woken), bench_(bench), gap_(bench.clock.to_ticks(job.key.setting.duration(sweeps::gap))),
          idling_(idling_in_pair(job)), waiters_idling_(idling_of_waiter(job)), gap_idling_(idling_through_gaps(job)),
          warm_up_rounds_(job.warm_up_rounds) {}

    void wake(const Budget& budget, Outcome& outcome) {
        const platform::Clock clock = bench_.clock;
        Series& latency = outcome.series[0];
        const Ticks from = clock.now() + clock.to_ticks(warm_up_time);
        const Ticks until = from + clock.to_ticks(budget.time);
        for (std::uint64_t round = 0;
             latency.samples.size() < budget.samples && (latency.samples.empty() || clock.now() < until); ++round) {
            signal_.value.arm();
            stage_.set(Stage::armed);
            stage_.idle_while(Stage::armed, idling_);
            const Ticks idled = clock.now() + gap_;
            idle_until(gap_idling_, [&] { return clock.now() >= idled; });

            const Ticks before = clock.now();
            signal_.value.signal();
            const Ticks after = clock.now();

            stage_.idle_while(Stage::waiting, idling_);
            if (round >= warm_up_rounds_ && before >= from) {
                latency.add(clock.to_ns(report_.value.woken - before));
                outcome.series[1].add(clock.to_ns(after - before));
                latency.tally.parked += report_.value.slept ? 1 : 0;
                latency.tally.parked_of += bench_.counts_switches ? 1 : 0;
            }
            if (latency.tally.rejected > static_cast<double>(budget.samples)) {
                break;
            }
        }
        stage_.set(Stage::over);
        const double rejected = outcome.series[1].tally.rejected;
        outcome.series[1].tally = latency.tally;
        outcome.series[1].tally.rejected = rejected;
    }

    void wait() {
        const platform::Clock clock = bench_.clock;
        while (stage_.idle_while(Stage::woken, waiters_idling_) != Stage::over) {
            // Being ready does not prove that the thread sleeps: libraries spin first. The OS's count does.
            const auto sleeps = platform::thread_sleeps();
            stage_.set(Stage::waiting);
            signal_.value.wait();
            const Ticks woken = clock.now();
            report_.value = {.woken = woken, .slept = platform::thread_sleeps() != sleeps};
            signal_.value.reset();
            stage_.set(Stage::woken);
        }
    }

    struct Report {
        Ticks woken = 0;
        bool slept = false;
    };

    Padded<Signal> signal_;
    Handover<Stage> stage_;
    Padded<Report> report_;
    const Bench& bench_;
    Ticks gap_;
    Idling idling_;
    Idling waiters_idling_;
    Idling gap_idling_;
    std::uint64_t warm_up_rounds_;
};

void add_wake_jobs(const Job& job, Planning& planning);
Timing wake_timing(const Job& job, const RunSize& size);

template <typename Signal>
Test wake_test(const std::string& id, const std::string& name, std::string_view primitive,
               const std::string& description) {
    return {.id = id,
            .name = name,
            .action = "waking a thread by " + name,
            .primitive = std::string(primitive),
            .description = description,
            .metrics = {metrics::latency, metrics::cost},
            .add_jobs = add_wake_jobs,
            .timing = wake_timing,
            .measure = one_job(WakeTrial<Signal>::measure),
            .methods = {.on_windows = 2},
            .in_default_run = true};
}

} // namespace threadlat
