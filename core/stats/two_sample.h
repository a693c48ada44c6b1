// How much larger one set of positive values is than another. All of it works on their logarithms, and trims nothing: a
// few slow runs are a change too.
#pragma once

#include "core/stats/intervals.h"

#include <vector>

namespace threadlat {

/// The value that Student's t exceeds with this probability, which is below one half.
double student_t_above(double probability, double degrees_of_freedom);

/// A variance, and how well it is known.
struct Variance {
    double value = 0;
    double degrees_of_freedom = 0;

    [[nodiscard]] Variance over(double count) const {
        return {.value = value / count, .degrees_of_freedom = degrees_of_freedom};
    }
};

/// The degrees of freedom of a variance that is stated, and not estimated.
inline constexpr double known_exactly = 1000;
inline constexpr Variance no_error{.degrees_of_freedom = known_exactly};

constexpr Variance stated_error(double standard_deviation) {
    return {.value = standard_deviation * standard_deviation, .degrees_of_freedom = known_exactly};
}

/// That of a sum of independent parts, with Satterthwaite's degrees of freedom. Unknown if any part's is.
Variance operator+(const Variance& a, const Variance& b);

/// Of the logarithms of some values.
struct LogSample {
    /// There must be one at least.
    explicit LogSample(std::span<const double> values);

    double count = 0;
    double mean = 0;
    Variance spread{}; ///< Of one value.
};

class RatioEstimate {
public:
    /// For independent values, by Welch's test (Biometrika 34, 1947). Neither side may be empty.
    RatioEstimate(const std::vector<double>& base, const std::vector<double>& next);

    /// From each side's mean logarithm, and the variance of their difference.
    RatioEstimate(double base_log, double next_log, Variance error)
        : base_log_(base_log), next_log_(next_log), error_(error) {}

    /// For values that were measured in pairs, so that what both of a pair share cancels out.
    static RatioEstimate of_pairs(const std::vector<double>& base, const std::vector<double>& next);

    [[nodiscard]] RatioEstimate widened_by(const Variance& more) const { return {base_log_, next_log_, error_ + more}; }

    /// The geometric means.
    [[nodiscard]] double base() const;
    [[nodiscard]] double next() const;

    /// Each end is wrong with the given probability. Empty unless both sides have two values or more.
    [[nodiscard]] std::optional<Interval> interval(double low_risk, double high_risk) const;

private:
    double base_log_;
    double next_log_;
    Variance error_;
};

} // namespace threadlat
