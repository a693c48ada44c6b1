// Student's t on the logarithms of positive values, which gives intervals for geometric means and for their ratios.
// Nothing is trimmed or weighted: a few slow runs are a change too.
#pragma once

#include "core/stats/intervals.h"

#include <optional>
#include <span>
#include <vector>

namespace threadlat {

/// The value that Student's t exceeds with this probability, which is below one half.
double student_t_above(double probability, double degrees_of_freedom);

/// The variance of a mean of logarithms, and how well it is known.
struct Variance {
    double value = 0;
    double degrees_of_freedom = 0;

    /// The factor by which the true geometric mean exceeds the measured one with this probability. It needs a degree of
    /// freedom.
    [[nodiscard]] double margin(double risk) const;
};

/// That of a sum or a difference of independent parts, with Welch and Satterthwaite's degrees of freedom.
Variance operator+(const Variance& a, const Variance& b);

/// There must be one value at least.
double geometric_mean(std::span<const double> values);

/// Values in groups, none of them empty. Those of one group may share an error.
using Clusters = std::vector<std::vector<double>>;

/// All their values, in order.
std::vector<double> values_in(const Clusters& clusters);

/// The variance of the mean logarithm of all values, as the differences between the clusters show it: the mean square
/// between them, over the number of values.
Variance variance_of_mean(const Clusters& clusters);

/// The same for independent values.
Variance variance_of_mean(std::span<const double> values);

/// The 95% interval of the geometric mean. Empty for fewer than two values.
std::optional<Interval> mean_interval(std::span<const double> values);

} // namespace threadlat
