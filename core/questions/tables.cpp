#include "core/questions/tables.h"

#include "core/analysis/compare/changes.h"
#include "core/model/cost_level.h"
#include "core/model/finding_codes.h"
#include "core/questions/comparison_findings.h"
#include "core/text/words.h"
#include "core/wording/display.h"
#include "core/wording/plain_names.h"
#include "core/wording/sentence.h"

#include <fmt/format.h>

#include <algorithm>
#include <fmt/ranges.h>
#include <ranges>

namespace threadlat {
namespace {

/// Each reason once, with the first note that came with it.
class Footnotes {
public:
    void add(const Verdict& verdict, std::size_t rows = 1) {
        if (verdict.status != Status::ok) {
            notes_.try_emplace(verdict.reason, verdict, 0).first->second.second += rows;
        }
    }

    void append_to(Table& table) const {
        for (const auto& [verdict, rows] : notes_ | std::views::values) {
            table.notes.push_back(
                {.text = fmt::format("{} ({}): {}", verdict.reason.text(), count_of(rows, "row"), verdict.note),
                 .remedy = verdict.remedy});
        }
    }

private:
    std::map<Reason, std::pair<Verdict, std::size_t>> notes_;
};

std::string list_of(const CpuGroups& groups, std::size_t most_shown) {
    std::vector<std::string> lists;
    std::ranges::transform(std::span(groups).first(std::min(groups.size(), most_shown)), std::back_inserter(lists),
                           format_cpus);
    return fmt::format("{}{}", fmt::join(lists, " | "), groups.size() > most_shown ? " | ..." : "");
}

Table matrix_table(const LatencyMap& map) {
    Table table{.columns = {">ns"}};
    for (std::size_t i = 0; i < map.size(); ++i) {
        table.columns.push_back(fmt::format(">{}", map.cpus()[i]));
        auto& line = table.rows.emplace_back(1, fmt::to_string(map.cpus()[i]));
        for (std::size_t j = 0; j < map.size(); ++j) {
            const auto ns = map.at(i, j);
            line.push_back(ns ? fmt::format("{:.0f}", *ns) : "-");
        }
    }
    return table;
}

Table suite_table(std::string title, std::span<const Measurement* const> rows) {
    constexpr std::array wanted{Figure::p50,    Figure::p99,   Figure::p999,      Figure::max,
                                Figure::parked, Figure::level, Figure::ops_per_s, Figure::cpu_share};
    const std::vector<FigureColumn> figures = columns_for(rows, wanted);
    Table table{.title = std::move(title), .columns = {"test", "metric", "setting"}};
    for (const FigureColumn& figure : figures) {
        table.columns.push_back(fmt::format(">{}", figure.title));
    }
    table.columns.emplace_back("");
    Footnotes notes;
    for (const Measurement* row : rows) {
        auto& line =
            table.rows.emplace_back(std::vector{short_name(row->key), metric_label(*row), describe_setting(row->key)});
        for (const FigureColumn& figure : figures) {
            line.push_back(display(row->figures, figure));
        }
        line.push_back(display_status(*row));
        notes.add(row->verdict);
    }
    if (std::ranges::any_of(rows, [](const Row* row) { return is_averaged(*row); })) {
        table.notes.push_back(
            {.text = "* Each sample averages many operations, so the percentiles hide single stalls."});
    }
    notes.append_to(table);
    return table;
}

std::vector<Block> map_tables(const TieredMap& map, bool with_pairs) {
    constexpr std::size_t widest_matrix = 16;
    constexpr std::size_t fewest_groups = 2;
    constexpr std::size_t most_groups = 8;
    const std::size_t cpus = map.latencies.size();
    std::vector<Table> tables{
        {.title = fmt::format("Core to core: {}, {}, half a round trip", map.test, count_of(cpus, "CPU")),
         .columns = {"inside one", ">median", ">groups", "CPUs"}}};
    for (const Tier& tier : map.tiers) {
        tables[0].rows.push_back({tier.name, format_time(tier.median_ns), fmt::to_string(tier.groups.size()),
                                  list_of(tier.groups, with_pairs ? most_groups : fewest_groups)});
    }
    if (with_pairs && cpus > 2 && cpus <= widest_matrix) {
        tables.push_back(matrix_table(map.latencies));
    }
    if (with_pairs && map.test != imported_map_test) {
        tables.back().notes.push_back({.text = "Each sample averages a short burst, which hides single stalls."});
    }
    Footnotes notes;
    for (const PairDoubt& doubt : map.doubts | std::views::values) {
        notes.add(doubt.verdict, doubt.pairs);
    }
    notes.append_to(tables.back());
    return {tables.begin(), tables.end()};
}

std::string format_interval(const Interval& interval) {
    constexpr double largest_shown = 1000; // Two or three runs a side can give millions.
    return interval.high < largest_shown ? fmt::format("{:.2f} to {:.2f}", interval.low, interval.high)
                                         : fmt::format("{:.2f} or more", interval.low);
}

std::string title_for(const ComparedRow& row, const SideNames& sides) {
    return sides.knows_ids ? title_of(row, sides) : short_title(row, sides);
}

} // namespace

Table headline_table(const std::vector<Headline>& headlines) {
    const auto time = [](std::optional<double> ns) { return ns ? format_time(*ns) : ""; };
    Table table{.columns = {"", ">median", ">99% within", ""}};
    for (const Headline& headline : headlines) {
        if (headline.ns || headline.verdict.status != Status::ok) {
            table.rows.push_back({std::string(headline.title), time(headline.ns), time(headline.p99_ns),
                                  display(headline.verdict, headline.left_out)});
        }
    }
    return table;
}

std::vector<Block> figure_tables(const Overview& overview,
                                 const std::function<std::string(std::string_view)>& title_of_suite,
                                 const TakesRow& is_wanted, bool with_pairs) {
    std::vector<std::vector<const Measurement*>> by_suite;
    for (const Measurement& row : overview.rows) { // The rows of one suite stand together.
        if (!is_wanted(row.key)) {
            continue;
        }
        if (by_suite.empty() || by_suite.back().front()->key.suite() != row.key.suite()) {
            by_suite.emplace_back();
        }
        by_suite.back().push_back(&row);
    }
    std::vector<Block> tables;
    tables.reserve(by_suite.size());
    for (const auto& rows : by_suite) {
        tables.emplace_back(suite_table(title_of_suite(rows.front()->key.suite()), rows));
    }
    for (const std::string& test : overview.map_tests) {
        if (is_wanted({.test = test, .metric = metrics::latency})) {
            std::ranges::move(map_tables(overview.maps.at(test), with_pairs), std::back_inserter(tables));
        }
    }
    return tables;
}

Table ladder_table(const std::vector<Rung>& ladder) {
    Table table{.title = "Cost ladder", .columns = {">level", "cause", ">from", ">to", "for example"}};
    for (const Rung& rung : ladder) {
        table.rows.push_back({fmt::to_string(rung.level),
                              std::string(cost_level_names.at(static_cast<std::size_t>(rung.level))),
                              format_time(rung.least_ns), format_time(rung.most_ns), rung.example});
    }
    return table;
}

Table facts_table(const std::vector<std::pair<std::string, Facts>>& machines) {
    Table table{.columns = {""}};
    Facts all;
    for (const auto& [name, facts] : machines) {
        all.insert(facts.begin(), facts.end());
        table.columns.push_back(" " + name); // A user's name may start with the mark of a column of figures.
    }
    for (const std::string& key : all | std::views::keys) {
        auto& line = table.rows.emplace_back(1, key);
        std::ranges::replace(line.front(), '_', ' ');
        for (const Facts& facts : machines | std::views::values) {
            line.push_back(fact_in(facts, key));
        }
    }
    if (all.empty()) {
        table.notes.push_back({.text = "An imported file does not record where it was measured."});
    }
    return table;
}

Bullets bullets_of(std::string title, std::span<const Finding> findings) {
    Bullets bullets{.title = std::move(title)};
    std::ranges::transform(findings, std::back_inserter(bullets.lines), as_notice);
    return bullets;
}

Bullets problems_of(const Overview& overview) {
    Bullets problems{.title = "Warnings", .lines = overview.warnings};
    for (const Measurement& row : overview.rows) {
        const NoticeCode code(row.verdict.reason.text());
        if (row.verdict.status != Status::ok && std::ranges::count(problems.lines, code, &Notice::code) == 0) {
            problems.lines.push_back({.code = code,
                                      .text = fmt::format("{}, {}: {}", capitalised(plain_title(row.test, row.key)),
                                                          plain_status(row.verdict.status), row.verdict.note),
                                      .remedy = row.verdict.remedy});
        }
    }
    return problems;
}

std::vector<Block> comparison_notes(const Comparison& comparison, const SideNames& sides) {
    constexpr std::size_t most_changes = 5;
    const std::string_view gate = comparison.gate == Gate::inconclusive ? "cannot tell" : name_of(comparison.gate);
    Bullets verdict = bullets_of(comparison.has_verdict ? fmt::format("Verdict of the gate: {}", gate) : "Side by side",
                                 findings_of(comparison, sides));
    std::erase_if(verdict.lines, [](const Notice& line) { // The decision's reason has them.
        return line.code == findings::load_change || line.code == findings::distance_change;
    });
    std::vector<Block> notes{verdict};
    Bullets largest{.title = "Largest sure changes"};
    const std::vector<const ComparedRow*> changes = sure_changes(comparison);
    for (const ComparedRow* row : changes | std::views::take(comparison.has_verdict ? most_changes : 0)) {
        largest.lines.push_back(
            {.text = fmt::format("{} is {}: from {} to {} ({}).", title_for(*row, sides), name_of(row->change),
                                 format_value(*row, row->base_ns), format_value(*row, row->new_ns),
                                 format_change(row->ratio.value()))});
    }
    if (!largest.lines.empty()) {
        notes.emplace_back(largest);
    }
    notes.emplace_back(environment_table(comparison, sides));
    return notes;
}

Table environment_table(const Comparison& comparison, const SideNames& sides) {
    constexpr std::size_t most_rows = 6;
    Table table{.title = "What changed in the environment",
                .columns = {"", sides.base, sides.next},
                .most_rows_on_a_card = most_rows};
    for (const FactChange& change : comparison.changes) {
        table.rows.push_back(
            {change.key, change.base.empty() ? "-" : change.base, change.next.empty() ? "-" : change.next});
    }
    return table;
}

Table compared_rows_table(const Comparison& comparison, std::span<const ComparedRow* const> rows,
                          const SideNames& sides) {
    Table table{.columns = {"row", ">" + sides.base, ">" + sides.next, ">ratio", "interval", "verdict"}};
    for (const ComparedRow* row : rows) {
        table.rows.push_back({title_for(*row, sides), format_value(*row, row->base_ns), format_value(*row, row->new_ns),
                              row->ratio ? fmt::format("{:.2f}", *row->ratio) : "",
                              row->interval ? format_interval(*row->interval) : "",
                              comparison.has_verdict || !row->is_comparable() ? describe_change(*row, sides) : ""});
    }
    return table;
}

} // namespace threadlat
