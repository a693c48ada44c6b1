// Results as tables of figures.
#pragma once

#include "core/harness/catalogue.h"
#include "core/questions/overview.h"

namespace threadlat::cli {

/// A table for each suite. The rows of one suite must stand together.
std::string suite_tables(std::span<const Measurement> rows, const Catalogue& catalogue);

/// Each map's tiers, and with `with_pairs` a small map's pairs too.
std::string map_tables(const Overview& overview, bool with_pairs);

std::string ladder_table(const std::vector<Rung>& ladder);

} // namespace threadlat::cli
