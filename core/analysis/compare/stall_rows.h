// Stalls are judged by how much time they take, how often they come, and the longest. Their median length says little:
// removing nine stalls in ten can leave it as it was.
#pragma once

#include "core/analysis/compare/comparison.h"

namespace threadlat {

/// The rows of one CPU, out of so many that are compared. None unless both sides watched it in the same way.
std::vector<ComparedRow> stall_rows(const Measurement& base, const Measurement& next, double limit, std::size_t cpus);

} // namespace threadlat
