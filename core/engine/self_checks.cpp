#include "core/engine/self_checks.h"

#include "platform/names.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace threadlat {

std::vector<Notice> check_environment(const Facts& machine) {
    const auto fact = [&machine](const char* key) { return machine.contains(key) ? machine.at(key) : ""; };
    std::vector<Notice> warnings;
    const auto warn_if = [&warnings](bool holds, NoticeCode::Known code, std::string text) {
        if (holds) {
            warnings.push_back({.code = code, .text = std::move(text)});
        }
    };
    warn_if(
        !fact("wine").empty(), warnings::wine,
        "This is Wine. It shows that the code works, not what Windows costs: do not publish these as Windows figures.");
    warn_if(!fact("emulated_on").empty(), warnings::emulated,
            fmt::format("This x86-64 program is emulated on {}. Its figures include the emulation, so every row is "
                        "in doubt: do not publish them as this CPU's.",
                        fact("emulated_on")));
    warn_if(!fact("hypervisor").empty(), warnings::virtual_machine,
            "This is a virtual machine: its topology may be fiction, and waking a CPU goes through the host. Measure "
            "on bare metal to describe the CPU.");
    warn_if(!fact("build").empty() && fact("build") != "release", warnings::debug_build,
            fmt::format("This is a {} build, whose timings are too slow. Use a release build.", fact("build")));
    // Under these two drivers `powersave` is the stock governor, and follows the load. Elsewhere it keeps the lowest
    // clock.
    const bool follows_the_load =
        fact("frequency_driver") == "intel_pstate" || fact("frequency_driver") == "amd-pstate-epp";
    warn_if(fact("governor") == "powersave" && !follows_the_load, warnings::power_saving,
            "The powersave governor holds the cores at their lowest clock. To lift that: cpupower frequency-set -g "
            "performance");
    warn_if(fact("energy_preference") == "power", warnings::power_saving,
            "The energy preference is `power`, which holds the clock down. Choose the balanced power profile.");
    warn_if(fact("power_plan") == "Power saver" || fact("power_mode") == "Best power efficiency",
            warnings::power_saving,
            "Windows is set to save power, which holds the clock down. Choose the Balanced plan and power mode.");
    warn_if(fact("power_source") == "battery", warnings::on_battery,
            "The machine runs on its battery, which limits its clocks. Plug it in.");
    return warnings;
}

std::vector<Notice> check_scheduling(const Facts& process) {
    constexpr double usual_slack_ns = 50'000;
    std::vector<Notice> found;
    if (const std::string policy = fact_in(process, "scheduling_policy"); policy == "idle" || policy == "batch") {
        found.push_back(
            {.code = warnings::low_priority,
             .text = fmt::format("The run inherited the scheduling policy `{}`, so a thread that wakes does "
                                 "not preempt a busy one. For an ordinary policy, start it with: chrt --other 0",
                                 policy)});
    }
    const std::string slack = fact_in(process, "timer_slack");
    if (const auto slack_ns = to_number(slack.substr(0, slack.find(' '))); slack_ns > usual_slack_ns) {
        found.push_back({.code = warnings::timer_slack,
                         .text = fmt::format("The run inherited a timer slack of {}, so a sleep may end that much "
                                             "late. For the usual one: echo 50000 > /proc/$$/timerslack_ns",
                                             format_round_time(slack_ns.value_or(0)))});
    }
    return found;
}

CpuList with_siblings(const CpuList& cpus, const Topology& topology) {
    std::set<CpuId> all(cpus.begin(), cpus.end());
    for (const CpuList& core : topology.groups(Level::core)) {
        if (std::ranges::any_of(core, [&all](CpuId cpu) { return all.contains(cpu); })) {
            all.insert(core.begin(), core.end());
        }
    }
    return {all.begin(), all.end()};
}

std::vector<Notice> check_load(const platform::SystemLoad& before, const platform::SystemLoad& after,
                               std::size_t cpus) {
    using Seconds = std::chrono::duration<double>;
    const Seconds wall = after.wall - before.wall;
    const Seconds capacity = wall * static_cast<double>(cpus);
    const Seconds stolen = after.stolen - before.stolen;
    const Seconds rounding{0.02 * static_cast<double>(cpus + 1)}; // The OS counts these in ticks.
    std::vector<Notice> warnings;
    if (before.idle && after.idle && after.counted != before.counted) { // Counters that stand still are no evidence.
        const Seconds others = capacity - (*after.idle - *before.idle) - stolen - (after.own - before.own);
        if (others > rounding + std::max<Seconds>(0.25 * wall, 0.02 * capacity)) {
            warnings.push_back({.code = warnings::other_load,
                                .text = fmt::format("Other programs kept {:.1f} of the measured CPUs or their SMT "
                                                    "siblings busy, which slows the rest. Close "
                                                    "them, or choose idle CPUs.",
                                                    others / wall),
                                .remedy = by_option(options::cpus)});
        }
    }
    if (stolen > rounding + 0.03 * capacity) {
        warnings.push_back({.code = warnings::steal_time,
                            .text = fmt::format(
                                "The host took {:.0f}% of the CPUs' time away from this virtual machine. Use dedicated "
                                "CPUs, or measure when the host is quiet.",
                                100 * (stolen / capacity))});
    }
    if (after.throttled_periods > before.throttled_periods) {
        warnings.push_back(
            {.code = warnings::cpu_quota,
             .text = fmt::format("A CPU quota stopped the run {}. Lift the limit, or use a cpuset in its place.",
                                 count_of(after.throttled_periods - before.throttled_periods, "time"))});
    }
    return warnings;
}

ClockChoice choose_clock(const CpuList& cpus, bool counter_trusted,
                         const std::function<platform::Ticks()>& read_counter) {
    std::string problem = counter_trusted ? "" : "The cycle counter is not invariant, or the OS does not trust it";
    for (std::size_t i = 1; problem.empty() && i < cpus.size(); ++i) {
        // A CPU that cannot be used is reported by the tests that need it.
        if (const auto bounds = platform::bound_offset(cpus[0], cpus[i], read_counter);
            bounds && !bounds->allows_zero()) {
            problem = fmt::format("The cycle counters of CPUs {} and {} disagree, which a BIOS update may mend",
                                  cpus[0], cpus[i]);
        }
    }
    ClockChoice choice{.clock = platform::calibrate_clock(problem.empty())};
    choice.warnings = check_clock_step(choice.clock);
    if (!problem.empty()) {
        choice.warnings.push_back({.code = counter_trusted ? warnings::skewed_counters : warnings::os_clock,
                                   .text = fmt::format("{}. Times come from {} instead, which is slower to read.",
                                                       problem, platform::names::os_clock)});
    }
    return choice;
}

std::vector<Notice> check_clock_step(const platform::Clock& clock) {
    constexpr double coarse_ns = 20;
    if (clock.step_ns <= coarse_ns) {
        return {};
    }
    return {{.code = warnings::coarse_clock,
             .text = fmt::format(
                 "The clock moves in steps of {}. Bursts are lengthened to suit, and single events under {} "
                 "are in doubt: for those, rely on the rows whose samples are averages.",
                 format_time(clock.step_ns), format_time(2 * clock.step_ns))}};
}

Verdict throttled_verdict() {
    return {.status = Status::suspect,
            .reason = reasons::cpu_quota,
            .note = "A CPU quota stopped the measuring threads. Lift it (cpu.max, or docker's --cpus), or use a cpuset "
                    "in its place."};
}

} // namespace threadlat
