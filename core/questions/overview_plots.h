#pragma once

#include "core/questions/overview.h"

namespace threadlat {

/// The default run's four plots: starting a thread, waking one, contention, and core to core. Empty unless it has, or
/// will have, the tests for most of them.
std::vector<Block> overview_plots(const Overview& overview, bool is_measuring);

/// Whether one of the first three draws this job's rows.
bool is_in_overview_plots(const RowKey& job);

/// The first map's heatmap under its headline, or with two CPUs the distribution of their one pair.
Block map_plot(const Overview& overview, bool is_measuring);

} // namespace threadlat
