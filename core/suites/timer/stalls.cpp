#include "core/suites/timer/stalls.h"

#include "core/harness/team.h"
#include "core/primitives/padded.h"
#include "core/suites/timer/program_census.h"
#include "core/suites/timer/stall_watch.h"
#include "core/text/unicode.h"
#include "platform/interference.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using platform::Interference;

/// For one slice on all CPUs together, which bounds the memory.
constexpr std::size_t most_stalls_in_a_slice = 65'536;
constexpr std::size_t least_room_for_a_cpu = 512;

/// The OS counts taken time in coarse steps, and one slice has few stalls. So each CPU's evidence lasts through the
/// run.
class EvidenceLedger {
public:
    explicit EvidenceLedger(const Bench& /*bench*/) {}

    /// With what the CPU has lost in this slice added.
    CpuEvidence& of_cpu(CpuId cpu, const Interference& before, const Interference& after) {
        // Steal time can be a step behind, but a CPU that has never had any, as on bare metal, has none to come.
        const Nanoseconds steal_to_come = after.stolen > 0ns ? Nanoseconds(platform::stolen_time_step) : 0ns;
        const CpuEvidence at_first{
            .taken = {{.cause = StallCause::host, .unexplained = steal_to_come},
                      {.cause = StallCause::interrupt, .culprit = std::string(windows_drivers)}}};
        CpuEvidence& evidence = by_cpu_.try_emplace(cpu, at_first).first->second;
        evidence.taken[0].unexplained += after.stolen - before.stolen;
        evidence.taken[1].unexplained += after.in_interrupts - before.in_interrupts;
        return evidence;
    }

private:
    std::map<CpuId, CpuEvidence> by_cpu_;
};

std::map<std::string, double> interrupts_between(const Interference& before, const Interference& after) {
    std::map<std::string, double> sources;
    for (const auto& [source, count] : after.interrupts) {
        const std::uint64_t earlier = before.interrupts.contains(source) ? before.interrupts.at(source) : 0;
        if (count > earlier) {
            sources[printable(source)] = static_cast<double>(count - earlier);
        }
    }
    return sources;
}

/// Its stalls have their causes, and are not counted yet.
StallLog log_of(const Job& job, const StallWatch& watch, const Interference& before, const Interference& after,
                EvidenceLedger& ledger) {
    const CpuId cpu = job.key.cpu_a.value();
    CpuEvidence& evidence = ledger.of_cpu(cpu, before, after);
    evidence.interrupts = interrupts_between(before, after);
    evidence.explained_interrupts = static_cast<double>(watch.short_gaps());
    StallLog log{.key = job.key, .totals = watch.totals(), .stalls = with_causes(watch.seen(), cpu, evidence)};
    log.key.metric = metrics::length;
    log.totals.interrupts = evidence.interrupts;
    return log;
}

Outcome outcome_of(StallLog log) {
    Series lengths{.tally = {.watched_ns = static_cast<double>(log.totals.watched.count())}};
    for (Stall& stall : log.stalls) {
        if (log.key.is_under_load() && stall.cause == StallCause::preempted && stall.culprit.empty()) {
            stall.culprit = Word(own_load);
        }
        log.totals.count(stall);
        lengths.add(static_cast<double>(stall.length.count()));
    }
    return {.series = {std::move(lengths)}, .elapsed = log.totals.until - log.totals.from, .stall_logs = {log}};
}

void check_threshold(const Bench& bench) {
    constexpr double least_readings = 3;
    const double least_ns = least_readings * std::max(bench.clock.read_ns, bench.clock.step_ns);
    if (static_cast<double>(bench.stall_threshold.count()) < least_ns) {
        throw Unmeasurable({.status = Status::skipped,
                            .reason = reasons::low_threshold,
                            .note = fmt::format("With a threshold under {}, reading this clock would pass for a stall.",
                                                format_time(least_ns)),
                            .remedy = by_option(options::threshold)});
    }
}

