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
    double least_slow_over_fast; ///< Smaller differences in its readings are no other state.
    bool has_degrees = false;    ///< Whether smaller differences are the host's doing too, and so leave a doubt.
};

constexpr std::array probes{Probe{.figure = Figure::cache_line, .least_slow_over_fast = 2},
                            Probe{.figure = Figure::smt_probe_a, .least_slow_over_fast = 1.4, .has_degrees = true},
                            Probe{.figure = Figure::smt_probe_b, .least_slow_over_fast = 1.4, .has_degrees = true}};

constexpr std::ptrdiff_t least_runs_in_a_state = 3;
constexpr double least_share_probed = 0.8;

/// A slow state that holds in so much more of one side's runs may be the change's own doing.
constexpr double least_lasting_shift = 2.0 / 3;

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

void set_from_logarithms(std::vector<RunValue>& side, const std::vector<double>& logarithms) {
    for (std::size_t run = 0; run < side.size(); ++run) {
        side[run].ns = std::exp(logarithms[run]);
    }
}

} // namespace

HostAdjustment even_out_host(std::vector<RunValue>& base, std::vector<RunValue>& next) {
    HostAdjustment adjustment;
    std::vector<TwoSides> states;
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
        if (probe.has_degrees) {
            degrees.push_back(readings_on(logarithm));
        }
        std::vector<double> of_both = of_base;
        of_both.insert(of_both.end(), of_next.begin(), of_next.end());
        for (const Rise& rise : rises_in(of_both, probe.least_slow_over_fast)) {
            const TwoSides slowness = readings_on([&rise](double reading) { return rise.share_at(reading); });
            const bool can_be_taken_out = have_a_state_in_common(slowness);
            if (can_be_taken_out) {
                states.push_back(slowness);
            }
            // A slower BASE can hide a regression only while it stays in.
            if (slowness.shift() >= least_lasting_shift ||
                (slowness.shift() <= -least_lasting_shift && !can_be_taken_out)) {
                adjustment.lasting.push_back({.probe = probe.figure, .base = median(of_base), .next = median(of_next)});
            }
        }
    }
    TwoSides logarithms{.base = logarithms_of(base), .next = logarithms_of(next)};
    if (!states.empty()) {
        adjustment.error = take_out(states, logarithms);
        set_from_logarithms(base, logarithms.base);
        set_from_logarithms(next, logarithms.next);
    }
    for (TwoSides& degree : degrees) {
        take_out(states, degree); // So that they do not count twice.
        adjustment.error = adjustment.error + doubt_from(degree, logarithms);
    }
    return adjustment;
}

} // namespace threadlat
