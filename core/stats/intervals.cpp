#include "core/stats/intervals.h"

#include <algorithm>
#include <cmath>

namespace threadlat {
namespace {

constexpr double one_tail = 0.025;

/// The highest rank k for which fewer than k of n samples fall below the median with a chance of at most 2.5%.
std::uint64_t lower_median_rank(std::uint64_t samples) {
    const auto n = static_cast<double>(samples);
    if (samples > 100) { // The normal approximation, with the continuity correction.
        return static_cast<std::uint64_t>(((n + 1) / 2) - (0.98 * std::sqrt(n)));
    }
    std::uint64_t rank = 0;
    double term = std::pow(0.5, n);
    double below = term;
    while (below <= one_tail) {
        term *= (n - static_cast<double>(rank)) / static_cast<double>(rank + 1);
        below += term;
        ++rank;
    }
    return rank;
}

} // namespace

bool supports_quantile(std::uint64_t samples, double share) {
    return static_cast<double>(samples) * std::log(std::max(share, 1 - share)) <= std::log(one_tail);
}

std::optional<Interval> median_interval(const Histogram& histogram) {
    const std::uint64_t rank = lower_median_rank(histogram.count());
    if (rank == 0) {
        return std::nullopt;
    }
    std::array<double, 2> ends{};
    histogram.at_ranks(std::array{rank, histogram.count() + 1 - rank}, ends);
    return Interval{.low = ends[0], .high = ends[1]};
}

std::optional<Interval> quantile_interval(const Histogram& histogram, double share) {
    if (!supports_quantile(histogram.count(), share)) {
        return std::nullopt;
    }
    constexpr double z = 1.96; // The normal distribution's 97.5th percentile.
    const auto count = static_cast<double>(histogram.count());
    const double reach = z * std::sqrt(count * share * (1 - share));
    const auto at_rank = [&](double rank) {
        return histogram.at_rank(static_cast<std::uint64_t>(std::clamp(rank, 1.0, count)));
    };
    return Interval{.low = at_rank(std::floor((count * share) - reach)),
                    .high = at_rank(std::ceil((count * share) + reach + 1))};
}

Interval share_interval(double share, double looks) {
    constexpr double z = 1.28; // The normal distribution's 90th percentile.
    const double seen = std::clamp(share, 0.0, 1.0);
    const double centre = ((seen * looks) + (z * z / 2)) / (looks + (z * z));
    const double reach = z * std::sqrt((seen * (1 - seen) * looks) + (z * z / 4)) / (looks + (z * z));
    return {.low = centre - reach, .high = centre + reach};
}

double median(std::vector<double> values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
    std::ranges::nth_element(values, middle);
    return values.size() % 2 == 1 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

double quantile_of(std::vector<double> values, double share) {
    const double rank = std::max(1.0, std::ceil(share * static_cast<double>(values.size())));
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
    std::ranges::nth_element(values, place);
    return *place;
}

double jain_index(std::span<const double> counts) {
    double sum = 0;
    double squares = 0;
    for (const double count : counts) {
        sum += count;
        squares += count * count;
    }
    return squares > 0 ? sum * sum / (static_cast<double>(counts.size()) * squares) : 1;
}

} // namespace threadlat
