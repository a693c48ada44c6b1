#include "core/analysis/compare/host_states.h"

#include "core/stats/covariates.h"
#include "core/stats/levels.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace threadlat {
namespace {

struct Probe {
    Figure figure;
    double least_slow_over_fast;  ///< Smaller differences in its readings are no other state.
    bool is_of_a_sibling = false; ///< Then smaller differences are the host's doing too, and leave a doubt.
};

/// A busy sibling raises a reading by half or more. But a run's figure is the mean of several, so where it is busy most
/// of the time, the two groups of runs lie much nearer together.
constexpr double least_rise_of_a_sibling = 1.2;

constexpr std::array probes{
    Probe{.figure = Figure::cache_line, .least_slow_over_fast = 2},
    Probe{.figure = Figure::smt_probe_a, .least_slow_over_fast = least_rise_of_a_sibling, .is_of_a_sibling = true},
    Probe{.figure = Figure::smt_probe_b, .least_slow_over_fast = least_rise_of_a_sibling, .is_of_a_sibling = true}};

constexpr std::ptrdiff_t least_runs_in_a_state = 3;
constexpr double least_share_probed = 0.8;

/// A slow state that holds in so much more of one side's runs may be the change's own doing.
constexpr double least_lasting_shift = 2.0 / 3;

/// A host whose guests keep these cores' siblings busier is busier elsewhere too, which no probe sees. So what the
/// siblings explain may be off by this share.
constexpr double unseen_share = 0.25;

bool was_probed(const RunValue& run, Figure probe) { return (*run.figures)[probe] > 0; }

/// None if too many runs lack one.
std::vector<double> readings_of(const std::vector<RunValue>& side, Figure probe) {
    std::vector<double> all;
    for (const RunValue& run : side) {
        if (was_probed(run, probe)) {
            all.push_back((*run.figures)[probe].value());
        }
    }
    const bool are_enough = std::ssize(all) >= least_runs_in_a_state &&
                            static_cast<double>(all.size()) >= least_share_probed * static_cast<double>(side.size());
    return are_enough ? all : std::vector<double>{};
}

using Scale = std::function<double(double reading)>;

/// Each run's reading, on this scale. A run that was not probed has its side's mean.
std::vector<double> on_scale(const std::vector<RunValue>& side, Figure probe, const Scale& scale) {
    const std::vector<double> readings = readings_of(side, probe);
    const double mean = std::transform_reduce(readings.begin(), readings.end(), 0.0, std::plus{}, scale) /
                        static_cast<double>(readings.size());
    std::vector<double> all;
    all.reserve(side.size());
    for (const RunValue& run : side) {
        all.push_back(was_probed(run, probe) ? scale((*run.figures)[probe].value()) : mean);
    }
    return all;
}

bool have_a_state_in_common(const TwoSides& slowness) {
    const auto both_were_at = [&slowness](double state) {
        return std::min(std::ranges::count(slowness.base, state), std::ranges::count(slowness.next, state)) >=
               least_runs_in_a_state;
    };
    return both_were_at(0) || both_were_at(1);
}

double logarithm(double value) { return std::log(value); }

std::vector<double> logarithms_of(const std::vector<RunValue>& side) {
    std::vector<double> all;
    std::ranges::transform(side, std::back_inserter(all), logarithm, &RunValue::ns);
    return all;
}

void set_from_logarithms(std::vector<RunValue>& side, const std::vector<double>& logarithms, double offset) {
    for (std::size_t run = 0; run < side.size(); ++run) {
        side[run].ns = std::exp(logarithms[run] + offset);
    }
}

/// Each run's share of each slow state.
struct States {
    std::vector<TwoSides> distances;
    std::vector<TwoSides> siblings;

    [[nodiscard]] std::vector<TwoSides> all() const {
        std::vector<TwoSides> both = distances;
        both.insert(both.end(), siblings.begin(), siblings.end());
        return both;
    }
};

/// With every run counting the same.
TwoSides without(const std::vector<TwoSides>& states, TwoSides values) {
    take_out(states, values, even_weights(values));
    return values;
}

/// Beside a busy sibling a row's speed depends on what the other guest does, which differs from minute to minute. So
/// such runs count for less, as far as they vary more. Returns the error of the new ratio.
Variance take_out_states(const States& states, std::vector<RunValue>& base, std::vector<RunValue>& next) {
    const TwoSides measured{.base = logarithms_of(base), .next = logarithms_of(next)};
    TwoSides evenly = measured;
    const Variance of_even_costs = take_out(states.all(), evenly, even_weights(measured));

    const RunWeights weights = weights_by_steadiness(states.siblings, evenly);
    TwoSides weighted = measured;
    const Variance of_weighted_costs = take_out(states.all(), weighted, weights);
    weights.fold_into(weighted);

    const double to_keep_the_mean_of_base = mean_of(measured.base) - mean_of(weighted.base);
    set_from_logarithms(base, weighted.base, to_keep_the_mean_of_base);
    set_from_logarithms(next, weighted.next, to_keep_the_mean_of_base);

    const Variance of_the_costs = std::ranges::max(of_even_costs, of_weighted_costs, {}, &Variance::value);
    // Without this, the weights would hide a regression that shows only beside a busy sibling.
    const Variance of_the_weights = stated_error(weighted.shift() - evenly.shift());
    const double explained_by_siblings = without(states.distances, measured).shift() - evenly.shift();
    return of_the_costs + of_the_weights + stated_error(unseen_share * explained_by_siblings);
}

} // namespace

HostAdjustment even_out_host(std::vector<RunValue>& base, std::vector<RunValue>& next) {
    HostAdjustment adjustment;
    States states;
    std::vector<TwoSides> degrees;
    for (const Probe& probe : probes) {
        const std::vector<double> of_base = readings_of(base, probe.figure);
        const std::vector<double> of_next = readings_of(next, probe.figure);
        if (of_base.empty() || of_next.empty()) {
            continue;
        }
        const auto readings_on = [&](const Scale& scale) {
            return TwoSides{.base = on_scale(base, probe.figure, scale), .next = on_scale(next, probe.figure, scale)};
        };
        if (probe.is_of_a_sibling) {
            degrees.push_back(readings_on(logarithm));
        }
        std::vector<double> of_both = of_base;
        of_both.insert(of_both.end(), of_next.begin(), of_next.end());
        for (const Rise& rise : rises_in(of_both, probe.least_slow_over_fast)) {
            const TwoSides slowness = readings_on([&rise](double reading) { return rise.share_at(reading); });
            const bool can_be_taken_out = have_a_state_in_common(slowness);
            if (can_be_taken_out) {
                (probe.is_of_a_sibling ? states.siblings : states.distances).push_back(slowness);
            }
            // A slower BASE can hide a regression only while it stays in.
            if (slowness.shift() >= least_lasting_shift ||
                (slowness.shift() <= -least_lasting_shift && !can_be_taken_out)) {
                adjustment.lasting.push_back({.probe = probe.figure, .base = median(of_base), .next = median(of_next)});
            }
        }
    }
    // The states come out of both, so that they do not count twice.
    const TwoSides unexplained = without(states.all(), {.base = logarithms_of(base), .next = logarithms_of(next)});
    for (const TwoSides& degree : degrees) {
        adjustment.error = adjustment.error + doubt_from(without(states.all(), degree), unexplained);
    }
    if (!states.all().empty()) {
        adjustment.error = adjustment.error + take_out_states(states, base, next);
    }
    return adjustment;
}

} // namespace threadlat
