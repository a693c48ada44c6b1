#pragma once

#include "core/analysis/maps/tiered_map.h"
#include "core/model/finding.h"

namespace threadlat {

/// What a map's tiers leave unsaid: parts that read faster than their twins, slower cores, and clusters that are slower
/// inside than across.
std::vector<Finding> uneven_core_findings(const TieredMap& map);

} // namespace threadlat
