// Takes out of two sides' values what some other figures explain: an analysis of covariance.
#pragma once

#include "core/stats/run_weights.h"
#include "core/stats/two_sample.h"

namespace threadlat {

/// Makes the values what they would be if each covariate stood at BASE's mean in every run. What a covariate costs is
/// learned inside the sides, so that no change between them can pass for it. Covariates are shares, from 0 to 1.
/// Returns the error that this may have put into the values' weighted shift.
Variance take_out(std::vector<TwoSides> covariates, TwoSides& values, const RunWeights& weights);

/// As an error, the part of the values' shift that a covariate which stays in might explain. The values are taken to
/// follow it as they do inside the sides, and at most one for one.
Variance doubt_from(const TwoSides& covariate, const TwoSides& values);

} // namespace threadlat
