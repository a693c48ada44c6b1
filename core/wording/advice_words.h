#pragma once

#include "core/analysis/maps/advice.h"

namespace threadlat {

/// Why `advise` chose these CPUs from this map.
std::string explain(const Advice& advice, const TieredMap& map, const RunHeader& header);

} // namespace threadlat
