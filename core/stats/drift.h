// A machine drifts, and the runs of one sitting share its drift. More of them only narrow the interval around the wrong
// value. So two sides that were measured one after the other need an allowance that no number of runs shrinks.
#pragma once

#include "core/stats/two_sample.h"

namespace threadlat {

inline constexpr std::size_t blocks_in_a_sitting = 8;

/// Quick drift averages out over a sitting, and slow drift does not. Whole sittings vary by about this share of the
/// variance of their blocks, if the machine forgets its state within a block or two.
inline constexpr double lasting_share_of_drift = 0.45;

/// The values of each sitting, in the order of time. No sitting is empty.
using Sittings = std::vector<std::vector<double>>;

/// Each sitting is one value, which is off by the drift that its own runs show, or by as much as the sittings differ if
/// that is more. `least_drift` is the standard deviation that a sitting has in any case, as a share.
RatioEstimate ratio_with_drift(const Sittings& base, const Sittings& next, double least_drift);

} // namespace threadlat
