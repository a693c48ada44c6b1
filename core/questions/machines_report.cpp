#include "core/analysis/stall_summary.h"
#include "core/questions/comparison_findings.h"
#include "core/questions/ranking.h"
#include "core/questions/reports.h"
#include "core/questions/small_print.h"
#include "core/text/words.h"
#include "core/wording/plain_names.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace threadlat {
namespace {

/// By its chip, its name or its place: whichever first tells it from all the others. It must be one of them.
std::string short_name_among(const Sources& machines, const NamedOverview& one) {
    const auto chip_of = [](const NamedOverview& machine) { return machine.overview.header().topology.model; };
    const bool chip_tells = !chip_of(one).empty() && std::ranges::count(machines, chip_of(one), chip_of) == 1;
    const bool name_tells = std::ranges::count(machines, one.name, &NamedOverview::name) == 1;
    const std::string name = name_tells ? one.name : fmt::format("{} ({})", one.name, &one - machines.data() + 1);
    return printable(chip_tells ? chip_of(one) : name);
}

Bar bar_for(std::string name, std::optional<double> ns, bool is_doubtful) {
    return {.label = std::move(name),
            .value = ns,
            .text = ns ? format_time(*ns) : "not measured",
            .remark = ns && is_doubtful ? "in doubt" : "",
            .is_doubtful = is_doubtful};
}

std::vector<BarChart> headline_charts(const Sources& machines) {
    std::vector<BarChart> charts;
    const std::vector<Headline>& all = machines.front().overview.headlines;
    const auto has_far_cores = [](const NamedOverview& machine) {
        return machine.overview.headlines.back().ns.has_value();
    };
    for (std::size_t place = 0; place < all.size() - (std::ranges::any_of(machines, has_far_cores) ? 0 : 1); ++place) {
        BarChart& chart = charts.emplace_back(BarChart{.title = std::string(all[place].title)});
        for (const NamedOverview& machine : machines) {
            // Where all cores are equally near, the nearest are the farthest too.
            const bool takes_nearest = place + 1 == all.size() && !has_far_cores(machine);
            const Headline& headline = machine.overview.headlines[place - (takes_nearest ? 1 : 0)];
            chart.bars.push_back(bar_for(short_name_among(machines, machine), headline.ns, !headline.doubt().empty()));
        }
    }
    return charts;
}

/// The median length of stalls says little, so they go by the time lost in a second. A bar of nothing would not be
/// ranked.
Bar bar_for(std::string name, const Measurement* row) {
    if (row != nullptr && row->key.test == stalls_test) {
        const std::optional<StallSummary> watch = stall_summary_of(*row);
        return watch ? Bar{.label = std::move(name),
                           .value = 1 + (watch->lost_share() * ns_in_a_second),
                           .text = format_percent(watch->lost_share()) + " lost"}
                     : bar_for(std::move(name), std::nullopt, false);
    }
    const auto ns = row != nullptr ? row->figures[row->main_figure()] : std::nullopt;
    return bar_for(std::move(name), ns, ns && !row->verdict.is_evidence());
}

std::vector<BarChart> row_charts(const Sources& machines) {
    std::vector<BarChart> charts;
    for (const Measurement& first : machines.front().overview.rows) {
        BarChart& chart = charts.emplace_back(BarChart{.title = capitalised(plain_title(first.test, first.key))});
        for (const NamedOverview& machine : machines) {
            chart.bars.push_back(bar_for(short_name_among(machines, machine), machine.overview.find(first.key)));
        }
    }
    return charts;
}

std::vector<BarChart> compared_charts(const Sources& two, const Comparison& comparison) {
    std::vector<BarChart> charts;
    for (const ComparedRow& row : comparison.rows) {
        const auto bar = [&](const NamedOverview& machine, std::optional<double> value) {
            return Bar{.label = short_name_among(two, machine),
                       .value = value,
                       .text = format_value(row, value),
                       .is_doubtful = !row.is_comparable()};
        };
        charts.push_back(
            {.title = short_title(row, card_sides()), .bars = {bar(two[0], row.base_ns), bar(two[1], row.new_ns)}});
    }
    return charts;
}

/// The bars that have a time, the shortest first.
std::vector<Bar*> in_order(BarChart& chart) {
    std::vector<Bar*> bars;
    for (Bar& bar : chart.bars) {
        if (bar.value > 0) {
            bars.push_back(&bar);
        }
    }
    std::ranges::stable_sort(bars, {}, &Bar::value);
    return bars;
}

std::vector<BarChart> with_rivals(std::vector<BarChart> charts) {
    std::erase_if(charts, [](BarChart chart) { return in_order(chart).size() < 2; });
    return charts;
}

/// Marks each chart's winner, if it has a clear one.
Finding decide_between(std::vector<BarChart>& charts) {
    std::map<std::string, std::uint64_t> wins;
    double widest = 0;
    Data gap;
    for (BarChart& chart : charts) {
        const std::vector<Bar*> bars = in_order(chart);
        chart.mark = "fastest";
        const double fastest = bars[0]->value.value_or(1);
        bars[0]->is_chosen =
            bars[1]->value >= spread_between_runs * fastest && !bars[0]->is_doubtful && !bars[1]->is_doubtful;
        wins[bars[0]->label] += bars[0]->is_chosen ? 1U : 0U;
        if (const double ratio = bars.back()->value.value_or(0) / fastest; ratio > widest) {
            widest = ratio;
            gap = {{"figure", as::Name(chart.title)},
                   {"fastest", as::Name(bars[0]->label)},
                   {"least", as::Name(bars[0]->text)},
                   {"slowest", as::Name(bars.back()->label)},
                   {"most", as::Name(bars.back()->text)}};
        }
    }
    const std::uint64_t most =
        std::ranges::max_element(wins, {}, [](const auto& entry) { return entry.second; })->second;
    as::Names winners;
    for (const auto& [name, count] : wins) {
        if (count == most) {
            winners.all.emplace_back(name);
        }
    }
    Finding finding;
    finding.data = {{"winners", winners}, {"wins", as::Count(most)}, {"figures", as::Count(charts.size(), "figure")}};
    if (most == 0) {
        finding.decide("None is clearly the fastest");
    } else if (winners.all.size() > 1) {
        finding.decide("It depends: {winners} each lead in {wins} of {figures}");
    } else {
        finding.decide(most == charts.size() ? "The fastest is {winners}"
                                             : "The fastest in {wins} of {figures} is {winners}");
    }
    finding.add("The widest gap is in “{figure}”: {least} for {fastest}, and {most} for {slowest}.", gap);
    return finding;
}

Report report_with(const Sources& machines, std::vector<BarChart> charts) {
    constexpr std::size_t most_charts = 8;
    constexpr std::size_t most_in_one_column = 3;
    constexpr std::size_t most_charts_above_maps = 2;
    constexpr std::size_t most_maps = 4;
    const Finding nothing_in_common{.pattern = "They have no measurement in common. Ask the same question on each.",
                                    .decision = "These cannot be compared"};
    Report report{.question = "Which is fastest?",
                  .subject = subject_of(machines),
                  .finding = charts.empty() ? nothing_in_common : decide_between(charts),
                  .small_print = small_print_of(machines)};
    for (BarChart& chart : charts | std::views::take(most_charts)) {
        chart.is_half_wide = charts.size() > most_in_one_column;
        report.blocks.emplace_back(chart);
    }
    const std::vector<std::string>& maps = machines.front().overview.map_tests;
    if (!maps.empty() && charts.size() <= most_charts_above_maps && machines.size() <= most_maps) {
        report.blocks.emplace_back(MapPlot{.test = maps.front()});
    }
    return report;
}

std::vector<BarChart> shared_charts(const Sources& machines) {
    const std::vector<BarChart> of_headlines = with_rivals(headline_charts(machines));
    return of_headlines.empty() ? with_rivals(row_charts(machines)) : of_headlines;
}

} // namespace

Report report_of(const Sources& machines) { return report_with(machines, shared_charts(machines)); }

Report report_of_machines(const Comparison& comparison, const Sources& two) {
    const std::vector<BarChart> charts = comparison.is_narrowed ? std::vector<BarChart>{} : shared_charts(two);
    return report_with(two, charts.empty() ? with_rivals(compared_charts(two, comparison)) : charts);
}

} // namespace threadlat
