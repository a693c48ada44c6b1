#include "core/analysis/maps/tiers.h"

#include "core/analysis/maps/nesting.h"
#include "core/stats/intervals.h"

#include <algorithm>
#include <set>

namespace threadlat {
namespace {

/// In a cloud guest siblings can be as slow as distinct cores are elsewhere. But Linux numbers them half the machine
/// apart, and they are still far nearer than any other pair.
bool looks_like_smt(const Tier& tier, const Tier& next) {
    constexpr double least_step = 2;
    constexpr std::size_t fewest_pairs = 4; // Fewer are often numbered so by chance.
    const auto is_half_the_machine_apart = [&tier](const CpuList& group) {
        return tier.groups.size() >= fewest_pairs && group.size() == 2 && group[1] - group[0] == tier.groups.size();
    };
    const bool only_pairs = std::ranges::all_of(tier.groups, [](const CpuList& group) { return group.size() <= 2; });
    return (only_pairs && tier.median_ns < slowest_siblings_ns) ||
           (std::ranges::all_of(tier.groups, is_half_the_machine_apart) &&
            next.median_ns >= least_step * tier.median_ns);
}

} // namespace

std::vector<Tier> tiers_of(const LatencyMap& map, const std::vector<CpuGroups>& levels) {
    std::vector<Tier> tiers;
    tiers.reserve(levels.size());
    for (const CpuGroups& groups : levels) {
        tiers.push_back({.groups = groups});
    }
    const TierLookup tier_of(map, tiers);
    std::vector<std::vector<double>> values(tiers.size());
    for (std::size_t i = 0; i < map.size(); ++i) {
        for (std::size_t j = i + 1; j < map.size(); ++j) {
            if (const auto ns = map.at(i, j)) {
                values[tier_of(i, j)].push_back(*ns);
            }
        }
    }
    for (std::size_t tier = tiers.size(); tier-- > 0;) {
        if (values[tier].empty()) {
            tiers.erase(tiers.begin() + static_cast<std::ptrdiff_t>(tier));
        } else {
            tiers[tier].median_ns = median(std::move(values[tier]));
        }
    }
    return tiers;
}

std::vector<Tier> find_tiers(const LatencyMap& map) { return tiers_of(map, find_nesting(map).levels); }

CpuGroups real_groups(const Tier& tier) {
    CpuGroups groups = tier.groups;
    std::erase_if(groups, [](const CpuList& group) { return group.size() == 1; });
    return groups;
}

CpuGroups level_groups(const Topology& topology, Level level, const CpuList& cpus) {
    const Topology present = restricted_to(topology, cpus);
    CpuGroups groups;
    std::set<CpuId> loose(cpus.begin(), cpus.end());
    const auto take = [&](const CpuGroups& candidates) {
        for (const CpuList& group : candidates) {
            if (loose.contains(group.front())) {
                groups.push_back(group);
                std::ranges::for_each(group, [&loose](CpuId cpu) { loose.erase(cpu); });
            }
        }
    };
    take(present.groups(level));
    if (level == Level::l3 && !groups.empty()) {
        take(present.groups(Level::l2));
    }
    for (const CpuId cpu : loose) {
        groups.push_back({cpu});
    }
    std::ranges::sort(groups);
    return groups;
}

void name_tiers(std::vector<Tier>& tiers, const Topology& topology) {
    if (tiers.empty()) {
        return;
    }
    const CpuList cpus = tiers.back().groups.front();
    int clusters = 0;
    for (Tier& tier : tiers) {
        // Of levels with the same groups, the name that people know best.
        for (const Level level : {Level::core, Level::package, Level::l3, Level::l2, Level::die, Level::numa}) {
            if (!tier.level && tier.groups.size() > 1 && tier.groups == level_groups(topology, level, cpus)) {
                tier.kind = TierKind::of_topology;
                tier.level = level;
                tier.name = group_noun(topology, level);
            }
        }
        if (tier.groups.size() == 1) {
            tier.kind = TierKind::machine;
            tier.name = "machine";
        } else if (!tier.level && &tier == tiers.data() && tiers.size() > 1 && looks_like_smt(tier, tiers[1])) {
            tier.kind = TierKind::smt_pair;
            tier.name = "SMT pair";
        } else if (!tier.level) {
            const bool is_of_singles = &tier != tiers.data() && gathers_only_singles(tier.groups, (&tier - 1)->groups);
            clusters = is_of_singles ? 1 : clusters + 1;
            tier.name = clusters == 1 ? "cluster" : "domain";
            tier.name.insert(0, clusters > 2 ? "wider " : "");
        }
    }
}

TierLookup::TierLookup(const LatencyMap& map, const std::vector<Tier>& tiers) {
    for (const Tier& tier : tiers) {
        auto& group_of = groups_.emplace_back(map.size());
        for (std::size_t group = 0; group < tier.groups.size(); ++group) {
            for (const CpuId cpu : tier.groups[group]) {
                group_of[map.position_of(cpu).value()] = group;
            }
        }
    }
}

} // namespace threadlat
