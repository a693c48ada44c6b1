#include "core/analysis/compare/series.h"

#include "core/stats/two_sample.h"

#include <algorithm>
#include <ranges>

namespace threadlat {
namespace {

/// Zero if the row lacks it. A figure of zero has no logarithm, and lies within the clock's first step.
double value_of(const Row& row, Figure figure) {
    const std::optional<double> ns = row.figures[figure];
    return ns == 0 ? row.figures[Figure::resolution].value_or(0) / 2 : ns.value_or(0);
}

/// Empty if it has none. A coarse clock is no doubt where its step is known, since the interval then allows for it.
Reason doubt_about(const Row& row) {
    const Verdict& verdict = row.verdict;
    const bool has_unknown_step = verdict.reason == reasons::coarse_clock && !row.figures[Figure::resolution];
    if (verdict.tells_of_other_load() || (verdict.is_evidence() && !has_unknown_step)) {
        return {};
    }
    return verdict.reason.empty() ? Reason(name_of(verdict.status)) : verdict.reason;
}

} // namespace

void RunSeries::add(const Repeats& repeats) {
    has_failed_ = has_failed_ || repeats.verdict().status == Status::failed;
    for (const RunRow& one : repeats.used) {
        add_run(one);
    }
    for (const LeftOut& one : repeats.left_out) {
        if (one.why == LeftOut::Why::disturbed) {
            add_run(one.from);
        } else if (!repeats.used.empty()) {
            missing_.add(one.reason);
        }
    }
}

void RunSeries::add_run(const RunRow& one) {
    const Row& row = *one.row;
    RowsOfRun& own = runs_[one.place];
    own.run = {.run = one.run, .sitting = one.sitting};
    own.rows.push_back(&row);

    missing_.add({});
    disturbed_.add(row.verdict.tells_of_other_load() ? row.verdict.reason : Reason());
    doubtful_.add(doubt_about(row));
    resolution_ns_ = std::max(resolution_ns_, row.figures[Figure::resolution].value_or(0));
    method_ = method_ ? method_ : row.figures[Figure::method];
    threshold_ = threshold_ ? threshold_ : row.figures[Figure::threshold];
    if (!row.relation.empty()) {
        relations_.insert(row.relation);
    }
}

std::vector<RunValue> RunSeries::by_run(Figure figure) const {
    std::vector<RunValue> all;
    for (const RowsOfRun& one : runs_ | std::views::values) {
        std::vector<double> of_rows;
        for (const Row* row : one.rows) {
            if (const double ns = value_of(*row, figure); ns > 0) {
                of_rows.push_back(ns);
            }
        }
        if (!of_rows.empty()) {
            all.emplace_back(one.run).ns = median(std::move(of_rows));
        }
    }
    return all;
}

std::vector<double> RunSeries::values(Figure figure) const {
    std::vector<double> all;
    std::ranges::transform(by_run(figure), std::back_inserter(all), &RunValue::ns);
    return all;
}

std::optional<double> RunSeries::mean_of(Figure figure) const {
    const std::vector<double> all = values(figure);
    return all.empty() ? std::nullopt : std::optional(geometric_mean(all));
}

Omissions RunSeries::lacking(Figure figure) const {
    const Reason few_samples = reasons::few_samples;
    Omissions all;
    for (const RowsOfRun& one : runs_ | std::views::values) {
        for (const Row* row : one.rows) {
            all.add(value_of(*row, figure) > 0 ? Reason() : few_samples);
        }
    }
    return all;
}

bool RunSeries::has_method_of(const RunSeries& other) const {
    const auto agree = [](const auto& mine, const auto& theirs) { return !mine || !theirs || mine == theirs; };
    return agree(method_, other.method_) && agree(threshold_, other.threshold_);
}

} // namespace threadlat
