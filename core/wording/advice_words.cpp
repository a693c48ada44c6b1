#include "core/wording/advice_words.h"

#include "core/analysis/maps/core_groups.h"
#include "core/text/words.h"

#include <fmt/format.h>

#include <algorithm>

namespace threadlat {
namespace {

/// "P cores", "P cores and E cores", or else "CPUs on distinct cores".
std::string kinds_among(const CpuList& cpus, const std::vector<CoreGroup>& groups) {
    std::vector<std::string> kinds;
    for (const CoreGroup& group : groups) {
        const bool is_used = std::ranges::find_first_of(cpus, group.cpus) != cpus.end();
        if (is_used && !group.kind.empty() && std::ranges::count(kinds, group.kind) == 0) {
            kinds.push_back(group.kind);
        }
    }
    return kinds.empty() ? "CPUs on distinct cores" : listed(kinds, kinds.size());
}

std::string place_among_tiers(const TieredMap& map, const CpuList& cpus) {
    for (const Tier& tier : map.tiers) {
        if (std::ranges::any_of(tier.groups,
                                [&cpus](const CpuList& group) { return std::ranges::includes(group, cpus); })) {
            if (tier.groups.size() > 1) {
                return " inside one " + tier.name;
            }
            const Tier* below = map.tiers.size() > 1 ? &tier - 1 : nullptr;
            return below != nullptr && !below->joins_siblings() ? fmt::format(" that span {}s", below->name) : "";
        }
    }
    return {};
}

} // namespace

std::string explain(const Advice& advice, const TieredMap& map, const RunHeader& header) {
    const Topology& topology = header.topology;
    const LatencyMap& latencies = map.latencies;
    const CpuGroups cores = cores_of(map, topology);
    const std::size_t count = advice.cpus.size();
    const bool distinct = count <= cores.size();
    if (count == 1) {
        return advice.is_of_fastest_kind ? "One CPU has no pair, so by this map any of the fastest kind will do."
                                         : "One CPU has no pair, so by this map any will do.";
    }
    const bool cores_known = !topology.cpus.empty() || cores.size() < latencies.size();
    std::string reason = fmt::format(
        "{} {}{}", count, distinct && cores_known ? kinds_among(advice.cpus, groups_of(map, header)) : "CPUs",
        place_among_tiers(map, advice.cpus));
    if (advice.worst_pair_ns) {
        const std::string_view among_kind = advice.is_of_fastest_kind ? " among those" : "";
        reason += fmt::format(", whose slowest pair takes {}: the lowest {}{}", format_time(*advice.worst_pair_ns),
                              advice.is_proven ? "there is" : "found",
                              advice.is_for_its_group ? " inside one group" : among_kind);
    }
    reason += ".";
    if (!distinct) {
        reason += fmt::format(" The map has only {}, so some are SMT siblings.", count_of(cores.size(), "core"));
    } else if (!cores_known) {
        reason += " The map shows no SMT siblings; if the CPU has them, give --topology to keep them apart.";
    }
    if (distinct &&
        cores != level_groups(topology, Level::core, latencies.cpus())) { // The reader can overrule a guess.
        const CpuList& siblings = *std::ranges::max_element(cores, {}, &CpuList::size);
        reason +=
            fmt::format(" Pairs such as {} take {}, but look like two threads of one core.", format_cpus(siblings),
                        format_time(median_between(latencies, siblings, siblings).value_or(0)));
    }
    if (topology.cpus.size() > latencies.size()) {
        reason +=
            fmt::format(" The choice was among the {} mapped CPUs, of {}.", latencies.size(), topology.cpus.size());
    }
    if (advice.missing_pairs != 0) {
        reason += fmt::format(" The map has no value for {} among them.", count_of(advice.missing_pairs, "pair"));
    }
    if (advice.has_isolated_cpus) {
        reason += " Linux does not spread threads over isolated CPUs, so pin each thread to one of them: under "
                  "taskset alone they would all stay on one.";
    }
    return reason;
}

} // namespace threadlat
