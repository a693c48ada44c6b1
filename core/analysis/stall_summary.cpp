#include "core/analysis/stall_summary.h"

#include "core/stats/period.h"

#include <algorithm>

namespace threadlat {
namespace {

void add_source(std::vector<StallSource>& sources, const StallSource& more) {
    const auto same = std::ranges::find_if(sources, [&more](const StallSource& source) {
        return source.cause == more.cause && source.culprit == more.culprit;
    });
    if (same != sources.end()) {
        same->lost_ns += more.lost_ns;
    } else if (more.lost_ns >= 1) {
        sources.push_back(more);
    }
}

void add_totals(StallSummary& summary, const StallTotals& totals) {
    summary.spanned_ns += static_cast<double>((totals.until - totals.from).count());
    for (std::size_t index = 0; index < totals.by_cause.size(); ++index) {
        const auto cause = static_cast<StallCause>(index);
        double unnamed_ns = totals.by_cause[index].lost_ns;
        for (const auto& [culprit, ns] : totals.by_cause[index].lost_to) {
            add_source(summary.sources, {.cause = cause, .culprit = culprit, .lost_ns = ns});
            unnamed_ns -= ns;
        }
        add_source(summary.sources, {.cause = cause, .lost_ns = unnamed_ns});
    }
    for (const auto& [source, count] : totals.interrupts) {
        summary.interrupts[source] += count;
    }
}

StallStretch stretch_of(const Row& row) {
    const double count = row.figures[Figure::samples].value_or(0);
    return {.watched_ns = row.figures[Figure::elapsed].value_or(0),
            .count = count,
            .lost_ns = count * row.figures[Figure::mean].value_or(0),
            .worst_ns = row.figures[Figure::max].value_or(0)};
}

/// Leaves out the stalls that are far shorter than those which take most of the time.
std::vector<double> times_of_the_long_ones(std::vector<Stall> stalls) {
    std::ranges::sort(stalls, {}, &Stall::length);
    Nanoseconds total{};
    for (const Stall& stall : stalls) {
        total += stall.length;
    }
    Nanoseconds typical{};
    for (Nanoseconds shorter{}; const Stall& stall : stalls) {
        typical = 2 * shorter < total ? stall.length : typical;
        shorter += stall.length;
    }
    std::vector<double> times;
    for (const Stall& stall : stalls) {
        if (2 * stall.length >= typical) {
            times.push_back(static_cast<double>(stall.at.count()));
        }
    }
    std::ranges::sort(times);
    return times;
}

} // namespace

bool StallSummary::is_quiet() const {
    return whole.worst_ns <= static_cast<double>(longest_quiet_stall.count()) && lost_share() <= largest_quiet_loss;
}

std::optional<StallSummary> stall_summary_of(const Measurement& row) {
    const bool counts = row.verdict.is_evidence() || row.verdict.reason == reasons::incomplete;
    if (row.key.test != stalls_test || !row.key.cpu_a || !counts) {
        return std::nullopt;
    }
    StallSummary summary{.row = &row};
    for (const RunRow& one : row.runs.used) {
        const Stalls& logged = one.run->stalls;
        if (logged.totals.contains(one.row->key)) {
            add_totals(summary, logged.totals.at(one.row->key));
            std::ranges::copy(logged.stretches.at(one.row->key), std::back_inserter(summary.stretches));
        } else {
            summary.stretches.push_back(stretch_of(*one.row));
        }
    }
    for (const StallStretch& stretch : summary.stretches) {
        summary.whole += stretch;
    }
    summary.whole.worst_ns =
        std::max(summary.whole.worst_ns, row.figures[Figure::max].value_or(0)); // A full list may lack it.
    std::ranges::stable_sort(summary.sources, std::greater{}, &StallSource::lost_ns);
    return summary.whole.watched_ns > 0 ? std::optional(summary) : std::nullopt;
}

std::optional<double> period_of(const StallSummary& summary, const StallSource& source) {
    const Word culprit(source.culprit);
    const auto is_from_source = [&](const Stall& stall) {
        return stall.cpu == summary.row->key.cpu_a && stall.cause == source.cause && stall.culprit == culprit;
    };
    std::vector<Stall> most; // Each run has a clock of its own, so one must do.
    for (const RunRow& one : summary.row->runs.used) {
        std::vector<Stall> stalls;
        std::ranges::copy_if(one.run->stalls.longest.in_any_order(), std::back_inserter(stalls), is_from_source);
        if (stalls.size() > most.size()) {
            most = std::move(stalls);
        }
    }
    return steady_period(times_of_the_long_ones(std::move(most)));
}

} // namespace threadlat
