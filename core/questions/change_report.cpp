#include "core/analysis/compare/changes.h"
#include "core/questions/comparison_findings.h"
#include "core/questions/reports.h"
#include "core/questions/small_print.h"
#include "core/questions/tables.h"
#include "core/wording/display.h"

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
    const std::string key = finding.data.contains("row") ? "other_row" : "row";
    finding.add(fmt::format("{} {{{}}}.", lead, key),
                {{key, as::Name(fmt::format("“{}”: from {} to {} ({})", short_title(row, card_sides()),
                                            format_value(row, row.base_ns), format_value(row, row.new_ns),
                                            format_change(row.ratio.value_or(1))))}});
}

std::string figure_or_dash(const ComparedRow& row, std::optional<double> value) {
    return value ? format_value(row, value) : "–";
}

BarChart change_chart(const Comparison& comparison) {
    BarChart chart{.title = "From the first to the second", .axis = BarAxis::ratio};
    for (const ComparedRow* row : leading_rows(comparison)) {
        const bool has_ratio = row->ratio && row->is_comparable();
        const bool is_worse = row->change == Change::slower || row->change == Change::failed;
        chart.bars.push_back(
            {.label = short_title(*row, card_sides()),
             .value = has_ratio ? row->ratio : std::nullopt,
             .text =
                 fmt::format("from {} to {}", figure_or_dash(*row, row->base_ns), figure_or_dash(*row, row->new_ns)),
             .remark = std::string(change_in_words(*row)) + (has_ratio ? ", " + format_change(*row->ratio) : ""),
             .whisker = row->interval,
             .colour = is_worse ? colours::red : (row->has_surely_changed() ? colours::green : colours::grey),
             .is_chosen = row->has_surely_changed()});
    }
    return chart;
}

/// A row that could hide a loss: it could not be judged, or reads over its limit. Stalls often read so by chance.
const ComparedRow* open_row_of(const Comparison& comparison) {
    const auto open = std::ranges::find_if(comparison.rows, [&comparison](const ComparedRow& row) {
        const bool is_tail = row.role == ComparedRow::Role::tail;
        const double limit = std::max(1 + comparison.limit, is_tail ? least_tail_limit : 1);
        const bool reads_over = row.ratio > limit && row.key.test != stalls_test;
        return row.gate != Gate::pass && (!row.is_comparable() || reads_over);
    });
    return open == comparison.rows.end() ? nullptr : &*open;
}

void add_open_row(Finding& finding, const ComparedRow& row) {
    if (row.caveat.kind == Caveat::Kind::other_load || row.caveat.kind == Caveat::Kind::cpus_moved) {
        return; // The card ends with those.
    }
    finding.add(" “{open_row}” is undecided: {open_note}.", {{"open_row", as::Name(short_title(row, card_sides()))},
                                                             {"open_note", as::Name(note_of(row, card_sides()))}});
}

/// For sides that have nothing sure to show.
void add_uncertainty(Report& report, const Comparison& comparison) {
    Finding& finding = report.finding;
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
    const std::string_view doubt = comparison.took_turns ? " That may be chance." : " That may be chance, or drift.";
    finding.add(comparison.has_intervals() ? doubt : " One run of each cannot tell that from chance.");
    if (const ComparedRow* open = open_row_of(comparison);
        open != nullptr && open != &largest && comparison.has_intervals()) {
        add_open_row(finding, *open);
    }
    if (!comparison.has_intervals() && largest.key.suite() != samples_suite) {
        finding.remedy = by_option(options::repeat, "8");
        if (std::ranges::any_of(rows, is_headline, [](const ComparedRow* row) { return *row; })) {
            report.next_scenarios = {"gate"};
        }
    }
}

/// A regression leads, and otherwise the largest change.
void add_sure_changes(Finding& finding, const Comparison& comparison) {
    std::vector<const ComparedRow*> changes = sure_changes(comparison);
    std::ranges::stable_partition(changes, [](const ComparedRow* row) { return row->gate == Gate::regression; });
    const ComparedRow& lead = *changes.front();
    const bool is_loss = lead.change == Change::slower;
    const auto opposite = std::ranges::find(changes, is_loss ? Change::faster : Change::slower, &ComparedRow::change);
    const ComparedRow* open = is_loss ? nullptr : open_row_of(comparison);
    const auto add = [&finding](const ComparedRow& row) {
        const char* const kind = row.gate == Gate::regression   ? "regression"
                                 : row.change == Change::slower ? "sure loss"
                                                                : "sure gain";
        add_row(finding, fmt::format("The largest {} is in", kind), row);
    };
    add(lead);
    if (opposite != changes.end() && comparison.gate != Gate::regression) {
        finding.decide("Better in some ways, and worse in others");
        finding.add(" ");
        add(**opposite);
    } else if (open != nullptr) {
        finding.decide("Better in some ways, and unsure in others");
        add_open_row(finding, *open);
    } else {
        finding.decide(is_loss ? "Worse than before" : "Better than before");
    }
}

} // namespace

