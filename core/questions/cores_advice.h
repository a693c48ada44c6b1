// The map's answer: which cores to keep threads on, and a table of the groups.
#pragma once

#include "core/analysis/maps/core_groups.h"
#include "core/questions/answer.h"

namespace threadlat {

/// The map must have a tier.
Answer advise_on_cores(const TieredMap& map, const std::vector<CoreGroup>& groups);

Table table_of(const std::vector<CoreGroup>& groups);

} // namespace threadlat
