#include "core/analysis/stall_summary.h"
#include "core/questions/card.h"
#include "core/questions/comparison_findings.h"
#include "core/questions/wording/plain_names.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

/// One run of a machine can differ from its next by about this factor.
constexpr double least_lead_of_a_machine = 1.1;

/// By its chip, its name or its place: whichever first tells it from all the others. It must be one of them.
std::string name_among(const std::vector<NamedOverview>& machines, const NamedOverview& one) {
    const auto chip_of = [](const NamedOverview& machine) { return machine.overview.header().topology.model; };
    const bool chip_tells = !chip_of(one).empty() && std::ranges::count(machines, chip_of(one), chip_of) == 1;
    const bool name_tells = std::ranges::count(machines, one.name, &NamedOverview::name) == 1;
    const std::string name = name_tells ? one.name : fmt::format("{} ({})", one.name, &one - machines.data() + 1);
    return printable(chip_tells ? chip_of(one) : name);
}

Chart::Bar bar_for(std::string name, std::optional<double> ns, bool is_doubtful) {
    return {.label = std::move(name),
            .value = ns,
            .text = ns ? format_time(*ns) : "not measured",
            .remark = ns && is_doubtful ? "in doubt" : "",
            .is_doubtful = is_doubtful};
}

std::vector<Chart> headline_charts(const std::vector<NamedOverview>& machines) {
    std::vector<Chart> charts;
    const std::vector<Headline>& all = machines.front().overview.headlines;
    const auto has_far_cores = [](const NamedOverview& machine) {
        return machine.overview.headlines.back().ns.has_value();
    };
    for (std::size_t place = 0; place < all.size() - (std::ranges::any_of(machines, has_far_cores) ? 0 : 1); ++place) {
        Chart& chart = charts.emplace_back(Chart{.title = std::string(all[place].title)});
        for (const NamedOverview& machine : machines) {
            // Where all cores are equally near, the nearest are the farthest too.
            const bool takes_nearest = place + 1 == all.size() && !has_far_cores(machine);
            const Headline& headline = machine.overview.headlines[place - (takes_nearest ? 1 : 0)];
            chart.bars.push_back(bar_for(name_among(machines, machine), headline.ns, !headline.doubt().empty()));
        }
    }
    return charts;
}

/// The median length of stalls says little, so they go by the time lost in a second. A bar of nothing would not be
/// ranked.
Chart::Bar bar_for(std::string name, const Measurement* row) {
    if (row != nullptr && row->key.test == stalls_test) {
        const std::optional<StallSummary> watch = stall_summary_of(*row);
        return watch ? Chart::Bar{.label = std::move(name),
                                  .value = 1 + (watch->lost_share() * ns_in_a_second),
                                  .text = format_percent(watch->lost_share()) + " lost"}
                     : bar_for(std::move(name), std::nullopt, false);
    }
    const auto ns = row != nullptr ? row->figures[row->main_figure()] : std::nullopt;
    return bar_for(std::move(name), ns, ns && !row->verdict.is_evidence());
}

std::vector<Chart> row_charts(const std::vector<NamedOverview>& machines) {
    std::vector<Chart> charts;
    for (const Measurement& first : machines.front().overview.rows) {
        Chart& chart = charts.emplace_back(Chart{.title = capitalised(plain_title(first.test, first.key))});
        for (const NamedOverview& machine : machines) {
            chart.bars.push_back(bar_for(name_among(machines, machine), machine.overview.find(first.key)));
        }
    }
    return charts;
}

std::vector<Chart> compared_charts(const std::vector<NamedOverview>& two, const Comparison& comparison) {
    std::vector<Chart> charts;
    for (const ComparedRow& row : comparison.rows) {
        const auto bar = [&](const NamedOverview& machine, std::optional<double> value) {
            return Chart::Bar{.label = name_among(two, machine),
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
std::vector<Chart::Bar*> in_order(Chart& chart) {
    std::vector<Chart::Bar*> bars;
    for (Chart::Bar& bar : chart.bars) {
        if (bar.value > 0) {
            bars.push_back(&bar);
        }
    }
    std::ranges::stable_sort(bars, {}, &Chart::Bar::value);
    return bars;
}

std::vector<Chart> with_rivals(std::vector<Chart> charts) {
    std::erase_if(charts, [](Chart chart) { return in_order(chart).size() < 2; });
    return charts;
}

/// Marks each chart's winner, if it has a clear one.
void decide_between(Answer& answer) {
    std::map<std::string, std::uint64_t> wins;
    double widest = 0;
    Data gap;
    for (Chart& chart : answer.charts) {
        const std::vector<Chart::Bar*> bars = in_order(chart);
        chart.mark = "fastest";
        const double fastest = bars[0]->value.value_or(1);
        bars[0]->is_chosen =
            bars[1]->value >= least_lead_of_a_machine * fastest && !bars[0]->is_doubtful && !bars[1]->is_doubtful;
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
    Finding& finding = answer.finding;
    finding.data = {
        {"winners", winners}, {"wins", as::Count(most)}, {"figures", as::Count(answer.charts.size(), "figure")}};
    if (most == 0) {
        finding.decide("None is clearly the fastest");
    } else if (winners.all.size() > 1) {
        finding.decide("It depends: {winners} each lead in {wins} of {figures}");
    } else {
        finding.decide(most == answer.charts.size() ? "The fastest is {winners}"
                                                    : "The fastest in {wins} of {figures} is {winners}");
    }
    finding.add("The widest gap is in “{figure}”: {least} for {fastest}, and {most} for {slowest}.", gap);
}

Card card_with(std::vector<Chart> charts) {
    constexpr std::size_t most_charts = 8;
    Answer answer{.charts = std::move(charts)};
    if (answer.charts.empty()) {
        answer.finding.decide("These cannot be compared");
        answer.finding.add("They have no measurement in common. Ask the same question on each.");
    } else {
        decide_between(answer);
    }
    answer.charts.resize(std::min(answer.charts.size(), most_charts));
    return {Card::Kind::machines, "Which is fastest?", answer};
}

} // namespace

Card card_for(const std::vector<NamedOverview>& machines) {
    const std::vector<Chart> of_headlines = with_rivals(headline_charts(machines));
    return card_with(of_headlines.empty() ? with_rivals(row_charts(machines)) : of_headlines);
}

Card card_for_machines(const Comparison& comparison, const NamedOverview& base, const NamedOverview& next) {
    const std::vector two{base, next};
    const Card whole = card_for(two);
    return comparison.is_narrowed || whole.charts.empty() ? card_with(with_rivals(compared_charts(two, comparison)))
                                                          : whole;
}

} // namespace threadlat
