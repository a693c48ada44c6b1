#include "core/analysis/compare/host_states.h"

#include "core/stats/levels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace threadlat {
namespace {

struct Probe {
    Figure figure;
    double least_slow_over_fast; ///< Smaller differences in its readings are no other state, and count as a change.
};

constexpr std::array probes{Probe{.figure = Figure::cache_line, .least_slow_over_fast = 2},
                            Probe{.figure = Figure::smt_probe_a, .least_slow_over_fast = 1.4},
                            Probe{.figure = Figure::smt_probe_b, .least_slow_over_fast = 1.4}};

constexpr std::ptrdiff_t least_runs_in_a_state = 3;
constexpr double share_that_is_a_whole_side = 0.95;

std::vector<double> readings_of(const std::vector<RunValue>& side, Figure probe) {
    std::vector<double> all;
    for (const RunValue& one : side) {
        if (const auto reading = (*one.figures)[probe]; reading > 0) {
            all.push_back(reading.value());
        }
    }
    return all;
}

/// One side's runs, by where they lie on one rise of a probe. The sums are about the side's own means.
struct Mix {
    Mix(const std::vector<RunValue>& side, Figure probe, const Rise& rise) : count(static_cast<double>(side.size())) {
        std::vector<double> values;
        for (const RunValue& one : side) {
            slowness.push_back(rise.share_at((*one.figures)[probe].value_or((rise.low + rise.high) / 2)));
            values.push_back(one.ns);
        }
        mean = std::reduce(slowness.begin(), slowness.end()) / count;
        for (std::size_t run = 0; run < side.size(); ++run) {
            const double offset = slowness[run] - mean;
            products += offset * std::log(values[run]);
            squares += offset * offset;
        }
        log_squares = LogSample(values).spread.value * (count - 1);
    }

    [[nodiscard]] bool was_at(double state) const {
        return std::ranges::count(slowness, state) >= least_runs_in_a_state;
    }

    /// Gives the side another mean slowness.
    void move_to(double target, double cost_of_slow, std::vector<RunValue>& side) const {
        for (std::size_t run = 0; run < side.size(); ++run) {
            side[run].ns *= std::exp(cost_of_slow * (target - slowness[run]));
        }
    }

    double count;
    std::vector<double>
        slowness; ///< 0 or 1, or a half for a run whose state changed while it measured, or is not known.
    double mean = 0;
    double squares = 0;     ///< Of each run's slowness.
    double log_squares = 0; ///< Of the logarithm of its time.
    double products = 0;    ///< Of the two.
};

/// A few slow runs in BASE must not excuse a NEW that was slow throughout.
bool has_changed_for_good(const Mix& before, const Mix& after) {
    const auto both_were_at = [&](double state) { return before.was_at(state) && after.was_at(state); };
    const bool has_turned_slow = before.mean < 1.0 / 2 && after.mean >= share_that_is_a_whole_side;
    return has_turned_slow || (!both_were_at(0) && !both_were_at(1));
}

/// What the slow state costs, as a logarithm. It is learned inside each side, so that no change between the sides can
/// pass for it. This is an analysis of covariance.
struct CostOfSlow {
    CostOfSlow(const Mix& before, const Mix& after) {
        constexpr double fitted = 3; // Two means and the cost.
        const double squares = before.squares + after.squares;
        const double freedom = before.count + after.count - fitted;
        value = (before.products + after.products) / squares;
        const double unexplained = before.log_squares + after.log_squares - (value * value * squares);
        const double noise = std::max(0.0, unexplained) / freedom;
        // The cost is only an estimate, and fitting it makes the runs seem to vary a little less than they do.
        const double shift = after.mean - before.mean;
        const double overfit = ((1 / before.count) + (1 / after.count)) / freedom;
        error = {.value = noise * ((shift * shift / squares) + overfit), .degrees_of_freedom = freedom};
    }

    double value = 0;
    Variance error;
};

void even_out(const Probe& probe, std::vector<RunValue>& base, std::vector<RunValue>& next, Evening& evening) {
    const std::vector<double> of_base = readings_of(base, probe.figure);
    const std::vector<double> of_next = readings_of(next, probe.figure);
    if (std::min(std::ssize(of_base), std::ssize(of_next)) < least_runs_in_a_state) {
        return;
    }
    std::vector<double> of_both = of_base;
    of_both.insert(of_both.end(), of_next.begin(), of_next.end());
    const HostChange change{.probe = probe.figure, .base = median(of_base), .next = median(of_next)};
    const auto [less, more] = std::minmax(change.base, change.next);
    for (const Rise& rise : rises_in(of_both, probe.least_slow_over_fast)) {
        const Mix before(base, probe.figure, rise);
        const Mix after(next, probe.figure, rise);
        if (has_changed_for_good(before, after)) {
            if (more >= probe.least_slow_over_fast * less) {
                evening.lasting.push_back(change);
            }
        } else if (before.squares + after.squares >= 1) {
            const CostOfSlow cost(before, after);
            before.move_to(before.mean, cost.value, base);
            after.move_to(before.mean, cost.value, next);
            evening.error = evening.error + cost.error;
        }
    }
}

} // namespace

Evening even_out_host(std::vector<RunValue>& base, std::vector<RunValue>& next) {
    Evening evening;
    for (const Probe& probe : probes) {
        even_out(probe, base, next, evening);
    }
    return evening;
}

} // namespace threadlat
