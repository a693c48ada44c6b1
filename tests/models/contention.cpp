// A lock does as much as its threads ask of it, or as its hand-overs allow, whichever is less.
#include "core/harness/op_windows.h"
#include "core/harness/suite.h"
#include "tests/models/slices.h"

#include <algorithm>
#include <cmath>

namespace threadlat::models {
namespace {

constexpr double atomic_ns = 5;

struct Manner {
    double alone_ns = 2 * atomic_ns;
    double lines = 3;             ///< That move in a hand-over.
    double lines_of_a_waiter = 0; ///< More, for each thread that spins on the lock.
    bool sleeps = false;
    bool is_in_turn = false; ///< Then a hand-over waits for one thread, however long that takes to run.
    bool starves = false;    ///< Once it is saturated.
};

Manner manner_of(const Test& test) {
    static const std::map<std::string_view, Manner> manners{
        {"thread-local", {.alone_ns = 0.5, .lines = 0}},
        {"sharded-cas", {.alone_ns = atomic_ns, .lines = 0}},
        {"spin", {.lines = 1, .lines_of_a_waiter = 0.5}},
        {"spin-pause", {.lines = 1, .lines_of_a_waiter = 0.2}},
        {"spin-yield", {.lines = 2, .lines_of_a_waiter = 0.1}},
        {"spin-backoff", {.lines = 0.3, .starves = true}},
        {"mcs", {.lines = 2, .is_in_turn = true}},
        {"ticket-spin", {.lines = 1, .lines_of_a_waiter = 0.2, .is_in_turn = true}},
        {"ticket-yield", {.lines = 4, .lines_of_a_waiter = 0.2}},
        {"ticket-blocking", {.sleeps = true, .is_in_turn = true}},
        {"queued-fifo", {.sleeps = true, .is_in_turn = true}},
    };
    if (const auto own = manners.find(std::string_view(test.id).substr(test.id.find('.') + 1)); own != manners.end()) {
        return own->second;
    }
    return test.info().has(traits::lock) ? Manner{.lines = 4, .sleeps = true}
                                         : Manner{.alone_ns = atomic_ns, .lines = 1};
}

double hand_over_ns(const Job& job, const Manner& manner, const Moment& moment) {
    if (job.threads() == 1) {
        return 0;
    }
    if (manner.is_in_turn && (manner.sleeps || job.shares_cpus())) {
        return manner.sleeps ? moment.machine().wake_ns : ns_of(moment.machine().time_slice) / 4;
    }
    return moment.line_ns(job.cpus) *
           (manner.lines + (manner.lines_of_a_waiter * static_cast<double>(job.cpus.size())));
}

} // namespace

Outcome model_contention(const Job& job, const Budget& budget, Moment& moment) {
    constexpr double most_windows = 100; // Fewer than a real slice has, so that a run is quick.
    constexpr std::size_t waits = 400;
    constexpr double system_call_ns = 100;
    const Manner manner = manner_of(*job.test);
    const auto threads = static_cast<double>(job.threads());
    const auto running = static_cast<double>(job.cpus.size());
    const double hold_ns = ns_of(job.key.setting.duration(sweeps::hold));
    const double solo_ns = manner.alone_ns + hold_ns + ns_of(job.key.setting.duration(sweeps::think));
    const double moving_ns = hand_over_ns(job, manner, moment);
    const double asked_ns = (solo_ns + moving_ns) / running;
    const double allowed_ns = manner.lines > 0 ? manner.alone_ns + hold_ns + moving_ns : 0;
    const bool is_saturated = threads > 1 && allowed_ns > asked_ns;
    const double op_ns = threads * std::max(asked_ns, allowed_ns);

    const double span_ns = ns_of(budget.time);
    Series series;
    double sum_ns = 0;
    while (static_cast<double>(series.samples.size()) < std::min(most_windows, span_ns / ns_of(usual_window))) {
        series.add(moment.around(op_ns));
        sum_ns += series.samples.back();
    }
    const double ops = threads * span_ns * static_cast<double>(series.samples.size()) / sum_ns;
    const bool starves = manner.starves && is_saturated;
    for (std::size_t thread = 0; thread < job.threads(); ++thread) {
        const double part = thread % 2 == 0 ? 1.9 : 0.1;
        series.thread_ops.push_back(ops / threads * (starves ? part : 1));
    }
    const bool sleeps = manner.sleeps && is_saturated;
    const double cpu_ns = running * span_ns * (sleeps ? 0.7 : 1);
    const double switches = sleeps ? ops * (manner.is_in_turn ? 1 : 0.01) : 0;
    series.tally = {.sample_ops = ops,
                    .ops = ops,
                    .wall_ns = span_ns,
                    .thread_ns = threads * span_ns,
                    .switches = switches,
                    .sleeps = switches,
                    .switch_ops = ops,
                    .kernel_ns = sleeps ? 0.6 * cpu_ns : 0,
                    .cpu_ns = cpu_ns,
                    .cpu_ticks = cpu_ns / ns_of(moment.machine().os.ticks.tick),
                    .solo_ns = solo_ns,
                    .bare_ns = manner.alone_ns,
                    .atomic_ns = atomic_ns,
                    .syscall_ns = system_call_ns,
                    .solo_ops = 1,
                    .busy_ns = cpu_ns,
                    .busy_ops = ops};
    series.verdict = check_turns(job, ops);

    Outcome outcome{.series = {series}, .verdict = check_convoy_time(job, budget), .elapsed = budget.time};
    if (job.test->metrics.size() > 1) {
        Series& waited = outcome.series.emplace_back();
        while (waited.samples.size() < waits) {
            waited.add(moment.timed(system_call_ns + std::max(0.0, op_ns - solo_ns)));
        }
    }
    return outcome;
}

} // namespace threadlat::models
