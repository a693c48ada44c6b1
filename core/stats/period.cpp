#include "core/stats/period.h"

#include "core/stats/intervals.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace threadlat {
namespace {

constexpr std::size_t fewest_events = 8;
constexpr std::size_t most_events = 1000;
/// How far an event may lie from its time, as a share of the period.
constexpr double tolerance = 0.08;
/// Periods are tried from the mean gap over this, up to the mean gap times this. Past that, chance alone fits most
/// events.
constexpr double widest_factor = 2.5;
constexpr double step_between_periods = 1.02;
constexpr double least_share_on_time = 0.6;
constexpr double least_deviations_from_chance = 4;

/// For each event that has one, the time to the event that follows it most nearly by the period.
std::vector<double> gaps_near(std::span<const double> times, double period) {
    std::vector<double> gaps;
    for (const double time : times) {
        const auto first = std::ranges::lower_bound(times, time + ((1 - tolerance) * period));
        const auto end = std::ranges::lower_bound(times, time + ((1 + tolerance) * period));
        if (first != end) {
            gaps.push_back(*std::ranges::min_element(first, end, {}, [&](double next) {
                return std::abs(next - time - period);
            }) - time);
        }
    }
    return gaps;
}

/// The mean gap, as if there were no times in which nothing was watched. Those make a few gaps very long, and leave the
/// upper quartile alone. Among random times that is ln 4 times the mean.
double mean_gap_of(std::span<const double> times) {
    constexpr double upper_quartile = 0.75;
    std::vector<double> gaps(times.size() - 1);
    std::transform(times.begin() + 1, times.end(), times.begin(), gaps.begin(), std::minus{});
    const double of_all = (times.back() - times.front()) / static_cast<double>(gaps.size());
    return std::min(of_all, quantile_of(gaps, upper_quartile) / -std::log(1 - upper_quartile));
}

} // namespace

std::optional<double> steady_period(std::span<const double> times) {
    times = times.first(std::min(times.size(), most_events));
    const double mean_gap = times.size() < fewest_events ? 0 : mean_gap_of(times);
    if (mean_gap <= 0) {
        return std::nullopt;
    }
    const auto count = static_cast<double>(times.size() - 1);
    // The shortest that fits, since its multiples fit too.
    for (int step = 0;; ++step) {
        const double period = mean_gap / widest_factor * std::pow(step_between_periods, step);
        if (period > widest_factor * mean_gap) {
            return std::nullopt;
        }
        const std::vector<double> gaps = gaps_near(times, period);
        const double on_time = static_cast<double>(gaps.size()) / count;
        const double by_chance = 1 - std::exp(-2 * tolerance * period / mean_gap);
        const double deviation = std::sqrt(by_chance * (1 - by_chance) / count);
        if (on_time >= least_share_on_time && on_time >= by_chance + (least_deviations_from_chance * deviation)) {
            return median(gaps_near(times, median(gaps))); // The first fit lies at one edge of the tolerance.
        }
    }
}

} // namespace threadlat
