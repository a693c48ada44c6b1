#include "core/analysis/compare/host_states.h"

#include "core/analysis/compare/probe_readings.h"
#include "core/stats/levels.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace threadlat {
namespace {

/// Smaller differences in a probe's readings are no other state.
constexpr double least_rise_of_a_distance = 2;

/// A busy sibling raises a reading by half or more. But a run's figure is the mean of several, so where it is busy most
/// of the time, the two groups of runs lie much nearer together.
constexpr double least_rise_of_a_sibling = 1.2;

/// A slow state that holds in so much more of one side's runs may be the change's own doing.
constexpr double least_lasting_shift = 2.0 / 3;

/// Which of its near cores a host picks moves a cache line's time by about this share, and lasts for minutes.
constexpr double shift_among_near_cores = 0.05;
constexpr double any_shift = std::numeric_limits<double>::infinity();

/// The probes see a sibling only between the slices, and the rest of a busy host not at all. So what the siblings
/// explain may be off by this share.
constexpr double unseen_share = 0.25;

/// A probe's logarithms, for what they show beyond all that is taken out.
struct Degrees {
    TwoSides logarithms;
    double largest_shift; ///< That may be the host's doing.
};

/// What the probes tell of the runs.
struct Host {
    std::vector<TwoSides> covariates;
    std::vector<Degrees> degrees;
    std::vector<HostChange> lasting;
};

bool have_a_state_in_common(const TwoSides& slowness) {
    const auto both_were_at = [&slowness](double state) {
        return std::min(std::ranges::count(slowness.base, state), std::ranges::count(slowness.next, state)) >=
               least_runs_in_a_state;
    };
    return both_were_at(0) || both_were_at(1);
}

void add_states(Host& host, Figure probe, const ProbeReadings& readings, double least_rise) {
    const auto& [of_base, of_next] = readings.taken();
    std::vector<double> of_both = of_base;
    of_both.insert(of_both.end(), of_next.begin(), of_next.end());
    for (const Rise& rise : rises_in(of_both, least_rise)) {
        const TwoSides slowness = readings.on_scale([&rise](double reading) { return rise.share_at(reading); });
        const bool can_be_taken_out = have_a_state_in_common(slowness);
        if (can_be_taken_out) {
            host.covariates.push_back(slowness);
        }
        // A slower BASE can hide a regression only while it stays in.
        if (slowness.shift() >= least_lasting_shift ||
            (slowness.shift() <= -least_lasting_shift && !can_be_taken_out)) {
            host.lasting.push_back({.probe = probe, .base = median(of_base), .next = median(of_next)});
        }
    }
}

void add_distance(Host& host, const std::vector<RunValue>& base, const std::vector<RunValue>& next) {
    if (const ProbeReadings readings(Figure::cache_line, base, next); readings.are_enough()) {
        add_states(host, Figure::cache_line, readings, least_rise_of_a_distance);
        host.degrees.push_back({.logarithms = readings.logarithms(), .largest_shift = shift_among_near_cores});
    }
}

void add_siblings(Host& host, const std::vector<RunValue>& base, const std::vector<RunValue>& next) {
    for (const Figure probe : {Figure::smt_probe_a, Figure::smt_probe_b}) {
        if (const ProbeReadings readings(probe, base, next); readings.are_enough()) {
            add_states(host, probe, readings, least_rise_of_a_sibling);
            host.degrees.push_back({.logarithms = readings.logarithms(), .largest_shift = any_shift});
        }
    }
    for (const Figure probe : {Figure::cache_probe_a, Figure::cache_probe_b}) {
        if (const ProbeReadings readings(probe, base, next); readings.are_enough()) {
            if (readings.overlap()) {
                host.covariates.push_back(readings.logarithms());
            }
            host.degrees.push_back({.logarithms = readings.logarithms(), .largest_shift = any_shift});
        }
    }
}

TwoSides without(const std::vector<TwoSides>& covariates, TwoSides values) {
    take_out(covariates, values);
    return values;
}

std::vector<double> logarithms_of(const std::vector<RunValue>& side) {
    std::vector<double> all;
    std::ranges::transform(side, std::back_inserter(all), [](const RunValue& run) { return std::log(run.ns); });
    return all;
}

/// By a factor, so that a value which nothing was taken out of keeps its last digit.
void set_from_logarithms(std::vector<RunValue>& side, const std::vector<double>& logarithms) {
    for (std::size_t run = 0; run < side.size(); ++run) {
        side[run].ns *= std::exp(logarithms[run] - std::log(side[run].ns));
    }
}

} // namespace

HostAdjustment even_out_host(std::vector<RunValue>& base, std::vector<RunValue>& next) {
    TwoSides values{.base = logarithms_of(base), .next = logarithms_of(next)};
    Host host;
    add_distance(host, base, next);
    const double shift_with_siblings = without(host.covariates, values).shift();
    add_siblings(host, base, next);

    Variance error = take_out(host.covariates, values);
    error = error + stated_error(unseen_share * (shift_with_siblings - values.shift()));
    for (const Degrees& one : host.degrees) {
        error = error + doubt_from(without(host.covariates, one.logarithms), values, one.largest_shift);
    }
    set_from_logarithms(base, values.base);
    set_from_logarithms(next, values.next);
    return {.error = error, .lasting = host.lasting};
}

} // namespace threadlat
