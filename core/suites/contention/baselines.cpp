#include "core/suites/contention/baselines.h"

#include "core/harness/op_windows.h"
#include "core/harness/start_line.h"
#include "core/primitives/counters.h"
#include "core/stats/intervals.h"
#include "core/suites/contention/lock_free.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <span>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using platform::Ticks;

/// How long all CPUs time their baselines together.
constexpr Nanoseconds common_time = 600us;
constexpr int least_rounds = 2;
constexpr int most_rounds = 1000;
/// An arena holds a claim for each nanosecond of this, which is more than all the rounds make.
constexpr Nanoseconds subject_lifetime{largest_batch * most_rounds * 2};

/// Times an action in batches of about 10 µs.
class BatchTiming {
public:
    using Action = std::function<void(std::uint64_t count)>;

    BatchTiming(const platform::Clock& clock, Action action)
        : clock_(clock), action_(std::move(action)), batch_(clock, largest_batch) {
        action_(1); // A first call can be slow, and would keep the batches too short for a coarse clock.
        for (std::uint64_t size = 0; batch_.get() > size;) {
            size = batch_.get();
            run();
        }
        recent_ns_.clear();
    }

    void run() {
        const Ticks before = clock_.now();
        action_(batch_.get());
        const Ticks time = clock_.now() - before;
        const double ns = std::max(clock_.to_ns(time), clock_.step_ns) / static_cast<double>(batch_.get());
        least_ns_ = std::min(least_ns_, ns);
        recent_ns_.push_back(ns);
        if (recent_ns_.size() > batches_kept) {
            recent_ns_.pop_front();
        }
        batch_.took(time);
    }

    [[nodiscard]] double least_ns() const { return least_ns_; }
    [[nodiscard]] double typical_ns() const { return quantile_of({recent_ns_.begin(), recent_ns_.end()}, 0.5); }

private:
    /// About as many as fit into the common time.
    static constexpr std::size_t batches_kept = 9;

    platform::Clock clock_;
    Action action_;
    BatchSize batch_;
    double least_ns_ = std::numeric_limits<double>::max();
    std::deque<double> recent_ns_;
};

BatchTiming timing_of(const platform::Clock& clock, Contended& subject) {
    return {clock, [&subject](std::uint64_t count) { subject.operate(0, count); }};
}

/// In turns, so that all meet the same clock speed and the same neighbour on the core.
void time_in_turns(const platform::Clock& clock, const StartLine& line, std::initializer_list<BatchTiming*> timings) {
    for (int round = 0; round < least_rounds || (round < most_rounds && clock.now() < line.start()); ++round) {
        std::ranges::for_each(timings, &BatchTiming::run);
    }
}

void make_system_calls(std::uint64_t count) {
    for (; count != 0; --count) {
        platform::idle_system_call();
    }
}

} // namespace

double uncontended_cost(std::span<const SoloCost> cpus) {
    // Copies can still share something hidden, such as a library's table of locks. No core is this much slower.
    constexpr double largest_slowdown = 4;
    double ops_per_ns = 0;
    for (const SoloCost& cpu : cpus) {
        ops_per_ns += 1 / cpu.typical_ns;
    }
    const double least_ns = std::ranges::min(cpus, {}, &SoloCost::least_ns).least_ns;
    return std::min(static_cast<double>(cpus.size()) / ops_per_ns, largest_slowdown * least_ns);
}

Tally time_baselines(const Bench& bench, const Job& job, MakeContended make, const ContendedSetup& work) {
    const platform::Clock& clock = bench.clock;
    const ContendedSetup without_hold{.lifetime = subject_lifetime};
    WatchedTeam team{.sleeps = Sleeps::never};
    std::vector<std::unique_ptr<Contended>> subjects;
    for (const CpuId cpu : job.cpus) {
        team.affinities.push_back({cpu});
        subjects.push_back(make({.hold_steps = work.hold_steps,
                                 .think_steps = work.think_steps,
                                 .reads_percent = work.reads_percent,
                                 .lifetime = subject_lifetime}));
    }
    const auto bare_subject = make(without_hold);
    ContendedCounter<AddCounter> atomic_add(without_hold);

    // Here the line marks the end: all go on until a little after the last has joined in.
    StartLine line(clock, job.cpus.size(), common_time);
    std::vector<SoloCost> costs(job.cpus.size());
    Tally tally{.solo_ops = 1};
    // The least and the median of batches withstand a disturbance, and the trial that follows reports any that lasts.
    run_from_start_line(bench, team, line, [&](const Member& member) {
        BatchTiming solo = timing_of(clock, *subjects[member.index()]);
        if (member.index() == 0) {
            BatchTiming bare = timing_of(clock, *bare_subject);
            BatchTiming atomic = timing_of(clock, atomic_add);
            BatchTiming system_call(clock, make_system_calls);
            time_in_turns(clock, line, {&solo, &bare, &atomic, &system_call});
            tally.bare_ns = bare.least_ns();
            tally.atomic_ns = atomic.least_ns();
            tally.syscall_ns = system_call.least_ns();
        } else {
            time_in_turns(clock, line, {&solo});
        }
        costs[member.index()] = {.least_ns = solo.least_ns(), .typical_ns = solo.typical_ns()};
    });
    tally.solo_ns = uncontended_cost(costs);
    return tally;
}

} // namespace threadlat
