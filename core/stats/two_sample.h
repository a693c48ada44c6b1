#pragma once

#include "core/stats/intervals.h"

namespace threadlat {

/// The value that Student's t exceeds with this probability, which is below one half.
double student_t_above(double probability, double degrees_of_freedom);

/// How much larger one set of positive values is than another, by Yuen's test (Biometrika 61, 1974) on their
/// logarithms: Welch's test on means with a fifth cut from each end, so that one disturbed run decides nothing.
class RatioEstimate {
public:
    /// Neither may be empty.
    RatioEstimate(const std::vector<double>& base, const std::vector<double>& next);

    [[nodiscard]] double base() const;
    [[nodiscard]] double next() const;
    /// Each end is wrong with the given probability. Empty unless both sides have two values or more.
    [[nodiscard]] std::optional<Interval> interval(double low_risk, double high_risk) const;

private:
    struct Side {
        explicit Side(std::vector<double> values);

        double mean = 0;
        double variance_of_mean = 0;
        double degrees_of_freedom = 0;
    };

    Side base_;
    Side next_;
};

} // namespace threadlat
