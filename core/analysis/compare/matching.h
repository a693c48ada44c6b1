// Lines up the two sides of a comparison: row with row, and a map's pairs group by group.
#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/analysis/compare/series.h"

#include <set>

namespace threadlat {

struct Match {
    ComparedRow row{}; ///< With no figures and no verdict yet.
    RunSeries base{};
    RunSeries next{};
    bool layouts_differ = false;
    std::size_t picked_from = 1; ///< How many like it were looked at, where this is the worst of them.
};

struct Sides {
    const Measurements& base;
    const Measurements& next;
};

/// Each row of these tests that either side has.
std::vector<Match> match_rows(Sides sides, const std::set<std::string>& tests, const CompareOptions& options);

/// Likewise for the maps. What it learns of their layouts goes into the comparison.
std::vector<Match> match_maps(Sides sides, const std::set<std::string>& tests, const CompareOptions& options,
                              Comparison& comparison);

} // namespace threadlat
