#include "core/analysis/compare/judging.h"

#include "core/stats/drift.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace threadlat {
namespace {

using Kind = Caveat::Kind;

/// One-sided, as is usual for showing equivalence. A pass needs every row at once, so this needs no sharing.
constexpr double pass_risk = 0.05;

/// One sitting cannot show its own drift, and on a quiet guest sittings differ by up to about this factor.
constexpr double usual_drift = 1.1;

/// The two sides differ in a trouble if one has it in this much more of its runs.
constexpr double least_share_of_runs = 0.2;

Sittings sittings_of(const std::vector<RunValue>& side) {
    Sittings sittings;
    for (std::size_t index = 0; index < side.size(); ++index) {
        if (index == 0 || side[index].sitting != side[index - 1].sitting) {
            sittings.emplace_back();
        }
        sittings.back().push_back(side[index].ns);
    }
    return sittings;
}

/// NEW over BASE, in each pair of runs that took turns.
std::vector<double> ratios_of_pairs(const std::vector<RunValue>& base, const std::vector<RunValue>& next) {
    std::map<std::uint32_t, double> partners;
    for (const RunValue& one : base) {
        partners[one.run->header.turn.value().pair] = one.ns;
    }
    std::vector<double> ratios;
    for (const RunValue& one : next) {
        if (const auto partner = partners.find(one.run->header.turn.value().pair); partner != partners.end()) {
            ratios.push_back(one.ns / partner->second);
        }
    }
    return ratios;
}

/// The clock's step as a share of the figure, where the runs vary too little to average its rounding away. A mean
/// averages it away in any case.
double rounding_of(const RunSeries& side, Figure stat) {
    const std::vector<double> values = side.values(stat);
    if (stat == Figure::mean || values.size() < 2) {
        return 0;
    }
    const double step = side.resolution_ns() / geometric_mean(values);
    const double deviation = std::sqrt(variance_of_mean(values).value * static_cast<double>(values.size()));
    return 2 * deviation < step ? step : 0;
}

double rounding_of(const Match& match, Figure stat) {
    return std::max(rounding_of(match.base, stat), rounding_of(match.next, stat));
}

/// Factors around the measured ratio.
struct Margins {
    double of_alarm = 1; ///< For calling a row changed.
    double of_pass = 1;
    double of_drift = 1; ///< A change is sure only if its whole interval lies beyond this.
};

/// Empty if a side has a single value.
std::optional<Margins> margins_of(const ComparedRow& row, const Match& match, const Terms& terms) {
    const std::vector<RunValue> base = match.base.by_run(row.stat);
    const std::vector<RunValue> next = match.next.by_run(row.stat);
    const double risk = alarm_risk / static_cast<double>(terms.row_count * match.picked_from);
    if (terms.took_turns) {
        const std::vector<double> ratios = ratios_of_pairs(base, next);
        if (ratios.size() < 2) {
            return std::nullopt;
        }
        const Variance variance = variance_of_mean(ratios);
        return Margins{.of_alarm = variance.margin(risk), .of_pass = variance.margin(pass_risk)};
    }
    if (base.size() < 2 || next.size() < 2) {
        return std::nullopt;
    }
    const Sittings before = sittings_of(base);
    const Sittings after = sittings_of(next);
    const double drift = row.role == ComparedRow::Role::tail ? least_tail_limit : usual_drift;
    const auto sittings = static_cast<double>(std::min(before.size(), after.size()));
    return Margins{.of_alarm = margin_with_drift(before, after, risk),
                   .of_pass = margin_with_drift(before, after, pass_risk),
                   .of_drift = std::pow(drift, 1 / std::sqrt(sittings))};
}

/// Exact for a fifth of 30 runs, which a difference of two shares need not be.
bool has_more(const Omissions& these, const Omissions& others) {
    return static_cast<float>(these.share() - others.share()) >= static_cast<float>(least_share_of_runs);
}

std::optional<ConditionChange> load_change(const Match& match, Figure stat) {
    const Omissions& before = match.base.disturbed();
    const Omissions& after = match.next.disturbed();
    if (!has_more(before, after) && !has_more(after, before)) {
        return std::nullopt;
    }
    const RunSeries& busier = has_more(after, before) ? match.next : match.base;
    const auto program_of = [](const RunValue& one) {
        return one.run->busy_program.empty() ? std::nullopt : std::optional(one.run->busy_program);
    };
    return ConditionChange{.base = before.share(),
                           .next = after.share(),
                           .reason = busier.disturbed().reason(),
                           .program = commonest(busier.by_run(stat), program_of).value_or("")};
}

std::optional<ConditionChange> distance_change(const Match& match) {
    const std::optional<double> before = match.base.mean_of(Figure::cache_line);
    const std::optional<double> after = match.next.mean_of(Figure::cache_line);
    if (!before || !after || std::max(*after / *before, *before / *after) <= usual_drift) {
        return std::nullopt;
    }
    return ConditionChange{.base = *before, .next = *after};
}

/// Empty if it holds of both.
std::optional<Side> side_where(bool holds_of_base, bool holds_of_new) {
    if (holds_of_base && holds_of_new) {
        return std::nullopt;
    }
    return holds_of_base ? Side::base : Side::next;
}

/// Why the two sides' figures cannot be set against each other, if they cannot.
std::optional<Caveat> obstacle_to_a_ratio(const ComparedRow& row, const Match& match) {
    const RunSeries& base = match.base;
    const RunSeries& next = match.next;
    if (base.has_failed() || next.has_failed()) {
        return Caveat{.kind = Kind::failed, .side = side_where(base.has_failed(), next.has_failed())};
    }
    if (!base.is_measured() || !next.is_measured()) {
        return Caveat{.kind = Kind::not_measured, .side = side_where(!base.is_measured(), !next.is_measured())};
    }
    if (!row.ratio) {
        return Caveat{.kind = Kind::lacks_statistic, .side = side_where(!row.base_ns, !row.new_ns)};
    }
    if (!base.has_method_of(next)) {
        return Caveat{.kind = Kind::methods_differ};
    }
    const auto is_in_doubt = [](const RunSeries& side) { return 2 * side.doubtful().count > side.doubtful().of; };
    if (is_in_doubt(base) || is_in_doubt(next)) {
        return Caveat{.kind = Kind::mostly_suspect,
                      .side = side_where(is_in_doubt(base), is_in_doubt(next)),
                      .reason = (is_in_doubt(next) ? next : base).doubtful().reason()};
    }
    return std::nullopt;
}

/// Why the row cannot have this verdict, whatever its interval. Other load on one side may have made a regression, or
/// hidden one.
std::optional<Caveat> obstacle_to(Gate gate, const ComparedRow& row, const Match& match) {
    if (row.load && row.load->worse_side() == (gate == Gate::regression ? Side::next : Side::base)) {
        return Caveat{.kind = Kind::other_load, .side = row.load->worse_side()};
    }
    if (gate == Gate::regression) {
        return std::nullopt;
    }
    return match.layouts_differ ? Caveat{.kind = Kind::layouts_differ} : missing_runs(match, row.stat);
}

void decide(ComparedRow& row, const Match& match, const Margins& margins, double limit) {
    const double ratio = row.ratio.value();
    const double rounding = 1 + rounding_of(match, row.stat);
    const double of_alarm = std::max(margins.of_alarm, rounding);
    const double of_pass = std::max(margins.of_pass, rounding);

    // Where a host puts a guest's CPUs is chance. So the interval also takes in the ratio that the row would have if it
    // followed their distance one for one.
    const double moved = row.distance ? row.distance->next / row.distance->base : 1;
    const double lowest = ratio / std::max(moved, 1.0);
    const double highest = ratio / std::min(moved, 1.0);
    const Interval interval{.low = lowest / of_alarm, .high = highest * of_pass};
    row.interval = interval;

    if (interval.low > margins.of_drift && ratio > least_named_change) {
        row.change = Change::slower;
    } else if (highest * of_alarm < 1 / margins.of_drift && ratio < 1 / least_named_change) {
        row.change = Change::faster;
    } else if (interval.high <= limit) {
        row.change = Change::same;
    }

    const bool is_over = row.change == Change::slower && interval.low > limit;
    const Gate gate = is_over ? Gate::regression : Gate::pass;
    if (const auto obstacle = obstacle_to(gate, row, match)) {
        row.caveat = *obstacle;
    } else if (is_over || interval.high <= limit) {
        row.gate = gate;
    } else if (row.distance) {
        row.caveat = {.kind = Kind::cpus_moved, .side = row.distance->worse_side()};
    } else {
        row.caveat.kind = Kind::might_be_over;
    }
}

Omissions left_out_of(const RunSeries& side, Figure stat) {
    Omissions all = side.missing();
    if (const Omissions lacking = side.lacking(stat); lacking.share() < 1) { // Or else the caveat says so.
        all += {.count = lacking.count, .by_reason = lacking.by_reason};
    }
    return all;
}

} // namespace

