#pragma once

#include "core/analysis/maps/tiered_map.h"
#include "core/model/finding.h"

namespace threadlat {

/// What the tiers cost, where they differ from the topology, and which CPUs stand out.
std::vector<Finding> map_findings(const TieredMap& map, const Topology& topology);

} // namespace threadlat
