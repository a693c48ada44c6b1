#include "core/stats/covariates.h"

#include <algorithm>
#include <cmath>

namespace threadlat {
namespace {

/// A covariate that varies less than this, which is about one odd run, does not show what it costs.
constexpr double least_squares = 0.9;

void subtract(const TwoSides& covariate, TwoSides& from, const RunWeights& weights) {
    const double cost = weights.products(covariate, from) / weights.products(covariate, covariate);
    const double target = mean_of(covariate.base);
    const auto moved = [&](double value, double own) { return value + (cost * (target - own)); };
    std::ranges::transform(from.base, covariate.base, from.base.begin(), moved);
    std::ranges::transform(from.next, covariate.next, from.next.begin(), moved);
}

/// If the covariate costs more on one side, the values' shift is one at BASE's mix and another at NEW's. This is half
/// of their difference.
double doubt_between_mixes(const TwoSides& covariate, const TwoSides& values, const RunWeights& weights) {
    const auto& [in_base, in_new] = covariate;
    const RunWeights even = even_weights(values);
    if (std::min(even.base.products(in_base, in_base), even.next.products(in_new, in_new)) < least_squares) {
        return 0;
    }
    const double base_cost = weights.base.products(in_base, values.base) / weights.base.products(in_base, in_base);
    const double new_cost = weights.next.products(in_new, values.next) / weights.next.products(in_new, in_new);
    return weights.shift(covariate) * (new_cost - base_cost) / 2;
}

} // namespace

Variance take_out(std::vector<TwoSides> covariates, TwoSides& values, const RunWeights& weights) {
    double freedom = static_cast<double>(values.base.size() + values.next.size()) - 2;
    std::vector<TwoSides> fitted;
    for (TwoSides& covariate : covariates) {
        // Covariates go together, so each is fitted by what the earlier ones leave of it, as in Gram and Schmidt's
        // method.
        for (const TwoSides& earlier : fitted) {
            subtract(earlier, covariate, weights);
        }
        if (freedom > 1 && even_weights(values).products(covariate, covariate) >= least_squares) {
            subtract(covariate, values, weights);
            fitted.push_back(std::move(covariate));
            --freedom;
        }
    }
    if (fitted.empty()) {
        return no_error;
    }
    const double noise = weights.products(values, values) / freedom;
    // Each fit makes the runs seem to vary a little less than they do.
    const double hidden_noise = noise * ((1 / weights.base.total()) + (1 / weights.next.total())) / freedom;
    Variance error{.degrees_of_freedom = freedom};
    for (const TwoSides& covariate : fitted) {
        const double of_its_cost =
            noise * std::pow(weights.shift(covariate), 2) / weights.products(covariate, covariate);
        const double between_mixes = std::pow(doubt_between_mixes(covariate, values, weights), 2);
        error.value += hidden_noise + std::max(of_its_cost, between_mixes);
    }
    return error;
}

Variance doubt_from(const TwoSides& covariate, const TwoSides& values) {
    const RunWeights even = even_weights(values);
    const double squares = even.products(covariate, covariate);
    const double cost = squares > 0 ? std::min(1.0, std::abs(even.products(covariate, values)) / squares) : 0;
    return stated_error(cost * covariate.shift());
}

} // namespace threadlat