Figure resolving_figure(const Match& match) {
    constexpr double largest_rounding = 0.05;
    const bool has_means = match.base.mean_of(Figure::mean) && match.next.mean_of(Figure::mean);
    return has_means && rounding_of(match, match.row.stat) > largest_rounding ? Figure::mean : match.row.stat;
}

std::optional<Caveat> missing_runs(const Match& match, Figure stat) {
    // What starves a run of samples may be the very change.
    const bool lacks_samples = has_more(match.next.lacking(stat), match.base.lacking(stat));
    const bool lacks_runs = match.base.missing().count + match.next.missing().count != 0;
    return lacks_samples || lacks_runs ? std::optional(Caveat{.kind = Kind::runs_left_out}) : std::nullopt;
}

ComparedRow judge(ComparedRow row, const Match& match, const Terms& terms) {
    row.base_ns = match.base.mean_of(row.stat);
    row.new_ns = match.next.mean_of(row.stat);
    row.base_left_out = left_out_of(match.base, row.stat);
    row.new_left_out = left_out_of(match.next, row.stat);
    if (row.base_ns && row.new_ns) {
        row.ratio = *row.new_ns / *row.base_ns;
    }
    if (row.ratio &&
        !terms.took_turns) { // By turns, chance decides the order, so any lasting difference is the change's.
        row.load = load_change(match, row.stat);
        row.distance = distance_change(match);
    }

    if (const auto obstacle = obstacle_to_a_ratio(row, match)) {
        row.caveat = *obstacle;
    } else if (const auto margins = margins_of(row, match, terms)) {
        const bool is_tail = row.role == ComparedRow::Role::tail;
        decide(row, match, *margins, is_tail ? std::max(least_tail_limit, terms.limit) : terms.limit);
    } else {
        row.caveat.kind = Kind::single_run;
    }

    if (row.caveat.kind == Kind::failed) {
        row.change = Change::failed;
        row.gate = row.caveat.side == Side::next ? Gate::regression : Gate::inconclusive;
    } else if (row.caveat.kind == Kind::not_measured) {
        row.change = Change::missing;
    }
    return row;
}

} // namespace threadlat
