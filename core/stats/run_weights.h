// What each run of two sides counts for, and the sums that follow from it.
#pragma once

#include <vector>

namespace threadlat {

/// A figure for each run. Neither side is empty.
struct TwoSides {
    std::vector<double> base;
    std::vector<double> next;

    /// NEW's mean, less BASE's.
    [[nodiscard]] double shift() const;
};

double mean_of(const std::vector<double>& side);

/// One for each run of a side.
struct SideWeights {
    std::vector<double> each;

    [[nodiscard]] double total() const;
    [[nodiscard]] double mean(const std::vector<double>& side) const;

    /// Their sum, about the means.
    [[nodiscard]] double products(const std::vector<double>& a, const std::vector<double>& b) const;
};

struct RunWeights {
    SideWeights base;
    SideWeights next;

    [[nodiscard]] double shift(const TwoSides& values) const;
    [[nodiscard]] double products(const TwoSides& a, const TwoSides& b) const;

    /// Stretches each value's distance from its side's weighted mean by its weight. The plain mean is then the weighted
    /// one, and the values' spread shows its error. So what follows need not know of weights.
    void fold_into(TwoSides& values) const;
};

RunWeights even_weights(const TwoSides& values);

/// Runs that met the same states have the same weight, on both sides. It is inverse to the variance of their values,
/// and at least a tenth of any other. A run has met a state if its share of it is over zero.
RunWeights weights_by_steadiness(const std::vector<TwoSides>& states, const TwoSides& values);

} // namespace threadlat
