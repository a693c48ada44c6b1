#include "core/stats/two_sample.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace threadlat {
namespace {

/// Runs that land in one bucket of the histogram agree only to its width.
constexpr double least_deviation = 0.005;

/// With t = sqrt(df) cot(angle), the density is proportional to sin(angle)^(df - 1): smooth, and on a finite range.
double area_up_to(double angle, double degrees_of_freedom) {
    constexpr int steps = 400;
    double sum = 0;
    for (int step = 0; step < steps; ++step) {
        sum += std::pow(std::sin(angle * (step + 0.5) / steps), degrees_of_freedom - 1);
    }
    return sum * angle / steps;
}

} // namespace

double student_t_above(double probability, double degrees_of_freedom) {
    const double df = std::clamp(degrees_of_freedom, 1.0, known_exactly);
    double low = 0;
    double high = std::numbers::pi / 2;
    const double wanted = 2 * probability * area_up_to(high, df);
    for (int round = 0; round < 32; ++round) {
        const double middle = (low + high) / 2;
        (area_up_to(middle, df) < wanted ? low : high) = middle;
    }
    return std::sqrt(df) / std::tan(high);
}

Variance operator+(const Variance& a, const Variance& b) {
    if (b.value == 0 && b.degrees_of_freedom >= 1) {
        return a;
    }
    const double sum = a.value + b.value;
    if (a.degrees_of_freedom < 1 || b.degrees_of_freedom < 1) {
        return {.value = sum};
    }
    const auto share = [](const Variance& part) { return part.value * part.value / part.degrees_of_freedom; };
    return {.value = sum, .degrees_of_freedom = std::max(1.0, sum * sum / (share(a) + share(b)))};
}

LogSample::LogSample(std::span<const double> values) : count(static_cast<double>(values.size())) {
    std::vector<double> logs;
    std::ranges::transform(values, std::back_inserter(logs), [](double value) { return std::log(value); });
    std::ranges::sort(logs); // So that their order cannot change a sum's last digit.
    mean = std::accumulate(logs.begin(), logs.end(), 0.0) / count;
    double squares = 0;
    for (const double log : logs) {
        squares += (log - mean) * (log - mean);
    }
    spread = {.value = std::max(squares / std::max(1.0, count - 1), least_deviation * least_deviation),
              .degrees_of_freedom = count - 1};
}

RatioEstimate::RatioEstimate(const std::vector<double>& base, const std::vector<double>& next) {
    const LogSample before(base);
    const LogSample after(next);
    base_log_ = before.mean;
    next_log_ = after.mean;
    error_ = before.spread.over(before.count) + after.spread.over(after.count);
}

RatioEstimate RatioEstimate::of_pairs(const std::vector<double>& base, const std::vector<double>& next) {
    std::vector<double> ratios;
    std::ranges::transform(next, base, std::back_inserter(ratios), std::divides{});
    const LogSample differences(ratios);
    return {LogSample(base).mean, LogSample(next).mean, differences.spread.over(differences.count)};
}

double RatioEstimate::base() const { return std::exp(base_log_); }

double RatioEstimate::next() const { return std::exp(next_log_); }

std::optional<Interval> RatioEstimate::interval(double low_risk, double high_risk) const {
    static constexpr double longest_reach = 20; // Which keeps the ends finite.
    if (error_.degrees_of_freedom < 1) {
        return std::nullopt;
    }
    const auto reach = [this](double risk) {
        return std::min(student_t_above(risk, error_.degrees_of_freedom) * std::sqrt(error_.value), longest_reach);
    };
    const double difference = next_log_ - base_log_;
    return Interval{.low = std::exp(difference - reach(low_risk)), .high = std::exp(difference + reach(high_risk))};
}

} // namespace threadlat
