#pragma once

#include "core/analysis/maps/tiered_map.h"
#include "core/files/export.h"

namespace threadlat {

/// With a header row and a first column of CPU numbers, and an empty diagonal.
void write_matrix_csv(const LatencyMap& map, const Sink& out);

Export matrix_export();

} // namespace threadlat
