#pragma once

#include "core/stats/histogram.h"

namespace threadlat {

struct Interval {
    double low = 0;
    double high = 0;
};

/// Whether this many samples can bound the quantile on both sides with 95% confidence: the chance that all of them
/// fall on one side must be at most 2.5%. That takes 6 for the median, 368 for p99 and 3,688 for p99.9.
bool supports_quantile(std::uint64_t samples, double share);

/// The distribution-free 95% interval of the median, from order statistics.
std::optional<Interval> median_interval(const Histogram& histogram);

/// The same for a quantile that the samples support, by the normal approximation.
std::optional<Interval> quantile_interval(const Histogram& histogram, double share);

/// Where a share lies that was seen in so many looks (Wilson, 1927). Each end is wrong one time in ten.
Interval share_interval(double share, double looks);

/// Of a list that is not empty. An even count gives the mean of the middle two.
double median(std::vector<double> values);

/// Nearest rank, of a list that is not empty.
double quantile_of(std::vector<double> values, double share);

/// Jain, Chiu and Hawe's index: 1 when all counts are equal, 1/n when one takes all.
double jain_index(std::span<const double> counts);

} // namespace threadlat
