// The sets of cores that someone would pin a program to: each L3 group, split by the kinds of its cores. Where the
// topology shows only one, they come from the map.
#pragma once

#include "core/analysis/maps/tiered_map.h"

namespace threadlat {

struct CoreGroup {
    std::string name{};    ///< "CCX 0", or "P cores".
    std::string noun{};    ///< "CCX". Empty for a group that is only a kind of core.
    std::string kind{};    ///< Empty if the machine has one.
    std::size_t speed = 0; ///< The place of its kind, from the slowest.
    CpuList cpus{};
    std::optional<std::uint64_t> l3_bytes{};
    bool is_outside_l3 = false;        ///< On a chip that has one.
    std::optional<double> inside_ns{}; ///< The median between its distinct cores.
};

/// In the order of their first CPUs.
std::vector<CoreGroup> groups_of(const Topology& topology);

/// The same among a run's CPUs, with their latencies. They include those that a sampled map left out.
std::vector<CoreGroup> groups_of(const TieredMap& map, const RunHeader& header);

/// The map's CPUs core by core. That is by the topology if it has SMT. A virtual machine's may hide siblings that the
/// latencies show: as a tier, or as a pair or two where most CPUs have none.
CpuGroups cores_of(const TieredMap& map, const Topology& topology);

/// Latencies that differ by less than this factor are no reason to prefer one set of cores.
inline constexpr double least_gain_of_a_group = 1.15;

/// Where to keep threads that share data.
struct GroupChoice {
    const CoreGroup* best = nullptr;     ///< Of the fastest kind: the nearest, or among near equals that with most L3.
    CpuList cpus{};                      ///< Its own, and those of every group that is as near.
    const CoreGroup* farthest = nullptr; ///< Null if no group is better than the rest.
    double farthest_ns = 0;              ///< Inside that one, or between it and the best.
    bool is_slowest_inside = false;      ///< Which of those two it is.
    bool has_equals = false;             ///< Whether another group of its kind would do as well by itself.
};

/// It points into the groups. `best` is null if none has a latency.
GroupChoice choose_group(const std::vector<CoreGroup>& groups, const LatencyMap& map);

} // namespace threadlat
