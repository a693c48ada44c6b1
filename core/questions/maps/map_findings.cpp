#include "core/questions/maps/map_findings.h"

#include "core/analysis/maps/nesting.h"
#include "core/model/finding_codes.h"
#include "core/questions/maps/uneven_cores.h"
#include "core/stats/intervals.h"
#include "core/text/quantities.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

/// One group, and CPUs that belong to none.
Finding lone_group(const TieredMap& map, const Tier& tier, const CpuList& group) {
    CpuList others;
    std::ranges::set_difference(map.latencies.cpus(), group, std::back_inserter(others));
    Finding finding{.code = findings::tier_crossing};
    finding.add(tier.level ? "CPUs {cpus} match the one {tier}" : "CPUs {cpus} are a group",
                {{"cpus", as::Cpus{group}}, {"tier", as::Name(tier.name)}});
    finding.add(": {inside_ns} among themselves", {{"inside_ns", as::Time{tier.median_ns}}});
    if (const auto across = median_between(map.latencies, group, others)) {
        finding.add(", against {across_ns} to reach the others", {{"across_ns", as::Time{across}}});
    }
    if (const auto among_others = median_between(map.latencies, others, others)) {
        finding.add(", and {others_ns} among those", {{"others_ns", as::Time{among_others}}});
    }
    finding.add(".");
    return finding;
}

/// Small cores' clusters may be no faster inside than the rest of the chip is, so they are set against each other.
Finding small_clusters(const TieredMap& map, const Tier& tier, const CpuGroups& clusters) {
    Finding finding{.code = findings::tier_crossing};
    finding.add("CPUs {clusters} are clusters: {inside_ns} inside one",
                {{"clusters", as::Groups{clusters}}, {"inside_ns", as::Time{tier.median_ns}}});
    const auto across = median_between(map.latencies, clusters.front(), clusters.back());
    finding.add(across ? ", against {across_ns} between them." : ".", {{"across_ns", as::Time{across}}});
    return finding;
}

/// From inside one group of this tier to another.
Finding crossing(const TieredMap& map, std::size_t tier) {
    const Tier& inner = map.tiers[tier];
    const Tier& outer = map.tiers[tier + 1];
    if (tier > 0 && gathers_only_singles(inner.groups, map.tiers[tier - 1].groups)) {
        if (const CpuGroups clusters = new_groups(inner.groups, map.tiers[tier - 1].groups); clusters.size() > 1) {
            return small_clusters(map, inner, clusters);
        }
    }
    const CpuGroups groups = real_groups(inner);
    // A tier of small cores' clusters holds none of the pairs that cross between these groups.
    const bool outer_is_apart = gathers_only_singles(outer.groups, inner.groups) && groups.size() > 1;
    const double across_ns =
        outer_is_apart ? median_between(map.latencies, groups.front(), groups.back()).value_or(outer.median_ns)
                       : outer.median_ns;
    if (groups.size() == 1 && !inner.joins_siblings()) {
        return lone_group(map, inner, groups.front());
    }
    Finding finding{.code = findings::tier_crossing};
    finding.add(inner.joins_siblings()
                    ? "Reaching another core costs {ratio} times as much as reaching an SMT sibling"
                    : "Crossing between the {groups} {tier}s costs {ratio} times as much as staying inside one",
                {{"groups", as::Count(groups.size())},
                 {"tier", as::Name(inner.name)},
                 {"ratio", as::Ratio{across_ns / inner.median_ns}}});
    finding.add(": {across_ns} against {inside_ns}.",
                {{"across_ns", as::Time{across_ns}}, {"inside_ns", as::Time{inner.median_ns}}});
    if (inner.kind == TierKind::smt_pair) {
        finding.add(" Pairs such as {pair} are probably SMT siblings.", {{"pair", as::Cpus{groups.front()}}});
    }
    return finding;
}

Finding no_groups(const TieredMap& map) {
    const std::vector<double> values = map.latencies.values();
    Finding finding{.code = findings::one_tier, .data = {{"median_ns", as::Time{map.tiers[0].median_ns}}}};
    if (values.size() > 1) {
        finding.add("The {cpus} form no groups. ", {{"cpus", as::Count(map.latencies.size(), "CPU")}});
    }
    finding.add(map.test == "c2c.wake" ? "Waking the other CPU" : "Moving a cache line");
    finding.add(values.size() == 1
                    ? " takes {median_ns} between the one pair measured."
                    : " typically takes {median_ns}, and from {p10_ns} to {p90_ns} for four pairs in five.",
                {{"p10_ns", as::Time{quantile_of(values, 0.1)}}, {"p90_ns", as::Time{quantile_of(values, 0.9)}}});
    return finding;
}

void add_tier_costs(std::vector<Finding>& findings, const TieredMap& map) {
    if (map.tiers.size() == 1) {
        findings.push_back(no_groups(map));
    }
    for (std::size_t i = map.tiers.size(); i-- > 1;) {
        findings.push_back(crossing(map, i - 1));
    }
}

void add_disagreements(std::vector<Finding>& findings, const TieredMap& map, const Topology& topology) {
    if (topology.cpus.empty() || map.tiers.empty()) {
        return;
    }
    for (const Tier& tier : map.tiers) {
        if (!tier.level && tier.groups.size() > 1) {
            const CpuList& largest = *std::ranges::max_element(tier.groups, {}, &CpuList::size);
            findings.push_back(
                {.code = findings::hidden_structure,
                 .pattern =
                     "The latencies show {groups} that the topology does not have, such as CPUs {cpus} at {median_ns}. "
                     "A virtual machine may hide its layout, or the chip has a level that it does not report.",
                 .data = {{"groups", as::Count(real_groups(tier).size(), "group")},
                          {"cpus", as::Cpus{largest}},
                          {"median_ns", as::Time{tier.median_ns}}}});
        }
    }
    std::vector<CpuGroups> reported;
    for (const Level level : {Level::package, Level::l3, Level::core}) {
        const CpuGroups groups = level_groups(topology, level, map.latencies.cpus());
        // A sample has so few siblings that they make no tier.
        const auto singles = static_cast<std::size_t>(std::ranges::count(groups, 1U, &CpuList::size));
        const bool is_sampled_out = map.latencies.size() < topology.cpus.size() && 2 * singles > groups.size();
        if (groups.size() > 1 && singles < groups.size() && !is_sampled_out &&
            std::ranges::count(map.tiers, groups, &Tier::groups) == 0 && std::ranges::count(reported, groups) == 0) {
            reported.push_back(groups);
            findings.push_back(
                {.code = findings::unseen_structure,
                 .pattern = "The topology has {groups} {level}s, but the latencies do not fall into those groups.",
                 .data = {{"groups", as::Count(groups.size())}, {"level", as::Name(group_noun(topology, level))}}});
        }
    }
}

} // namespace

std::vector<Finding> map_findings(const TieredMap& map, const Topology& topology) {
    std::vector<Finding> findings;
    add_tier_costs(findings, map);
    add_disagreements(findings, map, topology);
    std::ranges::move(uneven_core_findings(map), std::back_inserter(findings));
    return findings;
}

} // namespace threadlat
