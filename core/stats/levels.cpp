#include "core/stats/levels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace threadlat {
namespace {

/// Where to cut sorted readings into the two groups that lie furthest apart for their size, as in Otsu's method.
std::size_t best_cut(std::span<const double> sorted) {
    const auto count = static_cast<double>(sorted.size());
    const double total =
        std::transform_reduce(sorted.begin(), sorted.end(), 0.0, std::plus{}, [](double one) { return std::log(one); });
    double below = 0;
    double best_score = -1;
    std::size_t best = 1;
    for (std::size_t first_high = 1; first_high < sorted.size(); ++first_high) {
        below += std::log(sorted[first_high - 1]);
        const auto low_count = static_cast<double>(first_high);
        const double gap = ((total - below) / (count - low_count)) - (below / low_count);
        if (const double score = low_count * (count - low_count) * gap * gap; score > best_score) {
            best_score = score;
            best = first_high;
        }
    }
    return best;
}

} // namespace

double Rise::share_at(double reading) const {
    return std::round(2 * std::clamp((reading - low) / (high - low), 0.0, 1.0)) / 2;
}

std::vector<Rise> rises_in(std::vector<double> readings, double least_factor) {
    std::ranges::sort(readings);
    std::vector<Rise> rises;
    std::vector<std::span<const double>> groups{readings};
    while (!groups.empty()) {
        const std::span<const double> group = groups.back();
        groups.pop_back();
        if (group.size() < 2) {
            continue;
        }
        const std::span<const double> lower = group.first(best_cut(group));
        const std::span<const double> upper = group.subspan(lower.size());
        const Rise rise{.low = lower[lower.size() / 2], .high = upper[upper.size() / 2]};
        if (rise.high >= least_factor * rise.low) {
            rises.push_back(rise);
            groups.insert(groups.end(), {lower, upper});
        }
    }
    return rises;
}

} // namespace threadlat
