#include "core/stats/run_weights.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

namespace threadlat {
namespace {

constexpr double least_weight = 0.1;

/// A few runs can agree by chance. So each group is taken to have this many more, which vary as all the runs do.
constexpr double borrowed_runs = 3;

/// A clock's steps can make all values equal.
constexpr double least_variance = 1e-6;

using StatesMet = std::vector<bool>;
using OneSide = std::vector<double> TwoSides::*;

StatesMet states_met(const std::vector<TwoSides>& states, OneSide side, std::size_t run) {
    StatesMet met;
    for (const TwoSides& state : states) {
        met.push_back((state.*side)[run] > 0);
    }
    return met;
}

SideWeights ones_for(const std::vector<double>& side) { return {std::vector(side.size(), 1.0)}; }

/// Inside the sides, so that a change between them is not taken for noise.
double variance_of(const TwoSides& group, double of_all_runs) {
    double squares = borrowed_runs * of_all_runs;
    double freedom = borrowed_runs;
    for (const std::vector<double>* side : {&group.base, &group.next}) {
        if (!side->empty()) {
            squares += ones_for(*side).products(*side, *side);
            freedom += static_cast<double>(side->size() - 1);
        }
    }
    return std::max(least_variance, squares / freedom);
}

std::map<StatesMet, double> variances_of_groups(const std::vector<TwoSides>& states, const TwoSides& values) {
    std::map<StatesMet, TwoSides> groups;
    for (const OneSide side : {&TwoSides::base, &TwoSides::next}) {
        for (std::size_t run = 0; run < (values.*side).size(); ++run) {
            (groups[states_met(states, side, run)].*side).push_back((values.*side)[run]);
        }
    }
    const auto runs = static_cast<double>(values.base.size() + values.next.size());
    const double of_all_runs = even_weights(values).products(values, values) / runs;
    std::map<StatesMet, double> variances;
    for (const auto& [met, group] : groups) {
        variances[met] = variance_of(group, of_all_runs);
    }
    return variances;
}

void fold(const SideWeights& weights, std::vector<double>& side) {
    const double centre = weights.mean(side);
    const double usual_weight = mean_of(weights.each);
    for (std::size_t run = 0; run < side.size(); ++run) {
        side[run] = centre + ((side[run] - centre) * weights.each[run] / usual_weight);
    }
}

} // namespace

double TwoSides::shift() const { return mean_of(next) - mean_of(base); }

double mean_of(const std::vector<double>& side) {
    return std::accumulate(side.begin(), side.end(), 0.0) / static_cast<double>(side.size());
}

double SideWeights::total() const { return std::accumulate(each.begin(), each.end(), 0.0); }

double SideWeights::mean(const std::vector<double>& side) const {
    return std::inner_product(side.begin(), side.end(), each.begin(), 0.0) / total();
}

double SideWeights::products(const std::vector<double>& a, const std::vector<double>& b) const {
    const double mean_a = mean(a);
    const double mean_b = mean(b);
    double sum = 0;
    for (std::size_t run = 0; run < each.size(); ++run) {
        sum += each[run] * (a[run] - mean_a) * (b[run] - mean_b);
    }
    return sum;
}

double RunWeights::shift(const TwoSides& values) const { return next.mean(values.next) - base.mean(values.base); }

double RunWeights::products(const TwoSides& a, const TwoSides& b) const {
    return base.products(a.base, b.base) + next.products(a.next, b.next);
}

void RunWeights::fold_into(TwoSides& values) const {
    fold(base, values.base);
    fold(next, values.next);
}

RunWeights even_weights(const TwoSides& values) {
    return {.base = ones_for(values.base), .next = ones_for(values.next)};
}

RunWeights weights_by_steadiness(const std::vector<TwoSides>& states, const TwoSides& values) {
    const std::map<StatesMet, double> variances = variances_of_groups(states, values);
    const double steadiest = std::ranges::min(variances | std::views::values);
    const auto weights_of = [&](OneSide side) {
        SideWeights weights;
        for (std::size_t run = 0; run < (values.*side).size(); ++run) {
            weights.each.push_back(std::max(least_weight, steadiest / variances.at(states_met(states, side, run))));
        }
        return weights;
    };
    return {.base = weights_of(&TwoSides::base), .next = weights_of(&TwoSides::next)};
}

} // namespace threadlat
