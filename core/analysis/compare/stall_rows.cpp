#include "core/analysis/compare/stall_rows.h"

#include "core/analysis/compare/judging.h"
#include "core/analysis/stall_summary.h"
#include "core/stats/drift.h"

#include <algorithm>
#include <cmath>

namespace threadlat {
namespace {

constexpr std::size_t fewest_blocks = 4;
/// Stalls depend on all else that the machine does, so even steady ones differ by this share from one watch to the
/// next.
constexpr double least_drift_of_stalls = 0.1;

/// Whole watches vary by about this share of the variance of their blocks, since slow drift does not average out.
constexpr double lasting_share_of_drift = 0.45;

struct Yardstick {
    Metric::Known metric;
    double StallStretch::* amount;
    double negligible; ///< Less than this counts as this, so that two quiet CPUs are alike.

    [[nodiscard]] double of(const StallStretch& stretch) const {
        return metric == metrics::worst ? stretch.*amount : stretch.*amount * ns_in_a_second / stretch.watched_ns;
    }
};

constexpr double negligible_loss = largest_quiet_loss * ns_in_a_second / 10;
constexpr auto yardsticks = std::to_array<Yardstick>({
    {metrics::lost, &StallStretch::lost_ns, negligible_loss},
    {metrics::lost_to_programs, &StallStretch::preempted_ns, negligible_loss},
    {metrics::rate, &StallStretch::count, 1},
    {metrics::worst, &StallStretch::worst_ns, static_cast<double>(longest_quiet_stall.count())},
});

/// The yardstick's value in each of a few equal parts of the watch.
std::vector<double> by_block(const StallSummary& watch, const Yardstick& yardstick) {
    std::vector<StallStretch> blocks(batches_in_a_sitting);
    for (double before_ns = 0; const StallStretch& stretch : watch.stretches) {
        const double middle = watch.share_of(before_ns + (stretch.watched_ns / 2));
        blocks[std::min(static_cast<std::size_t>(middle * batches_in_a_sitting), blocks.size() - 1)] += stretch;
        before_ns += stretch.watched_ns;
    }
    std::vector<double> values;
    for (const StallStretch& block : blocks) {
        if (block.watched_ns > 0) {
            values.push_back(yardstick.of(block));
        }
    }
    return values;
}

/// Where the value of another watch of the same machine would lie. Empty if this one is too short to tell.
std::optional<Interval> range_of(const StallSummary& watch, const Yardstick& yardstick, double risk) {
    const std::vector<double> blocks = by_block(watch, yardstick);
    if (blocks.size() < fewest_blocks) {
        return std::nullopt;
    }
    const double value = yardstick.of(watch.whole);
    if (yardstick.metric ==
        metrics::worst) { // It reaches as far above this watch's worst as that lies above a usual block's.
        const double usual = std::max(median(blocks), yardstick.negligible);
        return Interval{.low = usual, .high = std::max(value * value / usual, usual)};
    }
    const auto count = static_cast<double>(blocks.size());
    double variance = 0;
    for (const double block : blocks) {
        variance += (block - value) * (block - value) / (count - 1);
    }
    const double error =
        std::hypot(std::sqrt(variance * ((1 / count) + lasting_share_of_drift)), least_drift_of_stalls * value);
    const double reach = student_t_above(risk, count - 1) * error;
    return Interval{.low = std::max(value - reach, yardstick.negligible),
                    .high = std::max(value + reach, yardstick.negligible)};
}

ComparedRow judge_by(const Yardstick& yardstick, const StallSummary& base, const StallSummary& next, double limit,
                     double risk) {
    const double before = yardstick.of(base.whole);
    const double after = yardstick.of(next.whole);
    ComparedRow row{.key = base.row->key,
                    .test = base.row->test,
                    .stat = Figure::mean,
                    .base_ns = before,
                    .new_ns = after,
                    .base_left_out = base.row->runs.omissions(),
                    .new_left_out = next.row->runs.omissions()};
    row.key.metric = yardstick.metric;
    if (std::max(before, after) <= yardstick.negligible) { // The ratio of two such figures says nothing.
        row.change = Change::same;
        row.gate = Gate::pass;
        return row;
    }
    const auto unless_zero = [&yardstick](double value) { return value > 0 ? value : yardstick.negligible; };
    const double ratio = unless_zero(after) / unless_zero(before);
    row.ratio = ratio;
    const std::optional<Interval> below = range_of(base, yardstick, risk);
    const std::optional<Interval> above = range_of(next, yardstick, risk);
    if (!below || !above) {
        row.caveat.kind = Caveat::Kind::single_run;
        return row;
    }
    const Interval interval{.low = std::min(ratio, above->low / below->high),
                            .high = std::max(ratio, above->high / below->low)};
    row.interval = interval;
    const bool passes = interval.high <= limit || after <= yardstick.negligible;
    if (interval.low > 1 || interval.high < 1) {
        row.change = interval.low > 1 ? Change::slower : Change::faster;
    } else if (passes) {
        row.change = Change::same;
    }
    if (passes || interval.low > limit) {
        row.gate = passes ? Gate::pass : Gate::regression;
    } else {
        row.caveat.kind = Caveat::Kind::might_be_over;
    }
    return row;
}

} // namespace

std::vector<ComparedRow> stall_rows(const Measurement& base, const Measurement& next, double limit, std::size_t cpus) {
    const auto differ_in = [&](Figure figure) {
        return base.figures[figure] && next.figures[figure] && base.figures[figure] != next.figures[figure];
    };
    const std::optional<StallSummary> before = stall_summary_of(base);
    const std::optional<StallSummary> after = stall_summary_of(next);
    if (!before || !after || differ_in(Figure::method) || differ_in(Figure::threshold)) {
        return {};
    }
    const bool tells_of_programs =
        before->spanned_ns > 0 && after->spanned_ns > 0 && before->whole.preempted_ns + after->whole.preempted_ns > 0;
    std::vector<ComparedRow> rows;
    for (const Yardstick& yardstick : yardsticks) {
        if (yardstick.metric != metrics::lost_to_programs || tells_of_programs) {
            rows.push_back(judge_by(yardstick, *before, *after, limit, alarm_risk / static_cast<double>(cpus)));
        }
    }
    return rows;
}

} // namespace threadlat
