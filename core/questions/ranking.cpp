#include "core/questions/ranking.h"

#include "core/stats/two_sample.h"

#include <algorithm>

namespace threadlat {

Interval interval_of(const Measurement& row, Figure figure) {
    std::vector<double> values;
    for (const RunRow& one : row.runs.used) {
        if (const double value = one.row->figures[figure].value_or(0); value > 0) {
            values.push_back(value);
        }
    }
    const double ns = row.figures[figure].value();
    const auto sampled = figure == Figure::p50 ? median_interval(row.histogram) : std::nullopt;
    const Interval of_one_run = sampled.value_or(Interval{.low = ns, .high = ns});
    const Interval ends = mean_interval(values).value_or(
        Interval{.low = of_one_run.low / spread_between_runs, .high = of_one_run.high * spread_between_runs});
    const double rounding = row.figures[Figure::resolution].value_or(0) / 2;
    return {.low = std::min(ends.low, ns - rounding), .high = std::max(ends.high, ns + rounding)};
}

Ranking rank(const std::vector<const Measurement*>& rivals) {
    Ranking ranking;
    for (const Measurement* row : rivals) {
        if (row->ns() > 0) {
            ranking.push_back({.row = row, .ns = row->ns(), .interval = interval_of(*row, row->main_figure())});
        }
    }
    std::ranges::stable_sort(ranking, {}, &Standing::ns);
    double lowest_top = 0; // Among those in the latest place.
    for (std::size_t index = 0; index < ranking.size(); ++index) {
        Standing& one = ranking[index];
        const bool shares = index != 0 && one.interval.low <= lowest_top;
        one.place = shares ? ranking[index - 1].place : index + 1;
        lowest_top = shares ? std::min(lowest_top, one.interval.high) : one.interval.high;
    }
    return ranking;
}

Ranking leaders_of(Ranking ranking) {
    std::erase_if(ranking, [](const Standing& one) { return one.place != 1; });
    return ranking;
}

as::Names names_of(std::span<const Standing> ranking) {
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

BarChart chart_of(const Ranking& ranking, std::string title) {
    const bool is_a_tie = leaders_of(ranking).size() > 1;
    BarChart chart{
        .title = std::move(title), .axis = BarAxis::logarithmic, .mark = is_a_tie ? "tied for fastest" : "fastest"};
    for (const Standing& one : ranking) {
        chart.bars.push_back(time_bar(one.row->test.name, *one.row, one.row->main_figure()));
        chart.bars.back().is_chosen = one.place == 1;
    }
    return chart;
}

void add_rivals(Finding& finding, const Ranking& ranking) {
    const Ranking leaders = leaders_of(ranking);
    if (leaders.size() > 1) {
        finding.add(" The data cannot tell it from {tied}.", {{"tied", names_of(std::span(leaders).subspan(1))}});
    } else {
        finding.add(" Next is {second}, at {second_ns}.",
                    {{"second", name_of(ranking.at(1).row->test)}, {"second_ns", as::Time{ranking.at(1).ns}}});
    }
}

Remedy remedy_for(const Ranking& ranking) {
    constexpr std::size_t runs_that_usually_decide = 8;
    const bool is_open = leaders_of(ranking).size() > 1;
    return is_open && 2 * ranking.front().row->runs.used.size() < runs_that_usually_decide
               ? by_option(options::repeat, std::to_string(runs_that_usually_decide))
               : Remedy{};
}

} // namespace threadlat
