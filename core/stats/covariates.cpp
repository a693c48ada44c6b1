#include "core/stats/covariates.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace threadlat {
namespace {

/// A covariate that varies less than this, which is about one odd run, does not show what it costs.
constexpr double least_squares = 0.9;

double mean_of(const std::vector<double>& side) {
    return std::accumulate(side.begin(), side.end(), 0.0) / static_cast<double>(side.size());
}

/// Their sum, about the means.
double products_of(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) -
           (static_cast<double>(a.size()) * mean_of(a) * mean_of(b));
}

double products_of(const TwoSides& a, const TwoSides& b) {
    return products_of(a.base, b.base) + products_of(a.next, b.next);
}

void subtract(const TwoSides& covariate, TwoSides& from) {
    const double cost = products_of(covariate, from) / products_of(covariate, covariate);
    const double target = mean_of(covariate.base);
    const auto moved = [&](double value, double own) { return value + (cost * (target - own)); };
    std::ranges::transform(from.base, covariate.base, from.base.begin(), moved);
    std::ranges::transform(from.next, covariate.next, from.next.begin(), moved);
}

/// If the covariate costs more on one side, the values' shift is one at BASE's mix and another at NEW's. This is half
/// of their difference.
double doubt_between_mixes(const TwoSides& covariate, const TwoSides& values) {
    const double base_squares = products_of(covariate.base, covariate.base);
    const double new_squares = products_of(covariate.next, covariate.next);
    if (std::min(base_squares, new_squares) < least_squares) {
        return 0;
    }
    const double base_cost = products_of(covariate.base, values.base) / base_squares;
    const double new_cost = products_of(covariate.next, values.next) / new_squares;
    return covariate.shift() * (new_cost - base_cost) / 2;
}

} // namespace

double TwoSides::shift() const { return mean_of(next) - mean_of(base); }

Variance take_out(std::vector<TwoSides> covariates, TwoSides& values) {
    const auto base_runs = static_cast<double>(values.base.size());
    const auto new_runs = static_cast<double>(values.next.size());
    double freedom = base_runs + new_runs - 2;
    std::vector<TwoSides> fitted;
    for (TwoSides& covariate : covariates) {
        // Covariates go together, so each is fitted by what the earlier ones leave of it, as in Gram and Schmidt's
        // method.
        for (const TwoSides& earlier : fitted) {
            subtract(earlier, covariate);
        }
        if (freedom > 1 && products_of(covariate, covariate) >= least_squares) {
            subtract(covariate, values);
            fitted.push_back(std::move(covariate));
            --freedom;
        }
    }
    if (fitted.empty()) {
        return no_error;
    }
    const double noise = std::max(0.0, products_of(values, values)) / freedom;
    // Each fit makes the runs seem to vary a little less than they do.
    const double hidden_noise = noise * ((1 / base_runs) + (1 / new_runs)) / freedom;
    Variance error{.degrees_of_freedom = freedom};
    for (const TwoSides& covariate : fitted) {
        const double of_its_cost = noise * std::pow(covariate.shift(), 2) / products_of(covariate, covariate);
        error.value += hidden_noise + std::max(of_its_cost, std::pow(doubt_between_mixes(covariate, values), 2));
    }
    return error;
}

Variance doubt_from(const TwoSides& covariate, const TwoSides& values, double largest_shift) {
    const double squares = products_of(covariate, covariate);
    const double cost = squares > 0 ? std::min(1.0, std::abs(products_of(covariate, values)) / squares) : 0;
    return stated_error(cost * std::min(std::abs(covariate.shift()), largest_shift));
}

} // namespace threadlat
