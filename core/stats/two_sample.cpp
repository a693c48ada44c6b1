#include "core/stats/two_sample.h"

#include <algorithm>
#include <cmath>
#include <numbers>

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
    constexpr double as_good_as_normal = 1000;
    const double df = std::clamp(degrees_of_freedom, 1.0, as_good_as_normal);
    double low = 0;
    double high = std::numbers::pi / 2;
    const double wanted = 2 * probability * area_up_to(high, df);
    for (int round = 0; round < 32; ++round) {
        const double middle = (low + high) / 2;
        (area_up_to(middle, df) < wanted ? low : high) = middle;
    }
    return std::sqrt(df) / std::tan(high);
}

double Variance::margin(double risk) const {
    constexpr double largest_logarithm = 20; // Which keeps an interval's ends finite.
    return std::exp(std::min(student_t_above(risk, degrees_of_freedom) * std::sqrt(value), largest_logarithm));
}

Variance operator+(const Variance& a, const Variance& b) {
    const double sum = a.value + b.value;
    if (a.degrees_of_freedom < 1 || b.degrees_of_freedom < 1) {
        return {.value = sum};
    }
    const auto share = [](const Variance& part) { return part.value * part.value / part.degrees_of_freedom; };
    return {.value = sum, .degrees_of_freedom = std::max(1.0, sum * sum / (share(a) + share(b)))};
}

double geometric_mean(std::span<const double> values) {
    double sum = 0;
    for (const double value : values) {
        sum += std::log(value);
    }
    return std::exp(sum / static_cast<double>(values.size()));
}

std::vector<double> values_in(const Clusters& clusters) {
    std::vector<double> all;
    for (const std::vector<double>& cluster : clusters) {
        all.insert(all.end(), cluster.begin(), cluster.end());
    }
    return all;
}

Variance variance_of_mean(const Clusters& clusters) {
    const std::vector<double> all = values_in(clusters);
    const double mean = geometric_mean(all);
    double squares = 0;
    for (const std::vector<double>& cluster : clusters) {
        squares += static_cast<double>(cluster.size()) * std::pow(std::log(geometric_mean(cluster) / mean), 2);
    }
    const auto freedom = static_cast<double>(clusters.size() - 1);
    const double mean_square = std::max(squares / std::max(freedom, 1.0), least_deviation * least_deviation);
    return {.value = mean_square / static_cast<double>(all.size()), .degrees_of_freedom = freedom};
}

Variance variance_of_mean(std::span<const double> values) {
    Clusters singles;
    std::ranges::transform(values, std::back_inserter(singles), [](double value) { return std::vector{value}; });
    return variance_of_mean(singles);
}

std::optional<Interval> mean_interval(std::span<const double> values) {
    constexpr double risk_at_each_end = 0.025;
    if (values.size() < 2) {
        return std::nullopt;
    }
    const double margin = variance_of_mean(values).margin(risk_at_each_end);
    return Interval{.low = geometric_mean(values) / margin, .high = geometric_mean(values) * margin};
}

} // namespace threadlat