std::vector<const ComparedRow*> leading_rows(const Comparison& comparison) {
    constexpr std::size_t most_others = 4;
    constexpr std::size_t most_without_headlines = 8;
    if (!comparison.has_common_rows()) {
        return {};
    }
    // A tail goes with its median, which is the row before it.
    std::vector<const ComparedRow*> headlines;
    std::vector<const ComparedRow*> others;
    const bool has_headlines = std::ranges::any_of(comparison.rows, is_headline);
    const std::size_t room = has_headlines ? most_others : most_without_headlines;
    for (const ComparedRow* row : most_notable_first(comparison)) {
        const ComparedRow* main = row->role == ComparedRow::Role::tail ? row - 1 : row;
        const bool is_wanted = !has_headlines || is_notable(*row, comparison);
        if (is_headline(*row) && row == main) {
            headlines.push_back(main);
        } else if (!is_headline(*row) && is_wanted && others.size() < room && std::ranges::count(others, main) == 0) {
            others.push_back(main);
        }
    }
    std::ranges::sort(headlines, {}, [](const ComparedRow* row) {
        return std::pair(headline_place_of(row->key).value_or(SIZE_MAX), row); // Tiers keep their order.
    });
    headlines.insert(headlines.end(), others.begin(), others.end());
    std::vector<const ComparedRow*> rows;
    for (const ComparedRow* main : headlines) {
        rows.push_back(main);
        if (main != &comparison.rows.back() && main[1].role == ComparedRow::Role::tail) {
            rows.push_back(main + 1);
        }
    }
    return rows;
}

bool compares_machines(const Comparison& comparison) {
    // Another tool's matrix names no chip, and has no runs from which to judge a change.
    const auto is_imported = [](const ComparedRow& row) { return row.key.test == imported_map_test && !row.interval; };
    return !comparison.has_verdict || (!comparison.rows.empty() && std::ranges::all_of(comparison.rows, is_imported));
}

Report report_of(const Comparison& comparison, const Sources& two) {
    if (compares_machines(comparison)) {
        return report_of_machines(comparison, two);
    }
    const Overview& base = two.at(0).overview;
    const Overview& next = two.at(1).overview;
    const bool is_one_machine = base.header().topology == next.header().topology;
    Report report{
        .question = "What changed?",
        .subject = with_dots({fmt::format("From {} to {}", name_among(two, two[0]), name_among(two, two[1])),
                              is_one_machine ? describe(base.header().topology) : ""}),
        .blocks = {change_chart(comparison), environment_table(comparison, {.base = "before", .next = "after"})},
        .small_print = small_print_of(two, [](const RowKey&) { return false; }), // Each row has its caveat.
        .is_of_a_change = true};
    report.small_print.insert(report.small_print.begin(),
                              "A time is the geometric mean of its runs' medians, means or percentiles. A bar is the "
                              "change, and its whisker the interval in which the true change lies.");
    if (!base.map_tests.empty()) {
        report.blocks.emplace_back(MapPlot{.test = base.map_tests.front()});
    }
    Finding& finding = report.finding;
    const auto failed = std::ranges::find_if(comparison.rows, [](const ComparedRow& row) {
        return row.change == Change::failed && row.gate == Gate::regression;
    });
    if (!comparison.has_common_rows()) {
        finding.decide("These cannot be compared");
        finding.add("They have no measurement in common. Ask the same question in both.");
    } else if (failed != comparison.rows.end()) {
        finding.decide("Worse than before");
        finding.add("“{row}” now fails.", {{"row", as::Name(short_title(*failed, card_sides()))}});
    } else if (std::ranges::any_of(comparison.rows, &ComparedRow::has_surely_changed)) {
        add_sure_changes(finding, comparison);
    } else if (comparison.gate == Gate::pass) {
        finding.decide("No sure change, and within the limit");
        finding.add("{gate}", {{"gate", as::Name(describe_gate(comparison))}});
    } else {
        add_uncertainty(report, comparison);
    }
    for (const Finding& condition : condition_findings(comparison)) {
        finding.add(" " + condition.pattern, condition.data);
    }
    if (!finding.data.contains("gate") && comparison.has_common_rows()) {
        finding.add_detail(" {gate}", {{"gate", as::Name(describe_gate(comparison))}});
    }
    if (!base.answers.empty() && !next.answers.empty()) {
        report.remarks = {{.finding = {}, .decision = "The first: " + decision_line(base.answers.front())},
                          {.finding = {}, .decision = "The second: " + decision_line(next.answers.front())}};
    }
    return report;
}

Report report_of_return(const Sources& three, const CompareOptions& options) {
    constexpr std::size_t most_charts = 4;
    const Comparison first = compare(three.at(0).overview, three.at(1).overview, options);
    const Comparison second = compare(three.at(2).overview, three.at(1).overview, options);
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

    Report report{
        .question = "Was it the change, or drift?", .subject = subject_of(three), .small_print = small_print_of(three)};
    Finding& finding = report.finding;
    if (rows.empty()) {
        finding = report_of(first, {three[0], three[1]}).finding;
        rows = leading_rows(first);
    } else if (const auto worse = std::ranges::find_if(
                   rows, [&](const ComparedRow* row) { return holds(row) && row->change == Change::slower; });
               holds(rows.front())) {
        std::ranges::iter_swap(rows.begin(), worse != rows.end() ? worse : rows.begin());
        finding.decide(worse != rows.end() ? "The change made it worse" : "The change made it better");
        add_row(finding, "It shows most in", *rows.front());
        finding.add(" Undoing the change undid that.");
    } else {
        finding.decide("This may be drift, and not the change");
        add_row(finding, "There was a difference in", *rows.front());
        finding.add(" Undoing the change did not surely undo that.");
    }
    for (const ComparedRow* row : rows | std::views::take(most_charts)) {
        const ComparedRow* other = counterpart_of(*row);
        const auto bar = [row](const char* label, std::optional<double> value) {
            return Bar{.label = label, .value = value, .text = format_value(*row, value)};
        };
        BarChart chart{.title = short_title(*row, card_sides()),
                       .bars = {bar("Before", row->base_ns), bar("After", row->new_ns),
                                bar("Before, again", other != nullptr ? other->base_ns : std::nullopt)},
                       .is_half_wide = rows.size() > 1};
        chart.bars[1].is_chosen = holds(row);
        report.blocks.emplace_back(chart);
    }
    return report;
}

} // namespace threadlat
