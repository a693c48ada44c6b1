#pragma once

#include "core/analysis/maps/latency_map.h"
#include "core/topology/topology.h"

namespace threadlat {

enum class TierKind : std::uint8_t {
    cluster,     ///< Groups that only the latencies show.
    smt_pair,    ///< The same, where they look like the two threads of a core.
    of_topology, ///< The groups of one of the topology's levels.
    machine,     ///< All the CPUs.
};

/// A level of closeness in a map.
struct Tier {
    CpuGroups groups{};   ///< All the map's CPUs, each once.
    double median_ns = 0; ///< Over the pairs that this tier is the first to join.
    TierKind kind = TierKind::cluster;
    std::string name{};           ///< Of one group, for people: "core", "CCX", "cluster".
    std::optional<Level> level{}; ///< Of the topology, where that has the same groups.

    [[nodiscard]] bool joins_siblings() const { return kind == TierKind::smt_pair || level == Level::core; }
};

/// From the latencies alone, fine to coarse. The last is one group; none if no pair has a value.
std::vector<Tier> find_tiers(const LatencyMap& map);

/// The tiers that these levels of groups make. A level that is the first to join no pair makes none.
std::vector<Tier> tiers_of(const LatencyMap& map, const std::vector<CpuGroups>& levels);

/// Those of more than one CPU.
CpuGroups real_groups(const Tier& tier);

/// Names each tier after the topology's level with the same groups, or else after its shape.
void name_tiers(std::vector<Tier>& tiers, const Topology& topology);

/// The topology's groups among these CPUs, where a CPU outside any is a group of its own. Cores outside the L3 go by
/// their L2.
CpuGroups level_groups(const Topology& topology, Level level, const CpuList& cpus);

/// Says which tier is the first to join two positions of a map.
class TierLookup {
public:
    TierLookup(const LatencyMap& map, const std::vector<Tier>& tiers);

    [[nodiscard]] std::size_t operator()(std::size_t i, std::size_t j) const {
        std::size_t tier = 0;
        while (tier + 1 < groups_.size() && groups_[tier][i] != groups_[tier][j]) {
            ++tier;
        }
        return tier;
    }

private:
    std::vector<std::vector<std::size_t>> groups_;
};

} // namespace threadlat
