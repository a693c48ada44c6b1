#include "core/stats/drift.h"

#include <algorithm>
#include <cmath>

namespace threadlat {
namespace {

/// Sittings disagree if they show over this many times the variance that their batches do. It is a lenient F
/// test, since a drift that it overlooks makes the interval too narrow.
constexpr double least_disagreement = 2;

/// Student's 95th percentile at three degrees of freedom. Two or three sittings have fewer, but a margin by those would
/// make ten times slower look like chance, where one sitting alone does not.
constexpr double t_of_sittings = 2.35;

Clusters batches_of(const Sittings& sittings) {
    Clusters batches;
    for (const std::vector<double>& sitting : sittings) {
        const std::size_t first_batch = batches.size();
        const std::size_t count = std::min(batches_in_a_sitting, sitting.size());
        batches.resize(first_batch + count);
        for (std::size_t run = 0; run < sitting.size(); ++run) {
            batches[first_batch + (run * count / sitting.size())].push_back(sitting[run]);
        }
    }
    return batches;
}

/// The variance of one sitting's mean. Zero if the side's sittings agree, or it has only one.
double variance_of_a_sitting(const Sittings& side) {
    const double of_their_mean = variance_of_mean(side).value;
    const bool disagree = of_their_mean > least_disagreement * variance_of_mean(batches_of(side)).value;
    return disagree ? of_their_mean * static_cast<double>(side.size()) : 0;
}

/// One side's sittings are taken to differ as much as the other's do.
double margin_of_sittings(const Sittings& base, const Sittings& next) {
    const double each = std::max(variance_of_a_sitting(base), variance_of_a_sitting(next));
    const double of_the_ratio = (each / static_cast<double>(base.size())) + (each / static_cast<double>(next.size()));
    return std::exp(t_of_sittings * std::sqrt(of_the_ratio));
}

} // namespace

double margin_with_drift(const Sittings& base, const Sittings& next, double risk) {
    const Variance by_runs = variance_of_mean(values_in(base)) + variance_of_mean(values_in(next));
    const Variance by_batches = variance_of_mean(batches_of(base)) + variance_of_mean(batches_of(next));
    return std::max({by_runs.margin(risk), by_batches.margin(risk), margin_of_sittings(base, next)});
}

} // namespace threadlat
