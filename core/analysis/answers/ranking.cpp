#include "core/analysis/answers/ranking.h"

#include "core/stats/two_sample.h"

#include <algorithm>

namespace threadlat {
namespace {

using Place = Standing::Place;

constexpr double risk_at_each_end = 0.025;
/// Of the margin. A rival that is surely slower, but perhaps by less than this, can still tie.
constexpr double least_lead = 0.3;
constexpr std::size_t runs_that_usually_decide = 8;

std::vector<double> values_of(const Measurement& row, Figure figure) {
    std::vector<double> values;
    for (const RunRow& one : row.runs.used) {
        if (const double value = one.row->figures[figure].value_or(0); value > 0) {
            values.push_back(value);
        }
    }
    return values;
}

/// Where one run stands for all: its own sampling error, and the margin for what the next process would do differently.
Interval interval_of_one_run(const Standing& one, Figure figure, double margin) {
    const auto within = figure == Figure::mean ? std::nullopt : quantile_interval(one.row->histogram, share_of(figure));
    const Interval ends = within.value_or(Interval{.low = one.ns, .high = one.ns});
    return {.low = ends.low / (1 + margin), .high = ends.high * (1 + margin)};
}

Interval ratio_to_first(const Standing& first, const Standing& rival, Figure figure, double margin) {
    const std::vector<double> of_first = values_of(*first.row, figure);
    const std::vector<double> of_rival = values_of(*rival.row, figure);
    if (of_first.size() > 1 && of_rival.size() > 1) {
        return RatioEstimate(of_first, of_rival).interval(risk_at_each_end, risk_at_each_end).value();
    }
    const Interval below = interval_of_one_run(first, figure, margin);
    const Interval above = interval_of_one_run(rival, figure, margin);
    return {.low = above.low / below.high, .high = above.high / below.low};
}

/// A few samples in a row can all have the same cause, such as a scheduler's tick.
bool has_few_samples(const Standing& one) {
    constexpr double least_samples = 30;
    return one.row->figures[Figure::samples].value_or(least_samples) < least_samples;
}

Place place_of(const Standing& first, const Standing& rival, Figure figure) {
    if (has_few_samples(first) || has_few_samples(rival)) {
        return Place::undecided;
    }
    const double margin = figure == Figure::p99 ? tie_margin_of_tails : tie_margin_of_medians;
    const Interval ratio = ratio_to_first(first, rival, figure, margin);
    const double step = rival.row->figures[Figure::resolution].value_or(0) / first.ns;
    if (ratio.low - step > 1 + (least_lead * margin)) {
        return Place::slower;
    }
    return ratio.high <= 1 + margin ? Place::tied : Place::undecided;
}

std::optional<Interval> interval_over_runs(const Measurement& row, Figure figure, double ns) {
    const std::vector<double> values = values_of(row, figure);
    if (values.size() < 2) {
        return std::nullopt;
    }
    const Interval ends = RatioEstimate({1, 1}, values).interval(risk_at_each_end, risk_at_each_end).value();
    return Interval{.low = std::min(ends.low, ns), .high = std::max(ends.high, ns)};
}

Ranking without(Ranking ranking, Place place) {
    std::erase_if(ranking, [place](const Standing& one) { return one.place == place; });
    return ranking;
}

} // namespace

Ranking rank(const std::vector<const Measurement*>& rivals, std::optional<Figure> figure) {
    const auto figure_of = [figure](const Measurement* row) { return figure.value_or(row->main_figure()); };
    Ranking ranking;
    for (const Measurement* row : rivals) {
        if (const double ns = row->figures[figure_of(row)].value_or(0); ns > 0) {
            ranking.push_back({.row = row, .ns = ns, .interval = interval_over_runs(*row, figure_of(row), ns)});
        }
    }
    std::ranges::stable_sort(ranking, {}, &Standing::ns);
    for (std::size_t index = 1; index < ranking.size(); ++index) {
        ranking[index].place = place_of(ranking.front(), ranking[index], figure_of(ranking[index].row));
    }
    return ranking;
}

Ranking leaders_of(Ranking ranking) { return without(std::move(ranking), Place::slower); }

as::Names names_of(const Ranking& ranking) {
    as::Names names;
    std::ranges::transform(ranking, std::back_inserter(names.all),
                           [](const Standing& one) { return name_of(one.row->test); });
    return names;
}

std::vector<RowKey> keys_of(const Ranking& ranking) {
    std::vector<RowKey> keys;
    std::ranges::transform(ranking, std::back_inserter(keys), [](const Standing& one) { return one.row->key; });
    return keys;
}

Chart chart_of(const Ranking& ranking, std::string title) {
    Chart chart{.title = std::move(title), .is_logarithmic = true, .mark = "fastest"};
    for (const Standing& one : ranking) {
        chart.bars.push_back(time_bar(one.row->test.name, *one.row, one.row->main_figure()));
    }
    chart.bars.front().is_chosen = true;
    return chart;
}

void add_rivals(Finding& finding, const Ranking& ranking) {
    const Ranking close = without(leaders_of(ranking), Place::first);
    const Ranking tied = without(close, Place::undecided);
    const Ranking open = without(close, Place::tied);
    if (close.empty()) {
        finding.add(" Next is {second}, at {second_ns}.",
                    {{"second", name_of(ranking.at(1).row->test)}, {"second_ns", as::Time{ranking.at(1).ns}}});
    }
    if (!tied.empty()) {
        finding.add(" It ties with {tied}.", {{"tied", names_of(tied)}});
    }
    if (!open.empty()) {
        finding.add(" The data cannot tell it from {undecided}.", {{"undecided", names_of(open)}});
    }
}

Remedy remedy_for(const Ranking& ranking) {
    const bool is_open = std::ranges::count(ranking, Place::undecided, &Standing::place) != 0;
    const bool has_few_runs = !ranking.empty() && 2 * ranking.front().row->runs.used.size() < runs_that_usually_decide;
    return is_open && has_few_runs ? by_option(options::repeat, std::to_string(runs_that_usually_decide)) : Remedy{};
}

} // namespace threadlat
