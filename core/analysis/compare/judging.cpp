#include "core/analysis/compare/judging.h"

#include "core/analysis/compare/host_states.h"
#include "core/analysis/compare/run_ratio.h"

#include <algorithm>
#include <cmath>

namespace threadlat {
namespace {

using Kind = Caveat::Kind;

constexpr double pass_risk = 0.05; ///< One-sided, as is usual for showing that two things are equivalent.

/// How much a program on other CPUs can slow a row: through an SMT sibling, a shared cache or the turbo limit.
constexpr double largest_effect_of_load = 2;

/// What disturbs or starves a run may be the very change that is on trial. So NEW cannot pass with more runs missing.
constexpr double largest_missing_share = 0.2;

/// Why the two sides' figures cannot be set against each other, if they cannot.
std::optional<Caveat> obstacle_to_a_ratio(const Match& match, const ComparedRow& row) {
    if (!row.ratio) {
        return Caveat{.kind = Kind::lacks_statistic, .side = row.base_ns ? Side::next : Side::base};
    }
    if (!match.base.has_method_of(match.next)) {
        return Caveat{.kind = Kind::methods_differ};
    }
    for (const Side side : {Side::base, Side::next}) {
        const Verdict verdict = (side == Side::base ? match.base : match.next).verdict();
        if (verdict.status != Status::ok) {
            return Caveat{.kind = Kind::mostly_suspect, .side = side, .reason = verdict.reason};
        }
    }
    return std::nullopt;
}

std::optional<Caveat> obstacle_to_a_pass(const Match& match, const ComparedRow& row) {
    if (const auto obstacle = missing_runs(match)) {
        return obstacle;
    }
    if (match.next.lacking_share() > match.base.lacking_share() + largest_missing_share) {
        return Caveat{.kind = Kind::lacks_statistic};
    }
    if (!row.host_changes.empty()) {
        return Caveat{.kind = Kind::host_changed};
    }
    return match.layouts_differ ? std::optional(Caveat{.kind = Kind::layouts_differ}) : std::nullopt;
}

/// The side that ran beside other programs, if only one did.
std::optional<Side> loaded_side_of(const Match& match) {
    if (match.base.is_mostly_beside_load() == match.next.is_mostly_beside_load()) {
        return std::nullopt;
    }
    return match.base.is_mostly_beside_load() ? Side::base : Side::next;
}

void judge_ratio(ComparedRow& row, const Match& match, const RatioEstimate& estimate, double limit, double risk) {
    const std::optional<Interval> of_readings = estimate.interval(risk, pass_risk);
    if (!of_readings) {
        row.caveat = obstacle_to_a_pass(match, row).value_or(Caveat{.kind = Kind::single_run});
        return;
    }
    // The runs' spread is not all that can move a ratio. The clock's step can, and so can load on one side.
    const std::optional<Side> loaded_side = loaded_side_of(match);
    const double load_below = loaded_side == Side::next ? largest_effect_of_load : 1;
    const double load_above = loaded_side == Side::base ? largest_effect_of_load : 1;
    const double reach_below = load_below * (1 + (row.step_ns / estimate.base()));
    const double reach_above = load_above * (1 + (row.step_ns / estimate.next()));
    const Interval interval{.low = of_readings->low / reach_below, .high = of_readings->high * reach_above};
    row.interval = interval;

    // Where the clock's step is over the limit, no number of runs could pass the widened interval. So a row passes if
    // its readings do, and its caveat says what the clock may hide.
    const bool is_within_limit = of_readings->high * load_above <= limit;
    const std::optional<Caveat> obstacle = obstacle_to_a_pass(match, row);
    if (interval.low > 1 && row.ratio > least_named_change) {
        row.change = Change::slower;
    } else if (row.ratio < 1 / least_named_change && estimate.interval(risk, risk).value().high * reach_above < 1) {
        row.change = Change::faster;
    } else if (is_within_limit && (!obstacle || obstacle->kind == Kind::layouts_differ)) {
        row.change = Change::same;
    }

    if (interval.low > limit) {
        row.gate = Gate::regression;
    } else if (obstacle) {
        row.caveat = *obstacle;
    } else if (is_within_limit) {
        row.gate = Gate::pass;
        row.caveat.kind = interval.high > limit ? Kind::clock_step : Kind::none;
    } else {
        row.caveat = {.kind = loaded_side ? Kind::other_load : Kind::might_be_over,
                      .side = loaded_side.value_or(Side::next)};
    }
}

std::optional<double> centre_of(const RunSeries& side) {
    const std::vector<double> values = side.values();
    return values.empty() ? std::nullopt : std::optional(std::exp(LogSample(values).mean));
}

} // namespace

std::optional<Caveat> missing_runs(const Match& match) {
    const Omissions& left_out = match.next.left_out();
    if (match.base.has_runs_apart() || match.next.has_runs_apart()) {
        return Caveat{.kind = Kind::mixed_runs, .side = match.next.has_runs_apart() ? Side::next : Side::base};
    }
    if (static_cast<double>(left_out.count) > largest_missing_share * static_cast<double>(left_out.of) ||
        left_out.by_reason.contains(reasons::too_slow)) {
        return Caveat{.kind = Kind::runs_left_out, .reason = left_out.reason()};
    }
    return std::nullopt;
}

ComparedRow judge(const Match& match, double limit, std::size_t row_count) {
    ComparedRow row = match.row;
    row.base_ns = centre_of(match.base);
    row.new_ns = centre_of(match.next);
    row.base_left_out = match.base.left_out();
    row.new_left_out = match.next.left_out();
    row.step_ns = std::max(match.base.resolution_ns(), match.next.resolution_ns());
    std::optional<RatioEstimate> estimate;
    if (row.base_ns && row.new_ns) {
        std::vector<RunValue> base = match.base.by_run();
        std::vector<RunValue> next = match.next.by_run();
        const HostAdjustment adjustment = even_out_host(base, next);
        row.host_changes = adjustment.lasting;
        estimate = ratio_of_runs(base, next).widened_by(adjustment.error);
        row.base_ns = estimate->base();
        row.new_ns = estimate->next();
        row.ratio = estimate->next() / estimate->base();
    }

    if (match.next.has_failed()) {
        row.change = Change::failed;
        row.gate = match.base.has_failed() ? Gate::inconclusive : Gate::regression;
        row.caveat.kind = match.base.has_failed() ? Kind::fails_on_both_sides : Kind::fails_only_in_new;
    } else if (!match.next.is_measured()) {
        row.change = Change::missing;
        row.caveat.kind = match.layouts_differ ? Kind::no_such_tier : Kind::not_measured;
    } else if (const auto obstacle = obstacle_to_a_ratio(match, row)) {
        row.caveat = *obstacle;
    } else {
        // Any one row can raise a false alarm, so the lower ends share that risk. Passing needs every row at once,
        // which only gets harder with more rows, so the upper ends need no such allowance.
        const double risk = alarm_risk / static_cast<double>(row_count * match.picked_from);
        judge_ratio(row, match, estimate.value(), limit, risk);
    }
    return row;
}

} // namespace threadlat
