#include "core/model/row_figures.h"

#include "core/model/cost_level.h"
#include "core/stats/intervals.h"
#include "core/text/quantities.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

/// Two steps of the clock, less a margin for the histogram's buckets and for steps that are no whole number of ticks.
constexpr double least_steps_in_a_median = 1.8;
/// A median `op` that is more times the mean than this does not describe the throughput.
constexpr double largest_median_over_mean = 3;
constexpr double largest_rejected_share = 0.1;
constexpr double largest_migrated_share = 0.1;
/// With fewer, even threads served in strict turns have counts that look unequal.
constexpr double least_turns_for_fairness = 4;

std::optional<double> ratio(double part, double whole) {
    return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

void set_evidence(Figures& figures, const Slice& total) {
    const Tally& tally = total.tally;
    const auto samples = static_cast<double>(total.histogram.count());
    if (tally.thread_ns > 0) {
        figures.set(Figure::mean, ratio(tally.thread_ns, tally.ops));
    } else if (tally.unsampled_ns > 0) {
        figures.set(Figure::mean,
                    std::max(total.histogram.min(), (total.histogram.sum() - tally.unsampled_ns) / samples));
    }
    for (const auto& [column, quotient] : tally.own_figures) {
        figures.set(column, ratio(quotient.part, quotient.whole));
    }
    figures.set(Figure::ops_per_s, ratio(tally.ops * 1e9, tally.wall_ns));
    figures.set(Figure::cache_line, ratio(tally.probe_ns, tally.probes));
    figures.set(Figure::margin, ratio(tally.margin_ns, tally.frames));
    figures.set(Figure::met, ratio(tally.frames_met, tally.frames));
    if (tally.busy_ns > 0) { // A coarse CPU clock may not have moved at all.
        figures.set(Figure::cpu_per_op, ratio(tally.busy_ns, tally.busy_ops));
        figures.set(Figure::cpu_share, ratio(std::min(tally.busy_ns, tally.waiting_ns), tally.waiting_ns));
    }
    figures.set(Figure::parked, ratio(tally.parked, tally.parked_of));
    figures.set(Figure::switches_per_op, ratio(tally.switches, tally.switch_ops));
    figures.set(Figure::ops_per_sample, tally.sample_ops > 0 ? tally.sample_ops / samples : 1);
    if (tally.cpu_ticks >= least_ticks_for_kernel_share) {
        figures.set(Figure::kernel_share, ratio(tally.kernel_ns, tally.cpu_ns));
    }
    if (const auto threads = static_cast<double>(total.thread_ops.size());
        threads > 1 && tally.ops >= least_turns_for_fairness * threads) {
        figures.set(Figure::fairness, jain_index(total.thread_ops));
    }
}

std::optional<double> level_of(const Row& row, const Tally& tally, const Run& run) {
    const auto typical = row.figures[Figure::p50];
    const auto solo = ratio(tally.solo_ns, tally.solo_ops);
    if (!typical || !solo || !row.key.threads() || !run.calibration || run.header.cpus.empty()) {
        return std::nullopt;
    }
    // A convoy's short uncontended spells hold most of its operations and little of its time. So take the rate of
    // switches over time, and charge it to an operation of the typical window.
    const auto per_typical_op = [&](double count) {
        return ratio(count * *typical, tally.switch_ops * row.figures[Figure::mean].value_or(0));
    };
    const CostEvidence evidence{.op_ns = *typical,
                                .solo_ns = *solo,
                                .bare_ns = tally.bare_ns > 0 ? ratio(tally.bare_ns, tally.solo_ops) : std::nullopt,
                                .threads = row.key.threads().value(),
                                .cpus = row.key.cpus_in(run.header.cpus.size()),
                                .thinks = row.key.setting.number(sweeps::think).has_value(),
                                .switches_per_op = per_typical_op(tally.switches),
                                .sleeps_per_op = per_typical_op(tally.sleeps).value_or(0),
                                .kernel_share = row.figures[Figure::kernel_share],
                                .kernel_ticks = tally.cpu_ticks};
    return cost_level(evidence,
                      {.atomic_ns = tally.atomic_ns / tally.solo_ops, .syscall_ns = tally.syscall_ns / tally.solo_ops});
}

void suspect(Row& row, Reason::Known reason, std::string note, Remedy remedy = {}) {
    row.verdict.worsen({.status = Status::suspect, .reason = reason, .note = std::move(note), .remedy = remedy});
}

void check_emulation(Row& row, const RunHeader& header) {
    if (header.machine.contains("emulated_on")) {
        suspect(row, reasons::emulated, "The program was emulated, so this is not what the CPU itself takes.");
    }
}

void check_migrations(Row& row, const Tally& tally) {
    if (tally.migrated == 0) {
        return;
    }
    const double samples = row.figures[Figure::samples].value_or(0);
    std::string note = fmt::format("{:.0f} of {:.0f} threads began on another CPU, and their times include moving.",
                                   tally.migrated, samples);
    if (tally.migrated > largest_migrated_share * samples) {
        suspect(row, reasons::migrated, std::move(note), by_option(sweeps::placement.option, placements::unpinned));
    } else {
        row.verdict.worsen({.note = std::move(note)});
    }
}

void check_rejections(Row& row, const Tally& tally) {
    if (tally.rejected == 0) {
        return;
    }
    const double share = tally.rejected / (tally.rejected + row.figures[Figure::samples].value_or(0));
    std::string note =
        fmt::format("{:.0f} samples were rejected: negative, or taken on the wrong CPU.", tally.rejected);
    if (share > largest_rejected_share) {
        suspect(row, reasons::rejected_samples, std::move(note));
    } else {
        row.verdict.worsen({.note = std::move(note)});
    }
}

/// The median of `op` is over windows of time, and its mean over operations.
void check_median_against_mean(Row& row, const Tally& tally) {
    const auto mean = ratio(tally.thread_ns, tally.ops);
    const double times = row.figures[Figure::p50].value_or(0) / mean.value_or(0);
    if (mean > 0 && times > largest_median_over_mean) {
        suspect(row, reasons::uneven,
                fmt::format("The median is {} times the mean: most operations came in bursts, with stalls between "
                            "them. Go by the throughput, or close other programs.",
                            format_ratio(times)));
    }
}

/// A sample that averages many operations divides the clock's step among them.
void set_resolution(Row& row, const Tally& tally, const Run& run) {
    if (!run.calibration || run.calibration->step_ns <= 0) {
        return;
    }
    const double threads = tally.thread_ns > 0 ? ratio(tally.thread_ns, tally.wall_ns).value_or(1) : 1;
    const double resolution = run.calibration->step_ns * threads / row.figures[Figure::ops_per_sample].value_or(1);
    row.figures.set(Figure::resolution, resolution);
    const double least_median = least_steps_in_a_median * resolution;
    if (row.histogram.min() < least_median && row.histogram.quantile(0.5) < least_median) {
        suspect(row, reasons::coarse_clock,
                fmt::format("The median is under two steps of the clock, which moves {} at a time. Read these figures "
                            "to the nearest step.",
                            format_time(run.calibration->step_ns)));
    }
}

Verdict without_samples(const Tally& tally) {
    if (tally.rejected > 0) {
        return {.status = Status::skipped,
                .reason = reasons::no_samples,
                .note = "No sample could be used: each was negative, or the OS ran the thread on another CPU.",
                .remedy = by_option(sweeps::placement.option, placements::unpinned)};
    }
    return {.status = Status::skipped,
            .reason = reasons::no_samples,
            .note = "The budget ended before the first sample. Give it more time.",
            .remedy = by_option(options::time)};
}

} // namespace

