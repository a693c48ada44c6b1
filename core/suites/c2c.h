#pragma once

#include "core/suites/test.h"

namespace threadlat {

/// A pair's median as the map has it, and again in short windows before and after one in long windows.
struct SpotCheck {
    RowKey key;
    double mapped_ns = 0;
    double before_ns = 0;
    double long_ns = 0;
    double after_ns = 0;
};

/// Measures a pair of a spinning c2c test again. Empty for any other job, or if the pair cannot be measured.
std::optional<SpotCheck> spot_check(Bench& bench, const Job& job, double mapped_ns);

/// How many wake-ups a pair takes, however small its budget. Zero for a test whose threads spin.
std::int64_t least_wakes_of_a_pair(const Test& test);

} // namespace threadlat
