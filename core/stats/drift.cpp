#include "core/stats/drift.h"

#include <algorithm>
#include <cmath>

namespace threadlat {
namespace {

constexpr std::size_t least_runs_in_a_block = 2;

/// How far a sitting's mean may lie from that of another sitting on the same machine. Blocks of consecutive runs that
/// differ by more than their runs' noise explains have drifted.
Variance error_of(const std::vector<double>& sitting, double least_drift) {
    const LogSample all(sitting);
    const Variance floor = stated_error(least_drift);
    if (sitting.size() == 1) {
        return floor;
    }
    const Variance noise = all.spread.over(all.count);
    if (sitting.size() < blocks_in_a_sitting * least_runs_in_a_block) {
        return noise + floor;
    }
    std::vector<double> block_means;
    double noise_of_a_block = 0;
    for (std::size_t block = 0; block < blocks_in_a_sitting; ++block) {
        const std::size_t first = block * sitting.size() / blocks_in_a_sitting;
        const std::size_t end = (block + 1) * sitting.size() / blocks_in_a_sitting;
        const LogSample runs(std::span{sitting}.subspan(first, end - first));
        block_means.push_back(std::exp(runs.mean));
        noise_of_a_block += runs.spread.value / runs.count / blocks_in_a_sitting;
    }
    Variance drift = LogSample(block_means).spread;
    drift.value = lasting_share_of_drift * (drift.value - noise_of_a_block);
    return noise + std::ranges::max(drift, floor, {}, &Variance::value);
}

struct SideOfSittings {
    LogSample means;
    Variance own_error; ///< Of the sitting that is least sure.
    bool has_one_run = false;
};

SideOfSittings sum_up(const Sittings& sittings, double least_drift) {
    std::vector<double> means;
    std::vector<Variance> errors;
    for (const std::vector<double>& sitting : sittings) {
        means.push_back(std::exp(LogSample(sitting).mean));
        errors.push_back(error_of(sitting, least_drift));
    }
    return {.means = LogSample(means),
            .own_error = std::ranges::max(errors, {}, &Variance::value),
            .has_one_run = sittings.size() == 1 && sittings.front().size() == 1};
}

} // namespace

RatioEstimate ratio_with_drift(const Sittings& base, const Sittings& next, double least_drift) {
    const SideOfSittings before = sum_up(base, least_drift);
    const SideOfSittings after = sum_up(next, least_drift);
    Variance error = before.own_error.over(before.means.count) + after.own_error.over(after.means.count);

    // A side with one sitting would differ from its next as the other side's sittings do, so both share this estimate.
    const Variance& a = before.means.spread;
    const Variance& b = after.means.spread;
    if (const double freedom = a.degrees_of_freedom + b.degrees_of_freedom; freedom > 0) {
        const double between = ((a.value * a.degrees_of_freedom) + (b.value * b.degrees_of_freedom)) / freedom;
        error = {.value = std::max(error.value, (between / before.means.count) + (between / after.means.count)),
                 .degrees_of_freedom = freedom};
    }
    return {before.means.mean, after.means.mean, before.has_one_run || after.has_one_run ? Variance{} : error};
}

} // namespace threadlat
