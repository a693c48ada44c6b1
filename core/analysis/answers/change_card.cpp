#include "core/analysis/answers/card.h"
#include "core/analysis/answers/comparison_findings.h"
#include "core/analysis/compare/changes.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <ranges>

namespace threadlat {
namespace {

bool is_headline(const ComparedRow& row) {
    const bool is_of_usual_map = row.key.test == usual_map_test || row.key.test == imported_map_test;
    return row.tier ? is_of_usual_map : headline_title_of(row.key).has_value();
}

void add_row(Finding& finding, std::string_view lead, const ComparedRow& row) {
    finding.add(lead);
    finding.add(" “{row}”: from {before} to {after} ({change}).",
                {{"row", as::Name(short_title(row, card_sides()))},
                 {"before", as::Name(format_value(row, row.base_ns))},
                 {"after", as::Name(format_value(row, row.new_ns))},
                 {"change", as::Name(format_change(row.ratio.value_or(1)))}});
}

Chart change_chart(const Comparison& comparison) {
    Chart chart{.title = "From the first to the second"};
    for (const ComparedRow* row : leading_rows(comparison)) {
        chart.bars.push_back(
            {.label = short_title(*row, card_sides()),
             .value = row->ratio,
             .text = fmt::format("from {} to {}", format_value(*row, row->base_ns), format_value(*row, row->new_ns)),
             .remark = std::string(change_in_words(*row)),
             .is_chosen = row->has_surely_changed()});
    }
    return chart;
}

/// A row that could hide a loss: it could not be judged, or reads over the limit. Stalls often read so by chance.
const ComparedRow* open_row_of(const Comparison& comparison) {
    const auto open = std::ranges::find_if(comparison.rows, [&comparison](const ComparedRow& row) {
        const bool is_only_noisy =
            row.caveat.kind == Caveat::Kind::might_be_over || row.caveat.kind == Caveat::Kind::single_run;
        const bool reads_over = row.ratio > 1 + comparison.limit && row.key.test != stalls_test;
        return row.gate != Gate::pass && (!is_only_noisy || reads_over);
    });
    return open == comparison.rows.end() ? nullptr : &*open;
}

void add_open_row(Finding& finding, const ComparedRow& row) {
    finding.add(" “{open_row}” is undecided: {open_note}.", {{"open_row", as::Name(short_title(row, card_sides()))},
                                                             {"open_note", as::Name(note_of(row, card_sides()))}});
}

/// For sides that have nothing sure to show.
void add_uncertainty(Card& card, const Comparison& comparison) {
    Finding& finding = card.finding;
    const std::vector<const ComparedRow*> rows = leading_rows(comparison);
    const auto size_of = [](const ComparedRow* row) {
        return row->is_comparable() && row->ratio ? std::abs(std::log(*row->ratio)) : -1;
    };
    const ComparedRow& largest = *std::ranges::max(rows, {}, size_of);
    finding.decide(comparison.has_intervals() ? "No sure change" : "Measure again to be sure");
    if (size_of(&largest) < 0) {
        finding.add("No figure can be set against the other side's: {note}.",
                    {{"note", as::Name(note_of(largest, card_sides()))}});
        return;
    }
    add_row(finding, "The largest difference is in", largest);
    finding.add(comparison.has_intervals() ? " That may be chance." : " One run of each cannot tell that from chance.");
    if (const ComparedRow* open = open_row_of(comparison);
        open != nullptr && open != &largest && comparison.has_intervals()) {
        add_open_row(finding, *open);
    }
    if (!comparison.has_intervals() &&
        std::ranges::any_of(rows, is_headline, [](const ComparedRow* row) { return *row; })) {
        card.next_scenarios = {"gate"};
    }
    finding.remedy = by_option(options::repeat, std::to_string(std::max<std::size_t>(8, 2 * comparison.fewest_runs)));
}

} // namespace

std::vector<const ComparedRow*> leading_rows(const Comparison& comparison) {
    constexpr std::size_t most_others = 4;
    constexpr std::size_t most_without_headlines = 8;
    if (!comparison.has_common_rows()) {
        return {};
    }
    std::vector<const ComparedRow*> rows;
    std::vector<const ComparedRow*> others;
    for (const ComparedRow* row : most_notable_first(comparison)) {
        (is_headline(*row) ? rows : others).push_back(row);
    }
    std::ranges::sort(rows, {}, [](const ComparedRow* row) {
        return std::pair(headline_place_of(row->key).value_or(SIZE_MAX), row); // Tiers keep their order.
    });
    if (!rows.empty()) {
        std::erase_if(others, [&comparison](const ComparedRow* row) { return !is_notable(*row, comparison); });
    }
    std::ranges::copy(others | std::views::take(rows.empty() ? most_without_headlines : most_others),
                      std::back_inserter(rows));
    return rows;
}

bool compares_machines(const Comparison& comparison) {
    // Another tool's matrix names no chip, and has no runs from which to judge a change.
    const auto is_imported = [](const ComparedRow& row) { return row.key.test == imported_map_test && !row.interval; };
    return !comparison.has_verdict || (!comparison.rows.empty() && std::ranges::all_of(comparison.rows, is_imported));
}

Card card_for(const Comparison& comparison, const NamedOverview& base, const NamedOverview& next) {
    if (compares_machines(comparison)) {
        return card_for_machines(comparison, base, next);
    }
    Card card(Card::Kind::change, "What changed?", {.charts = {change_chart(comparison)}});
    Finding& finding = card.finding;
    const std::vector<const ComparedRow*> changes = sure_changes(comparison);
    const auto slower = std::ranges::find(changes, Change::slower, &ComparedRow::change);
    const auto faster = std::ranges::find(changes, Change::faster, &ComparedRow::change);
    const auto failed = std::ranges::find(comparison.rows, Caveat::Kind::fails_only_in_new,
                                          [](const ComparedRow& row) { return row.caveat.kind; });
    if (!comparison.has_common_rows()) {
        finding.decide("These cannot be compared");
        finding.add("They have no measurement in common. Ask the same question in both.");
    } else if (failed != comparison.rows.end()) {
        finding.decide("Worse than before");
        finding.add("“{row}” now fails.", {{"row", as::Name(short_title(*failed, card_sides()))}});
    } else if (slower != changes.end()) {
        finding.decide(faster != changes.end() && comparison.gate != Gate::regression
                           ? "Better in some ways, and worse in others"
                           : "Worse than before");
        add_row(finding, "The largest sure loss is in", **slower);
    } else if (faster != changes.end()) {
        const ComparedRow* open = open_row_of(comparison);
        finding.decide(open == nullptr ? "Better than before" : "Better in some ways, and unsure in others");
        add_row(finding, "The largest sure gain is in", **faster);
        if (open != nullptr) {
            add_open_row(finding, *open);
        }
    } else if (comparison.gate == Gate::pass) {
        finding.decide("No worse than before");
        finding.add("{gate}", {{"gate", as::Name(describe_gate(comparison))}});
    } else {
        add_uncertainty(card, comparison);
    }
    if (!base.overview.answers.empty() && !next.overview.answers.empty()) {
        card.other_decisions = {"The first: " + decision_line(base.overview.answers.front()),
                                "The second: " + decision_line(next.overview.answers.front())};
    }
    return card;
}

Card card_for_return(const Overview& before, const Overview& after, const Overview& again,
                     const CompareOptions& options) {
    constexpr std::size_t most_charts = 4;
    const Comparison first = compare(before, after, options);
    const Comparison second = compare(again, after, options);
    const auto counterpart_of = [&second](const ComparedRow& row) {
        const auto found = std::ranges::find_if(second.rows, [&row](const ComparedRow& other) {
            return other.key == row.key && other.role == row.role && other.tier == row.tier;
        });
        return found == second.rows.end() ? nullptr : &*found;
    };
    const auto holds = [&](const ComparedRow* row) {
        return row->has_surely_changed() && counterpart_of(*row) != nullptr &&
               counterpart_of(*row)->change == row->change;
    };
    std::vector<const ComparedRow*> rows = sure_changes(first);
    std::ranges::stable_partition(rows, holds);

    Card card(Card::Kind::machines, "Did the change or the hour make the difference?", {});
    Finding& finding = card.finding;
    if (rows.empty()) {
        finding = card_for(first, {.name = "before", .overview = before}, {.name = "after", .overview = after}).finding;
        rows = leading_rows(first);
    } else if (const auto worse = std::ranges::find_if(
                   rows, [&](const ComparedRow* row) { return holds(row) && row->change == Change::slower; });
               holds(rows.front())) {
        std::ranges::iter_swap(rows.begin(), worse != rows.end() ? worse : rows.begin());
        finding.decide(worse != rows.end() ? "The change made it worse" : "The change made it better");
        add_row(finding, "It shows most in", *rows.front());
        finding.add(" Undoing the change undid that.");
    } else {
        finding.decide("It may have been the hour, and not the change");
        add_row(finding, "There was a difference in", *rows.front());
        finding.add(" Undoing the change did not surely undo that.");
    }
    for (const ComparedRow* row : rows | std::views::take(most_charts)) {
        const ComparedRow* other = counterpart_of(*row);
        const auto bar = [row](const char* label, std::optional<double> value) {
            return Chart::Bar{.label = label, .value = value, .text = format_value(*row, value)};
        };
        card.charts.push_back({.title = short_title(*row, card_sides()),
                               .bars = {bar("Before", row->base_ns), bar("After", row->new_ns),
                                        bar("Before, again", other != nullptr ? other->base_ns : std::nullopt)}});
        card.charts.back().bars[1].is_chosen = holds(row);
    }
    return card;
}

} // namespace threadlat
