// The error of a ratio between two sides that were measured one after the other. A machine drifts, so runs that are
// close in time share part of their error, and Welch's test on the runs alone would be too sure.
#pragma once

#include "core/stats/two_sample.h"

#include <cstddef>

namespace threadlat {

inline constexpr std::size_t batches_in_a_sitting = 8;

/// The values of each sitting, in the order of time. Each side has two values at least.
using Sittings = Clusters;

/// The factor by which the true ratio exceeds the measured one with this probability. It is the largest of three: that
/// of Welch's test on the runs, that of the same test on batches of consecutive runs, and that of the sittings.
double margin_with_drift(const Sittings& base, const Sittings& next, double risk);

} // namespace threadlat
