#include "core/questions/comparison_findings.h"

#include "core/analysis/compare/changes.h"
#include "core/model/finding_codes.h"
#include "core/questions/headlines.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <set>

namespace threadlat {
namespace {

Finding tier_change(const ComparedRow& row, const SideNames& sides) {
    constexpr double least_factor_to_name = 1.15;
    const double ratio = row.ratio.value();
    const double factor = std::max(ratio, 1 / ratio);
    Finding finding{.code = findings::tier_change};
    finding.add("{tier}",
                {{"tier", as::Name(title_of(row, sides))}, {"ratio", as::Ratio{ratio}}, {"factor", as::Ratio{factor}}});
    // With no interval at all, another finding gives the caveat for every row.
    const bool may_be_chance = row.interval && !row.has_surely_changed();
    if (factor < least_factor_to_name) {
        finding.add(" barely changed ({change})", {{"change", as::Name(format_change(ratio))}});
    } else {
        finding.add(may_be_chance ? " read {factor} times" : " became {factor} times");
        finding.add(ratio > 1 ? " slower" : " faster");
        finding.add(may_be_chance ? ", which may be chance" : "");
    }
    finding.add(": from {base_ns} to {new_ns}.",
                {{"base_ns", as::Time{row.base_ns}}, {"new_ns", as::Time{row.new_ns}}});
    return finding;
}

/// Nothing became of one chip in the other, so this gives the two figures and their ratio.
Finding tier_beside_tier(const ComparedRow& row, const SideNames& sides) {
    return {.code = findings::tier_change,
            .pattern = "{tier}: {base_ns} in {base}, and {new_ns} in {new} ({change}).",
            .data = {{"tier", as::Name(title_of(row, sides))},
                     {"base", as::Name("base", sides.base)},
                     {"new", as::Name("new", sides.next)},
                     {"base_ns", as::Time{row.base_ns}},
                     {"new_ns", as::Time{row.new_ns}},
                     {"ratio", as::Ratio{row.ratio.value()}},
                     {"change", as::Name(format_change(row.ratio.value()))}}};
}

std::vector<Finding> findings_of_maps(const Comparison& comparison, const SideNames& sides) {
    const auto name = [&sides](Side side) { return as::Name(side == Side::base ? "base" : "new", sides.of(side)); };
    std::vector<Finding> found;
    for (const ComparedRow& row : comparison.rows) {
        if (row.tier && row.role == ComparedRow::Role::main && row.ratio && row.is_comparable()) {
            found.push_back(comparison.is_side_by_side ? tier_beside_tier(row, sides) : tier_change(row, sides));
        }
    }
    for (const UnmatchedTier& tier : comparison.unmatched_tiers) {
        found.push_back(
            {.code = findings::unmatched_tier,
             .pattern = "Only {side} has a tier {tier}, at {median_ns}. The other map shows nothing like it.",
             .data = {
                 {"side", name(tier.side)}, {"tier", as::Name(tier.title)}, {"median_ns", as::Time{tier.median_ns}}}});
    }
    for (const PairRange& range : comparison.pair_ranges) {
        found.push_back({.code = findings::pair_range,
                         .pattern = "In {side}, the nearest pair of cores takes {nearest_ns}, the median pair "
                                    "{median_ns}, and the farthest {farthest_ns}.",
                         .data = {{"side", name(range.side)},
                                  {"nearest_ns", as::Time{range.nearest_ns}},
                                  {"median_ns", as::Time{range.median_ns}},
                                  {"farthest_ns", as::Time{range.farthest_ns}}}});
    }
    return found;
}

/// The rows that make the gate what it is, each with its note or its change.
as::Names deciding_rows(const Comparison& comparison, const SideNames& sides) {
    constexpr std::size_t most_named = 4;
    as::Names names{.most_shown = most_named};
    for (const ComparedRow* one : most_notable_first(comparison)) {
        if (const ComparedRow& row = *one; row.gate == comparison.gate) {
            std::vector<std::string> why{row.ratio ? format_change(*row.ratio) : ""};
            if (row.caveat.kind != Caveat::Kind::might_be_over) {
                why.push_back(note_of(row, sides));
            }
            std::erase(why, "");
            names.all.emplace_back(title_of(row), fmt::format("{} [{}]", title_of(row, sides), fmt::join(why, "; ")));
        }
    }
    return names;
}

Finding pass_finding(const Comparison& comparison) {
    std::set<Figure> used_stats;
    double highest = 1;
    for (const ComparedRow& row : comparison.rows) {
        used_stats.insert(row.stat);
        if (row.interval && row.role == ComparedRow::Role::main) {
            highest = std::max(highest, row.interval->high);
        }
    }
    as::Names judged;
    for (const Figure stat : used_stats) {
        const std::string percentiles = fmt::format("{:g}th percentiles", 100 * share_of(stat));
        const std::string words = stat == Figure::p50 ? "medians" : percentiles;
        judged.all.emplace_back(std::string(stat_name(stat)), stat == Figure::mean ? "means" : words);
    }
    return {.code = findings::pass,
            .pattern = "None of {rows} went over the limit of {limit_in_words}. They were judged by {stats}.",
            .data = {{"rows", as::Count(comparison.rows.size(), "row")},
                     {"limit", as::ChosenShare{comparison.limit}},
                     {"limit_in_words", as::Name(describe_limit(comparison))},
                     {"stats", judged},
                     {"could_miss", as::Share{highest - 1}}}};
}

/// More runs help only where it is chance that leaves a row open.
std::string_view what_would_help(const Comparison& comparison) {
    const auto is_by_chance = [](const ComparedRow& row) { return row.gate == Gate::inconclusive && row.interval; };
    if (std::ranges::none_of(comparison.rows, is_by_chance)) {
        return " Measure those rows in the same way on both sides, or leave their tests out.";
    }
    return comparison.took_turns ? " A longer --duration would narrow the intervals."
                                 : " If the change needs no reboot, `threadlat ab` measures it by turns. Otherwise, "
                                   "join the runs of several boots on each side.";
}

Finding verdict_finding(const Comparison& comparison, const SideNames& sides) {
    if (comparison.rows.empty()) {
        return {.code = findings::no_match,
                .pattern = "No row of {base} matches the selection. Measure the same tests on both sides.",
                .data = {{"base", as::Name("base", sides.base)}}};
    }
    if (!comparison.has_verdict) {
        return {.code = findings::side_by_side,
                .pattern = "These are two different chips, and no before and after. Their figures stand side by side, "
                           "with no verdict."};
    }
    if (comparison.gate == Gate::pass) {
        return pass_finding(comparison);
    }
    const Data rows{{"rows", deciding_rows(comparison, sides)},
                    {"limit", as::ChosenShare{comparison.limit}},
                    {"limit_in_words", as::Name(describe_limit(comparison))}};
    if (comparison.gate == Gate::regression) {
        return {.code = findings::regression,
                .pattern = "Surely over the limit of {limit_in_words}, or newly failing: {rows}.",
                .data = rows};
    }
    if (!comparison.has_common_rows()) {
        return {.code = findings::cannot_tell,
                .pattern = "Cannot tell for {rows}. Measure the same tests on both sides.",
                .data = rows};
    }
    if (comparison.fewest_runs < 2 && !comparison.has_intervals()) {
        return {.code = findings::use_repeat,
                .pattern = "A single run a side gives ratios but no intervals, so it cannot tell a change from chance. "
                           "Measure both sides several times.",
                .remedy =
                    comparison.rows.front().key.suite() == samples_suite ? Remedy{} : by_option(options::repeat, "8")};
    }
    return {.code = findings::cannot_tell,
            .pattern = "Cannot tell for {rows}." + std::string(what_would_help(comparison)),
            .data = rows};
}

Finding load_finding(const ConditionChange& load) {
    const bool is_worse_after = load.worse_side() == Side::next;
    Finding finding{.code = findings::load_change};
    if (load.reason == reasons::steal_time) {
        finding.add("The virtual machine's host was busy");
    } else {
        finding.add(load.reason == reasons::cpu_quota ? "A CPU quota held the threads back"
                                                      : "Other programs were busy");
    }
    finding.add(is_worse_after ? " after the change, in {new_share} of the runs, against {base_share} before it."
                               : " before the change, in {base_share} of the runs, against {new_share} after it.",
                {{"base_share", as::Share{load.base}}, {"new_share", as::Share{load.next}}});
    if (!load.program.empty()) {
        finding.add(" The busiest program was “{program}”.", {{"program", as::Name(load.program)}});
    }
    return finding;
}

Finding distance_finding(const ConditionChange& distance) {
    return {.code = findings::distance_change,
            .pattern = "The virtual CPUs moved: a cache line took {base_ns} between them before the change, and "
                       "{new_ns} after it.",
            .data = {{"base_ns", as::Time{distance.base}}, {"new_ns", as::Time{distance.next}}}};
}

/// With like sides, how far each row's interval reaches below its ratio is the least change that it could have shown.
std::optional<Finding> sensitivity_finding(const Comparison& comparison, const SideNames& sides) {
    std::vector<std::pair<double, const ComparedRow*>> reaches;
    for (const ComparedRow& row : comparison.rows) {
        if (row.interval && row.ratio && row.role == ComparedRow::Role::main) {
            reaches.emplace_back(std::max(*row.ratio / row.interval->low, least_named_change) - 1, &row);
        }
    }
    if (!comparison.sides_are_alike || reaches.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(reaches);
    Finding finding{.code = findings::sensitivity};
    finding.add("The two sides were alike. In this time, this machine could show a change of about {typical}",
                {{"typical", as::Share{reaches[reaches.size() / 2].first}},
                 {"least", as::Share{reaches.front().first}},
                 {"most", as::Share{reaches.back().first}},
                 {"noisiest", as::Name(title_of(*reaches.back().second, sides))}});
    finding.add(reaches.size() > 1 ? ": {least} in the steadiest row, and {most} in {noisiest}." : ".");
    return finding;
}

/// The tests of which every row has a verdict.
std::vector<std::string> steady_tests(const Comparison& comparison) {
    std::map<std::string, bool> is_steady;
    for (const ComparedRow& row : comparison.rows) {
        is_steady.try_emplace(row.key.test, true).first->second &= row.gate != Gate::inconclusive;
    }
    std::vector<std::string> ids;
    for (const auto& [id, steady] : is_steady) {
        if (steady) {
            ids.push_back(id);
        }
    }
    return ids;
}

} // namespace

std::vector<Finding> condition_findings(const Comparison& comparison) {
    std::vector<Finding> found;
    if (comparison.load && !comparison.is_side_by_side) {
        found.push_back(load_finding(*comparison.load));
    }
    if (comparison.distance && !comparison.is_side_by_side) {
        found.push_back(distance_finding(*comparison.distance));
    }
    return found;
}

std::vector<Finding> findings_of(const Comparison& comparison, const SideNames& sides) {
    std::vector<Finding> found = findings_of_maps(comparison, sides);
    found.push_back(verdict_finding(comparison, sides));
    std::ranges::move(condition_findings(comparison), std::back_inserter(found));
    if (const auto finding = sensitivity_finding(comparison, sides)) {
        found.push_back(*finding);
    }
    const std::vector<std::string> steady = steady_tests(comparison);
    if (comparison.has_verdict && comparison.gate == Gate::inconclusive && !steady.empty()) {
        found.push_back({.code = findings::steady_tests,
                         .pattern = "Some tests are steady enough to gate on.",
                         .remedy = by_option(options::tests, fmt::format("{}", fmt::join(steady, ",")))});
    }
    return found;
}

std::string short_title(const ComparedRow& row, const SideNames& sides) {
    return plain_title(row, sides, headline_title_of(row.key));
}

} // namespace threadlat
