#include "core/topology/topology.h"

#include "core/text/quantities.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <numeric>

namespace threadlat {

Topology restricted_to(Topology topology, const CpuList& cpus) {
    CpuList kept = cpus;
    std::ranges::sort(kept);
    const auto narrow = [&kept](CpuList& list) {
        std::erase_if(list, [&kept](CpuId cpu) { return !std::ranges::binary_search(kept, cpu); });
    };
    narrow(topology.cpus);
    const auto drop_those_of_empty = [](auto& notes, const CpuGroups& groups) {
        for (std::size_t place = notes.size(); place-- > 0;) {
            if (groups[place].empty()) {
                notes.erase(notes.begin() + static_cast<std::ptrdiff_t>(place));
            }
        }
    };
    std::ranges::for_each(topology.kinds, narrow);
    for (CpuGroups& groups : topology.levels) {
        std::ranges::for_each(groups, narrow);
    }
    drop_those_of_empty(topology.kind_names, topology.kinds);
    drop_those_of_empty(topology.l3_bytes, topology.groups(Level::l3));
    std::erase(topology.kinds, CpuList{});
    for (CpuGroups& groups : topology.levels) {
        std::erase(groups, CpuList{});
    }
    return topology;
}

Topology renumbered(Topology topology) {
    const auto renumber = [&topology](CpuGroups& groups) {
        for (CpuList& group : groups) {
            for (CpuId& cpu : group) {
                cpu = static_cast<CpuId>(std::ranges::lower_bound(topology.cpus, cpu) - topology.cpus.begin());
            }
        }
    };
    std::ranges::for_each(topology.levels, renumber);
    renumber(topology.kinds);
    std::iota(topology.cpus.begin(), topology.cpus.end(), CpuId{0});
    return topology;
}

std::string group_noun(const Topology& topology, Level level) {
    constexpr std::array<std::string_view, level_count> nouns{"core", "L2 cluster", "L3 group",
                                                              "die",  "NUMA node",  "socket"};
    const auto is_in_an_l3 = [layout = Layout(topology)](CpuId cpu) { return layout.group_of(cpu, Level::l3) >= 0; };
    if (level == Level::l3 && !topology.groups(level).empty() && !std::ranges::all_of(topology.cpus, is_in_an_l3)) {
        return "cache group"; // Some share only an L2.
    }
    const bool amd = topology.vendor == "AuthenticAMD" || topology.model.starts_with("AMD");
    return std::string(level == Level::l3 && amd ? "CCX" : nouns[static_cast<std::size_t>(level)]);
}

std::string describe(const Topology& topology) {
    if (topology.cpus.empty()) {
        return topology.model;
    }
    std::string text =
        fmt::format("{} · {} / {}", topology.model.empty() ? "Unknown CPU" : topology.model,
                    count_of(topology.groups(Level::core).size(), "core"), count_of(topology.cpus.size(), "thread"));
    for (const Level level : {Level::l3, Level::package}) {
        if (const std::size_t count = topology.groups(level).size(); count > 1) {
            text += " · " + count_of(count, group_noun(topology, level));
        }
    }
    return text;
}

Layout::Layout(const Topology& topology) : coarse_to_fine_(level_count), cpu_count_(topology.cpus.size()) {
    places_.resize(topology.cpus.empty() ? 0 : topology.cpus.back() + 1);
    for (const CpuId cpu : topology.cpus) {
        places_[cpu].present = true;
        places_[cpu].first.fill(cpu);
    }
    std::array<std::size_t, level_count> largest{};
    for (std::size_t level = 0; level < level_count; ++level) {
        int index = 0;
        for (const CpuList& group : topology.levels[level]) {
            for (const CpuId cpu : group) {
                Place& place = places_.at(cpu);
                place.group[level] = index;
                place.size[level] = group.size();
                place.first[level] = group.front();
            }
            largest[level] = std::max(largest[level], group.size());
            ++index;
        }
    }
    // A NUMA node can be larger or smaller than an L3 group, so nesting follows from the sizes.
    std::iota(coarse_to_fine_.rbegin(), coarse_to_fine_.rend(), std::size_t{0});
    std::ranges::stable_sort(coarse_to_fine_, std::greater{}, [&largest](std::size_t level) { return largest[level]; });
}

int Layout::group_of(CpuId cpu, Level level) const {
    return has(cpu) ? places_[cpu].group[static_cast<std::size_t>(level)] : -1;
}

bool Layout::share(CpuId a, CpuId b, Level level) const {
    return group_of(a, level) >= 0 && group_of(a, level) == group_of(b, level);
}

std::pair<std::string_view, std::size_t> Layout::smallest_set(CpuId a, CpuId b) const {
    if (!has(a) || !has(b)) {
        return {"", 0};
    }
    if (a == b) {
        return {"cpu", 1};
    }
    constexpr auto numa = static_cast<std::size_t>(Level::numa);
    constexpr auto package = static_cast<std::size_t>(Level::package);
    const Place& place = places_[a];
    std::pair<std::string_view, std::size_t> best{"machine", cpu_count_};
    for (std::size_t level = level_count; level-- > 0;) { // Downwards, so that an equal set takes the earlier name.
        const bool named =
            level != numa || place.size[numa] < (place.size[package] != 0 ? place.size[package] : cpu_count_);
        if (named && share(a, b, static_cast<Level>(level)) && place.size[level] <= best.second) {
            best = {level_names[level], place.size[level]};
        }
    }
    return best;
}

CpuList Layout::in_order(CpuList cpus) const {
    std::ranges::sort(cpus, {}, [this](CpuId cpu) {
        std::array<CpuId, level_count + 1> key{};
        key.fill(cpu);
        for (std::size_t depth = 0; has(cpu) && depth < level_count; ++depth) {
            key[depth] = places_[cpu].first[coarse_to_fine_[depth]];
        }
        return key;
    });
    return cpus;
}

CpuGroups Layout::cores_of(const CpuList& cpus) const {
    CpuGroups cores;
    for (const CpuId cpu : in_order(cpus)) {
        if (cores.empty() || !share(cores.back().front(), cpu, Level::core)) {
            cores.emplace_back();
        }
        cores.back().push_back(cpu);
    }
    return cores;
}

CpuList Layout::compact(const CpuList& cpus) const {
    CpuList order = in_order(cpus);
    std::map<int, int> seen_in_core;
    std::map<CpuId, int> sibling_number;
    for (const CpuId cpu : order) {
        const int core = group_of(cpu, Level::core);
        sibling_number[cpu] = core < 0 ? 0 : seen_in_core[core]++;
    }
    std::ranges::stable_sort(order, {}, [&sibling_number](CpuId cpu) { return sibling_number[cpu]; });
    return order;
}

} // namespace threadlat
