// The verdict on one row: the ratio of the two sides' geometric means, its interval, and what those decide.
#pragma once

#include "core/analysis/compare/matching.h"

namespace threadlat {

/// The chance of calling any unchanged row slower.
inline constexpr double alarm_risk = 0.025;

struct Terms {
    double limit = 1;          ///< The ratio that a main row may reach.
    std::size_t row_count = 1; ///< The chance of a false alarm is shared among so many (Bonferroni).
    bool took_turns = false;
};

/// The match's own figure, or its mean if the clock is too coarse to show how its median moved.
Figure resolving_figure(const Match& match);

/// Why the runs that were compared may not stand for all, if they may not.
std::optional<Caveat> missing_runs(const Match& match, Figure stat);

/// `row` says what to judge, and has no figures yet.
ComparedRow judge(ComparedRow row, const Match& match, const Terms& terms);

} // namespace threadlat
