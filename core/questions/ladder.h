#pragma once

#include "core/analysis/measurement.h"

namespace threadlat {

/// A cost level that occurred, with its cheapest and dearest row.
struct Rung {
    int level = 0;
    double least_ns = 0;
    double typical_ns = 0;
    double most_ns = 0;
    std::size_t rows = 0;
    std::string example{}; ///< The row in the middle.
};

/// From the cheapest level up, by the rows that do no work besides the operation itself.
std::vector<Rung> ladder_of(const Measurements& measurements);

} // namespace threadlat
