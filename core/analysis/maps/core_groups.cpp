#include "core/analysis/maps/core_groups.h"

#include "core/analysis/maps/nesting.h"
#include "core/stats/intervals.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

/// The position that is as near to this one as an SMT sibling would be, and far nearer than any other.
std::optional<std::size_t> lone_sibling(const LatencyMap& map, std::size_t position) {
    constexpr double least_step = 1.5;
    std::vector<std::pair<double, std::size_t>> cells;
    for (std::size_t other = 0; other < map.size(); ++other) {
        if (const auto ns = map.at(position, other)) {
            cells.emplace_back(*ns, other);
        }
    }
    if (cells.size() < 2) {
        return std::nullopt;
    }
    std::ranges::partial_sort(cells, cells.begin() + 2);
    const bool stands_out = cells[0].first < slowest_siblings_ns && cells[1].first >= least_step * cells[0].first;
    return stands_out ? std::optional(cells[0].second) : std::nullopt;
}

CpuList common_to(const CpuList& a, const CpuList& b) {
    CpuList both;
    std::ranges::set_intersection(a, b, std::back_inserter(both));
    return both;
}

/// From the slowest.
struct Kinds {
    CpuGroups cpus;
    std::vector<std::string> names;
};

/// A group for each kind in each set. `noun` names the sets, and is empty if the kinds alone tell them apart.
std::vector<CoreGroup> split_by_kinds(const CpuGroups& sets, const std::string& noun, const Kinds& kinds) {
    std::vector<CoreGroup> groups;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        for (std::size_t kind = 0; kind < kinds.cpus.size(); ++kind) {
            CoreGroup group{.noun = noun,
                            .kind = kinds.cpus.size() > 1 ? kinds.names[kind] : "",
                            .speed = kind,
                            .cpus = common_to(sets[set], kinds.cpus[kind])};
            if (noun.empty()) {
                group.name = group.kind.empty() ? "all cores" : group.kind;
            } else {
                group.name = fmt::format("{} {}{}", noun, set, group.cpus == sets[set] ? "" : ", " + group.kind);
            }
            if (!group.cpus.empty()) {
                groups.push_back(std::move(group));
            }
        }
    }
    std::ranges::sort(groups, {}, &CoreGroup::cpus);
    return groups;
}

void add_caches(std::vector<CoreGroup>& groups, const Topology& topology) {
    const Layout layout(topology);
    for (CoreGroup& group : groups) {
        const int l3 = layout.group_of(group.cpus.front(), Level::l3);
        if (l3 < 0 && !topology.groups(Level::l3).empty()) {
            group.is_outside_l3 = true;
            group.name = group.kind = "cores outside the L3";
            group.noun.clear();
        } else if (const auto place = static_cast<std::size_t>(l3);
                   place < topology.l3_bytes.size() && topology.l3_bytes[place] != 0) {
            group.l3_bytes = topology.l3_bytes[place];
        }
    }
}

std::optional<double> median_inside(const CpuList& cpus, const LatencyMap& map, const CpuGroups& cores) {
    std::vector<std::pair<std::size_t, const CpuList*>> members; // Each one's position, and its core.
    for (const CpuList& core : cores) {
        for (const CpuId cpu : common_to(core, cpus)) {
            members.emplace_back(map.position_of(cpu).value(), &core);
        }
    }
    std::vector<double> values;
    for (const auto& [i, one] : members) {
        for (const auto& [j, other] : members) {
            if (const auto ns = map.at(i, j); ns && one < other) {
                values.push_back(*ns);
            }
        }
    }
    return values.empty() ? std::nullopt : std::optional(median(std::move(values)));
}

/// A hybrid chip's small cores have no siblings, and are slower among themselves.
Kinds kinds_in(const LatencyMap& map, const CpuGroups& cores) {
    Kinds kinds{.cpus = CpuGroups(2), .names = {"cores without SMT", "cores with SMT"}};
    for (const CpuList& core : cores) {
        std::ranges::copy(core, std::back_inserter(kinds.cpus[core.size() > 1 ? 1 : 0]));
    }
    std::ranges::for_each(kinds.cpus, [](CpuList& cpus) { std::ranges::sort(cpus); });
    const std::optional<double> without = median_inside(kinds.cpus[0], map, cores);
    const std::optional<double> with = median_inside(kinds.cpus[1], map, cores);
    const bool differ = with && without >= least_gain_of_a_group * *with;
    return differ ? kinds : Kinds{.cpus = {map.cpus()}, .names = {""}};
}

/// By the first tier that joins distinct cores all over the chip. Cores that it leaves single form one more group.
std::vector<CoreGroup> groups_in(const TieredMap& map, const CpuGroups& cores) {
    const Kinds kinds = kinds_in(map.latencies, cores);
    const auto tier = std::ranges::find_if(map.tiers, [&](const Tier& one) {
        const bool joins_small_cores_only = kinds.cpus.size() > 1 && gathers_only_singles(one.groups, cores);
        return !one.joins_siblings() && one.groups != cores && !joins_small_cores_only;
    });
    if (tier == map.tiers.end() || tier->groups.size() == 1) {
        return split_by_kinds({map.latencies.cpus()}, "", kinds);
    }
    CpuGroups sets;
    CpuList rest;
    for (const CpuList& group : tier->groups) {
        if (group.size() == 1 || std::ranges::count(cores, group) != 0) {
            rest.insert(rest.end(), group.begin(), group.end());
        } else {
            sets.push_back(group);
        }
    }
    std::vector<CoreGroup> groups = split_by_kinds(sets, tier->name, kinds);
    if (!rest.empty()) {
        std::ranges::sort(rest);
        groups.push_back({.name = "other cores", .cpus = rest});
    }
    return groups;
}