void set_distribution(Figures& figures, const Histogram& histogram) {
    const auto count = static_cast<double>(histogram.count());
    figures.set(Figure::samples, count);
    figures.set(Figure::min, histogram.min());
    figures.set(Figure::max, histogram.max());
    figures.set(Figure::mean, histogram.sum() / count);
    constexpr std::array percentiles{Figure::p10, Figure::p50, Figure::p90, Figure::p99, Figure::p999};
    std::array<double, percentiles.size()> shares{};
    std::ranges::transform(percentiles, shares.begin(), share_of);
    std::array<std::uint64_t, percentiles.size()> ranks{};
    std::ranges::transform(shares, ranks.begin(), [&histogram](double share) { return histogram.rank_of(share); });
    std::array<double, percentiles.size()> values{};
    histogram.at_ranks(ranks, values);
    for (std::size_t i = 0; i < shares.size(); ++i) {
        figures.set(percentiles[i],
                    supports_quantile(histogram.count(), shares[i]) ? std::optional(values[i]) : std::nullopt);
    }
    if (const auto interval = median_interval(histogram)) {
        figures.set(Figure::p50_low, interval->low);
        figures.set(Figure::p50_high, interval->high);
    }
}

Row summarise(Slice&& total, const Run& run, const Layout& layout) {
    Row row{.key = std::move(total.key), .verdict = std::move(total.verdict)};
    if (const auto method = run.header.tests.find(row.key.test); method != run.header.tests.end()) {
        row.primitive = Word(method->second.primitive);
        row.figures.set(Figure::method, method->second.method);
    }
    if (row.key.cpu_a && row.key.cpu_b) {
        row.relation = Word(layout.relation(*row.key.cpu_a, *row.key.cpu_b));
    }
    if (total.tally.elapsed_ns > 0) {
        row.figures.set(Figure::elapsed, total.tally.elapsed_ns);
    }
    if (total.histogram.empty() && total.tally.watched_ns > 0) {
        row.figures.set(Figure::samples, row.verdict.has_figures() ? std::optional(0.0) : std::nullopt);
    } else if (total.histogram.empty() && !total.more) {
        row.verdict.worsen(without_samples(total.tally));
    }
    // What a failed row measured before it failed cannot be trusted either.
    if (row.verdict.has_figures() && !total.histogram.empty()) {
        set_distribution(row.figures, total.histogram);
        set_evidence(row.figures, total);
        if (!total.idle_ns.empty()) {
            row.idle_state = Word(std::ranges::max_element(total.idle_ns, {}, &IdleStays::value_type::second)->first);
        }
        row.histogram = std::move(total.histogram);
        check_emulation(row, run.header);
        check_migrations(row, total.tally);
        check_rejections(row, total.tally);
        if (row.verdict.status == Status::ok) { // What spoils a trial spoils the evidence for its level too.
            row.figures.set(Figure::level, level_of(row, total.tally, run));
        }
        check_median_against_mean(row, total.tally);
        set_resolution(row, total.tally, run);
    }
    return row;
}

} // namespace threadlat
