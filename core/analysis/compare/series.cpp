#include "core/analysis/compare/series.h"

#include "core/stats/intervals.h"

#include <algorithm>

namespace threadlat {

void RunSeries::add(const Repeats& repeats) {
    const Verdict verdict = repeats.verdict();
    if (verdict.status == Status::failed) {
        failure_ = verdict;
    }
    has_runs_apart_ = has_runs_apart_ || std::ranges::count(repeats.left_out, LeftOut::Why::apart, &LeftOut::why) != 0;
    if (!verdict.has_figures()) {
        return;
    }
    for (const RunRow& one : repeats.used) {
        add_run(one);
    }
    ++members_;
    left_out_ += repeats.omissions();
    // A coarse clock is no doubt where its step is known, since the interval then allows for it.
    if (!verdict.is_evidence() || (verdict.reason == reasons::coarse_clock && resolution_ns_ == 0)) {
        ++doubtful_members_;
        doubt_.worsen(verdict);
        if (repeats.used.front().row->key.is_map_pair()) {
            left_out_ += {.count = repeats.used.size(), .by_reason = {{verdict.reason, repeats.used.size()}}};
        }
    }
}

void RunSeries::add_run(const RunRow& one) {
    const Row& row = *one.row;
    const double step_ns = row.figures[Figure::resolution].value_or(0);
    const auto figure = row.figures[stat_];
    const double ns = figure == 0 ? step_ns / 2 : figure.value_or(0); // A zero lies within the clock's first step.
    if (ns > 0) {
        std::vector<double>& of_run = values_[one.run];
        if (of_run.empty()) {
            runs_.push_back({.run = one.run, .sitting = one.sitting, .figures = &row.figures});
        }
        of_run.push_back(ns);
    } else {
        ++lacking_;
    }
    ++used_;
    beside_load_ += row.verdict.reason == reasons::other_load ? 1U : 0U;
    resolution_ns_ = std::max(resolution_ns_, step_ns);
    method_ = method_ ? method_ : row.figures[Figure::method];
    threshold_ = threshold_ ? threshold_ : row.figures[Figure::threshold];
    if (!row.relation.empty()) {
        relations_.insert(row.relation);
    }
}

std::vector<RunValue> RunSeries::by_run() const {
    std::vector<RunValue> all = runs_;
    for (RunValue& one : all) {
        one.ns = median(values_.at(one.run));
    }
    return all;
}

std::vector<double> RunSeries::values() const {
    std::vector<double> all;
    std::ranges::transform(by_run(), std::back_inserter(all), &RunValue::ns);
    return all;
}

Verdict RunSeries::verdict() const { return failure_.value_or(2 * doubtful_members_ > members_ ? doubt_ : Verdict{}); }

double RunSeries::lacking_share() const {
    return used_ == 0 ? 1 : static_cast<double>(lacking_) / static_cast<double>(used_);
}

bool RunSeries::has_method_of(const RunSeries& other) const {
    const auto agree = [](const auto& mine, const auto& theirs) { return !mine || !theirs || mine == theirs; };
    return agree(method_, other.method_) && agree(threshold_, other.threshold_);
}

} // namespace threadlat
