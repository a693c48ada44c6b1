// Takes out of two sides' values what some other figures explain: an analysis of covariance.
#pragma once

#include "core/stats/two_sample.h"

namespace threadlat {

/// A figure for each run. Neither side is empty.
struct TwoSides {
    std::vector<double> base;
    std::vector<double> next;

    /// NEW's mean, less BASE's.
    [[nodiscard]] double shift() const;
};

/// Makes the values what they would be if each covariate stood at BASE's mean in every run. What a covariate costs is
/// learned inside the sides, so that no change between them can pass for it. Covariates are shares or logarithms.
/// Returns the error that this may have put into the values' shift.
Variance take_out(std::vector<TwoSides> covariates, TwoSides& values);

/// As an error, the part of the values' shift that a covariate which stays in might explain. The values are taken to
/// follow it as they do inside the sides, and at most one for one. No more than `largest_shift` of the covariate's own
/// shift is an excuse.
Variance doubt_from(const TwoSides& covariate, const TwoSides& values, double largest_shift);

} // namespace threadlat