std::vector<Outcome> measure(Bench& bench, std::span<const Job> jobs, const Budget& budget) {
    check_threshold(bench);
    const std::size_t room = std::max(most_stalls_in_a_slice / (jobs.size() + 1), least_room_for_a_cpu);
    Affinities affinities;
    std::vector<Padded<StallWatch>> watches;
    watches.reserve(jobs.size());
    for (const Job& job : jobs) {
        affinities.push_back({job.key.cpu_a.value()});
        watches.push_back({StallWatch(bench, room)});
    }
    auto& census = bench.kept<ProgramCensus>();
    census.take(); // What ran before the watch is no evidence.
    std::map<CpuId, Interference> before = platform::read_interference();
    // A thread that ends unmaps its stack and wakes its creator, which would stall those that still watch.
    std::atomic<std::size_t> watching = jobs.size();
    const auto watch = [&](std::size_t index) {
        watches[index].value.watch(budget.time);
        --watching;
        idle_until(Idling::spin, [&watching] { return watching == 0; });
    };
    run_team(affinities, watch, {.is_realtime = jobs.front().key.is_realtime()});
    std::map<CpuId, Interference> after = platform::read_interference();

    const std::vector<ProgramRun> programs = census.take();

    std::vector<StallLog> logs;
    Nanoseconds preempted{};
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        const CpuId cpu = affinities[index].front();
        logs.push_back(
            log_of(jobs[index], watches[index].value, before[cpu], after[cpu], bench.kept<EvidenceLedger>()));
        preempted += time_preempted(logs.back().stalls);
    }
    std::vector<Outcome> outcomes;
    for (StallLog& log : logs) {
        name_programs(log.stalls, programs, preempted);
        outcomes.push_back(outcome_of(std::move(log)));
    }
    return outcomes;
}

/// Watching every CPU would push all other work onto watched ones. So the two halves of the cores take turns, unless
/// the user named the CPUs.
CpuGroups shifts_of(const Planning& planning) {
    const CpuGroups& cores = planning.cpus().cores();
    CpuGroups shifts(planning.choices().names_cpus || cores.size() == 1 ? 1 : 2);
    for (std::size_t core = 0; core < cores.size(); ++core) {
        std::ranges::copy(cores[core], std::back_inserter(shifts[core * shifts.size() / cores.size()]));
    }
    return shifts;
}

void add_jobs(const Job& job, Planning& planning) {
    const CpuGroups shifts = shifts_of(planning);
    for (std::uint8_t shift = 0; const CpuList& cpus : shifts) {
        for (const CpuId cpu : cpus) {
            Job on_cpu = job;
            on_cpu.key.cpu_a = cpu;
            on_cpu.block = shift;
            on_cpu.at_once = static_cast<std::uint32_t>(cpus.size());
            on_cpu.shift = shift;
            on_cpu.shifts = static_cast<std::uint8_t>(shifts.size());
            planning.add(std::move(on_cpu));
        }
        ++shift;
    }
}

/// The rests are blind, so slices are long. But while real-time threads spin on every CPU, nothing else runs at all.
Timing timing(const Job& job, const RunSize& size) {
    constexpr Nanoseconds quick_time = 2s;
    constexpr Nanoseconds usual_time_between_stalls = 1ms;
    const Nanoseconds slice = job.key.is_realtime() ? 50ms : 500ms;
    return {.preset = {.time = size.scale * quick_time},
            .sample = usual_time_between_stalls,
            .shortest_slice = slice,
            .longest_slice = 2 * slice,
            .counts_samples = false,
            .each_job = {.thread_starts = 1, .records = 2},
            .each_slice = {.fixed = warm_up_time}};
}

} // namespace

Test stall_test() {
    return {.id = std::string(stalls_test),
            .name = "stalls",
            .action = "a stall",
            .primitive = "clock reads",
            .description = "Every stall of a spinning thread, with its time, its likely cause and its culprit.",
            .metrics = {metrics::length},
            .add_jobs = add_jobs,
            .timing = timing,
            .measure = measure,
            .methods = {.on_linux = 2, .on_windows = 2},
            .ignored_options = {sweeps::period.option}};
}

} // namespace threadlat
