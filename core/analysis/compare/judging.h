// The verdict on one row.
#pragma once

#include "core/analysis/compare/matching.h"

namespace threadlat {

/// The chance of calling any unchanged row slower.
inline constexpr double alarm_risk = 0.025;

/// Why the runs that were compared may not stand for all, if they may not.
std::optional<Caveat> missing_runs(const Match& match);

/// `limit` is the ratio that the row may reach. Its chance of a false alarm is shared among so many rows.
ComparedRow judge(const Match& match, double limit, std::size_t row_count);

} // namespace threadlat
