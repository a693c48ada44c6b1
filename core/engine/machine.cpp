#include "core/engine/machine.h"

#include "core/model/results.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/environment.h"
#include "platform/measuring_mark.h"
#include "platform/names.h"
#include "platform/priority.h"
#include "platform/scheduler.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace threadlat {
namespace {

/// Those inherited. Where nothing but isolation has narrowed them, a request may take the isolated ones too.
CpuList reachable_cpus(const Request& request, const Machine& machine) {
    CpuList with_isolated;
    std::ranges::set_union(machine.inherited, isolated_cpus(machine.facts), std::back_inserter(with_isolated));
    return request.recipe.takes_isolated_cpus && std::ranges::includes(with_isolated, machine.online)
               ? with_isolated
               : machine.inherited;
}

} // namespace

Notice flat_topology_warning() {
    return {.code = warnings::flat_topology,
            .text = "hwloc cannot read this machine's layout, so each CPU is taken for a core of its own. The pairs "
                    "called near and far may be any two CPUs. A map still shows the real groups."};
}

std::vector<Notice> warn_of_other_runs() {
    if (!platform::is_anyone_measuring()) {
        return {};
    }
    return {{.code = warnings::other_run,
             .text = "Another threadlat is measuring on this machine, and the two runs disturb each other. Let one end "
                     "first."}};
}

Machine inspect_machine(Visits visits) {
    if (const auto variable = topology_override()) {
        throw std::runtime_error(
            fmt::format("{0} is set, so hwloc describes a topology that is not this machine's, and "
                        "nothing measured could be placed on it. Unset {0}",
                        *variable));
    }
    Machine machine{.inherited = platform::inherited_cpus(),
                    .online = platform::online_cpus(),
                    .last_present = platform::present_cpus().back(),
                    .facts = platform::describe_system()};
    Discovery found = discover_topology(visits);
    machine.topology = std::move(found.topology);
    if (found.is_flat) {
        machine.warnings.push_back(flat_topology_warning());
    } else {
        const bool has_siblings = machine.topology.groups(Level::core).size() < machine.topology.cpus.size();
        machine.facts["smt"] = has_siblings ? "on" : "off";
    }
    std::ranges::move(warn_of_other_runs(), std::back_inserter(machine.warnings));
    machine.overheads = measure_overheads(machine.inherited);
    for (auto& fact : machine.facts) {
        fact.second = printable(fact.second);
    }
    machine.facts["threadlat"] = THREADLAT_VERSION;
    machine.facts["build"] = THREADLAT_BUILD;
    return machine;
}

void describe_process(RunHeader& header, const Request& request) {
    for (const auto& [key, value] : platform::describe_scheduling()) {
        header.machine[key] = value;
    }
    header.machine["affinity"] = format_cpus(platform::inherited_cpus());
    header.machine["threadlat"] = THREADLAT_VERSION;
    header.machine["compiler"] = THREADLAT_COMPILER;
    header.machine["standard_library"] = platform::names::standard_library();
    for (const Test* test : request.tests) {
        header.tests[test->id] = test->info();
    }
}

CpuList choose_cpus(const Request& request, const Machine& machine, std::vector<Notice>& warnings) {
    const CpuList& usable = machine.topology.cpus;
    CpuList chosen;
    if (request.cpus.empty()) {
        CpuList left_out;
        std::ranges::set_intersection(usable, reachable_cpus(request, machine), std::back_inserter(chosen));
        std::ranges::set_difference(machine.online, chosen, std::back_inserter(left_out));
        if (!left_out.empty()) {
            warnings.push_back(
                {.code = warnings::cpus_left_out,
                 .text =
                     fmt::format("Online CPUs are left out ({}): they are isolated, or outside this process's "
                                 "affinity or cpuset. {}",
                                 format_cpus(left_out),
                                 chosen == usable ? "Only a wider cpuset can reach them." : "The cpuset allows more."),
                 .remedy = chosen == usable ? Remedy{} : by_option(options::cpus, format_cpus(usable))});
        }
        return chosen;
    }
    std::set<CpuId> wanted;
    for (const CpuRange& range : request.cpus) {
        const auto within = [&range](CpuId cpu) { return range.holds(cpu); };
        // A range may pass over gaps, but not run past the machine's last CPU.
        const bool beyond = range.last > std::max({usable.back(), machine.online.back(), machine.last_present});
        if (beyond || std::ranges::none_of(usable, within)) {
            throw OptionError(
                "cpus",
                fmt::format("CPU {} is offline, absent or outside this process's cpuset; the usable CPUs are {}",
                            beyond ? range.last : range.first, format_cpus(usable)));
        }
        for (CpuId cpu = range.first; cpu <= range.last; cpu += range.stride) {
            wanted.insert(cpu);
        }
    }
    CpuList skipped;
    std::ranges::set_intersection(wanted, usable, std::back_inserter(chosen));
    std::ranges::set_difference(wanted, usable, std::back_inserter(skipped));
    if (!skipped.empty()) {
        warnings.push_back(
            {.code = warnings::cpus_unusable,
             .text = fmt::format("CPUs that are offline or outside this process's cpuset are skipped: {}.",
                                 format_cpus(skipped))});
    }
    return chosen;
}

} // namespace threadlat