const CoreGroup* best_of(const std::vector<CoreGroup>& groups) {
    std::vector<const CoreGroup*> rivals;
    for (const CoreGroup& group : groups) {
        if (group.inside_ns) {
            rivals.push_back(&group);
        }
    }
    if (rivals.empty()) {
        return nullptr;
    }
    const auto rank_of = [](const CoreGroup* group) { return std::pair(!group->is_outside_l3, group->speed); };
    const auto top = rank_of(std::ranges::max(rivals, {}, rank_of));
    std::erase_if(rivals, [&](const CoreGroup* group) { return rank_of(group) != top; });
    const double least_ns = std::ranges::min(rivals, {}, &CoreGroup::inside_ns)->inside_ns.value();
    std::erase_if(rivals,
                  [least_ns](const CoreGroup* group) { return group->inside_ns >= least_gain_of_a_group * least_ns; });
    return std::ranges::max(rivals, {}, &CoreGroup::l3_bytes);
}

} // namespace

CpuGroups cores_of(const TieredMap& map, const Topology& topology) {
    const LatencyMap& latencies = map.latencies;
    CpuGroups cores = level_groups(topology, Level::core, latencies.cpus());
    if (cores.size() < latencies.size()) {
        return cores;
    }
    if (!map.tiers.empty() && map.tiers.front().kind == TierKind::smt_pair) {
        return map.tiers.front().groups;
    }
    for (std::size_t first = 0; first < latencies.size(); ++first) {
        const auto second = lone_sibling(latencies, first);
        if (second && *second > first && lone_sibling(latencies, *second) == first) {
            cores[first].push_back(latencies.cpus()[*second]);
            cores[*second].clear();
        }
    }
    std::erase(cores, CpuList{});
    return cores;
}

std::vector<CoreGroup> groups_of(const Topology& topology) {
    const std::size_t caches = topology.groups(Level::l3).size();
    const bool is_by_sockets = caches == 0 || topology.groups(Level::l3) == topology.groups(Level::package);
    const Level level = is_by_sockets ? Level::package : Level::l3;
    const CpuGroups sets =
        topology.groups(level).empty() ? CpuGroups{topology.cpus} : level_groups(topology, level, topology.cpus);
    const bool has_kinds = std::ranges::all_of(topology.cpus, [&topology](CpuId cpu) {
        return std::ranges::any_of(topology.kinds,
                                   [cpu](const CpuList& kind) { return std::ranges::binary_search(kind, cpu); });
    });
    std::vector<CoreGroup> groups =
        split_by_kinds(sets, topology.groups(level).size() > 1 ? group_noun(topology, level) : "",
                       has_kinds ? Kinds{.cpus = topology.kinds, .names = topology.kind_names}
                                 : Kinds{.cpus = {topology.cpus}, .names = {""}});
    add_caches(groups, topology);
    return groups;
}

std::vector<CoreGroup> groups_of(const TieredMap& map, const RunHeader& header) {
    const CpuGroups cores = cores_of(map, header.topology);
    std::vector<CoreGroup> groups = groups_of(header.topology);
    for (CoreGroup& group : groups) {
        group.cpus = header.cpus.empty() ? group.cpus : common_to(group.cpus, header.cpus);
    }
    std::erase_if(groups, [](const CoreGroup& group) { return group.cpus.empty(); });
    if (std::vector<CoreGroup> measured = groups.size() < 2 ? groups_in(map, cores) : std::vector<CoreGroup>{};
        measured.size() > groups.size()) {
        groups = std::move(measured);
    }
    for (CoreGroup& group : groups) {
        group.inside_ns = median_inside(group.cpus, map.latencies, cores);
    }
    return groups;
}

GroupChoice choose_group(const std::vector<CoreGroup>& groups, const LatencyMap& map) {
    GroupChoice choice{.best = best_of(groups)};
    for (const CoreGroup& group : groups) {
        if (choice.best == nullptr) {
            std::ranges::copy(group.cpus, std::back_inserter(choice.cpus));
            continue;
        }
        const double limit_ns = least_gain_of_a_group * choice.best->inside_ns.value();
        const double inside_ns = group.inside_ns.value_or(0);
        const auto mapped = [&map](const CoreGroup& one) { return common_to(one.cpus, map.cpus()); };
        const std::optional<double> across_ns =
            &group == choice.best ? group.inside_ns : median_between(map, mapped(*choice.best), mapped(group));
        const double worst_ns = std::max(inside_ns, across_ns.value_or(0));
        if (across_ns && worst_ns < limit_ns) {
            std::ranges::copy(group.cpus, std::back_inserter(choice.cpus));
            continue;
        }
        const bool is_alike = group.speed == choice.best->speed && group.noun == choice.best->noun;
        choice.has_equals = choice.has_equals || (is_alike && group.inside_ns && inside_ns < limit_ns);
        if (worst_ns > choice.farthest_ns) {
            choice.farthest = &group;
            choice.farthest_ns = worst_ns;
            choice.is_slowest_inside = inside_ns > across_ns;
        }
    }
    std::ranges::sort(choice.cpus);
    return choice;
}

} // namespace threadlat
