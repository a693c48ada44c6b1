#include "core/analysis/compare/comparison.h"

#include "core/analysis/compare/judging.h"
#include "core/analysis/compare/run_ratio.h"
#include "core/analysis/compare/stall_rows.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>
#include <functional>
#include <ranges>

namespace threadlat {
namespace {

using Role = ComparedRow::Role;

std::set<std::string> selected_tests(Sides sides, const CompareOptions& options) {
    std::set<std::string> ids;
    std::ranges::copy(options.known_tests.ids(), std::inserter(ids, ids.end()));
    for (const Measurements* side : {&sides.base, &sides.next}) {
        std::ranges::copy(side->tests | std::views::keys, std::inserter(ids, ids.end()));
    }
    const auto chosen = select_ids(options.tests.value_or("all"), {ids.begin(), ids.end()});
    return {chosen.begin(), chosen.end()};
}

/// What BASE never measured has nothing to be compared with, unless it fails in NEW or is missing there.
bool has_nothing_to_compare(const Match& match) {
    const bool stays_unmeasured = match.base.has_failed() && !match.next.is_measured();
    return !match.base.is_measured() && !match.next.has_failed() && !stays_unmeasured;
}

/// A tail gets a row if it reads over its limit, or if NEW has too few samples to show the tail that BASE shows.
bool is_tail_worth_a_row(const Match& match, const ComparedRow& tail, const ComparedRow& main, double limit) {
    if (!main.ratio || !main.is_comparable()) {
        return false;
    }
    const bool has_gone = match.base.lacking_share() == 0 && tail.caveat.kind == Caveat::Kind::lacks_statistic;
    return tail.ratio > limit || has_gone;
}

/// The worst of many pairs reads somewhat slower by chance alone.
bool is_pair_worth_a_row(const ComparedRow& pair, const std::vector<ComparedRow>& earlier) {
    constexpr double largest_ratio_by_chance = 1.5;
    const auto shows_it = [&pair](const ComparedRow& row) {
        return row.key.test == pair.key.test && row.gate == Gate::regression;
    };
    const bool stands_out =
        pair.gate == Gate::regression || (pair.gate != Gate::pass && pair.ratio > largest_ratio_by_chance);
    return stands_out && std::ranges::none_of(earlier, shows_it);
}

std::vector<ComparedRow> judge_all(const std::vector<Match>& matches, double limit) {
    const auto is_main = [](const Match& match) { return match.row.role == Role::main; };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(matches, is_main));
    const double tail_limit = std::max(least_tail_limit, limit);
    std::vector<ComparedRow> rows;
    for (const Match& match : matches) {
        const Role role = match.row.role;
        ComparedRow row = judge(match, role == Role::tail ? tail_limit : limit, count);
        const bool is_listed = role == Role::main ||
                               (role == Role::tail && is_tail_worth_a_row(match, row, rows.back(), tail_limit)) ||
                               (role == Role::worst_pair && is_pair_worth_a_row(row, rows));
        if (is_listed) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

/// Takes out of `matches` the watches for stalls that it can judge. Any other stays, and gets the caveat that says why.
std::vector<ComparedRow> judge_stalls(Sides sides, std::vector<Match>& matches, double limit) {
    const auto is_watch = [](const Match& match) {
        return match.row.key.metric == metrics::length && match.row.role == Role::main;
    };
    const auto cpus = static_cast<std::size_t>(std::ranges::count_if(matches, is_watch));
    std::vector<ComparedRow> rows;
    std::set<RowKey> judged;
    for (const Match& match : matches) {
        const Measurement* base = sides.base.find(match.row.key);
        const Measurement* next = sides.next.find(match.row.key);
        if (is_watch(match) && base != nullptr && next != nullptr) {
            const std::optional<Caveat> obstacle =
                next->verdict.is_evidence()
                    ? missing_runs(match)
                    : Caveat{.kind = Caveat::Kind::mostly_suspect, .reason = next->verdict.reason};
            for (ComparedRow& row : stall_rows(*base, *next, limit, cpus)) {
                if (obstacle && row.gate == Gate::pass) {
                    row.gate = Gate::inconclusive;
                    row.change = row.change == Change::slower ? row.change : Change::inconclusive;
                    row.caveat = *obstacle;
                }
                rows.push_back(std::move(row));
                judged.insert(match.row.key);
            }
        }
    }
    std::erase_if(matches, [&judged](const Match& match) { return judged.contains(match.row.key); });
    return rows;
}

/// Stalls vary so much that they seldom pass. So beside other tests only their sure changes count, unless they are
/// named.
std::vector<ComparedRow> rows_of_stalls(Sides sides, std::vector<Match>& matches, const CompareOptions& options) {
    const auto is_of_stalls = [](const Match& match) { return match.row.key.test == stalls_test; };
    const std::string selection = lower_case(options.tests.value_or(""));
    const bool are_named = std::ranges::count(split(selection, ','), stalls_test) != 0;
    const bool must_pass = are_named || (!options.stat && std::ranges::all_of(matches, is_of_stalls));
    std::vector<ComparedRow> rows =
        options.stat ? std::vector<ComparedRow>{} : judge_stalls(sides, matches, 1 + options.limit);
    if (!must_pass) {
        std::erase_if(matches, is_of_stalls);
        std::erase_if(rows, std::not_fn(&ComparedRow::has_surely_changed));
    }
    return rows;
}

Gate gate_of(const std::vector<ComparedRow>& rows) {
    const auto any = [&rows](Gate gate) { return std::ranges::count(rows, gate, &ComparedRow::gate) != 0; };
    if (any(Gate::regression)) {
        return Gate::regression;
    }
    return any(Gate::pass) && !any(Gate::inconclusive) ? Gate::pass : Gate::inconclusive;
}

/// The first of each code on each side. One that both sides have in the same words is given once.
std::vector<Notice> warnings_of_sides(Sides sides) {
    std::vector<Notice> all;
    std::set<std::pair<NoticeCode, std::string_view>> given;
    for (const Measurements* side : {&sides.base, &sides.next}) {
        const Measurements& other = side == &sides.base ? sides.next : sides.base;
        const std::string_view own_name = side == &sides.base ? "BASE" : "NEW";
        for (Notice warning : side->warnings) {
            const std::string_view name = std::ranges::count(other.warnings, warning) != 0 ? "Both sides" : own_name;
            if (warning.code != warnings::cpus_unnumbered && given.emplace(warning.code, name).second) {
                warning.text = fmt::format("{}: {}", name, warning.text);
                all.push_back(std::move(warning));
            }
        }
    }
    return all;
}

} // namespace

bool Comparison::has_intervals() const {
    return std::ranges::any_of(rows, [](const ComparedRow& row) { return row.interval.has_value(); });
}

bool Comparison::has_common_rows() const {
    return std::ranges::any_of(rows, [](const ComparedRow& row) { return row.change != Change::missing; });
}

std::vector<FactChange> environment_changes(const Run& base, const Run& next) {
    Facts before = base.machine();
    Facts after = next.machine();
    std::vector<FactChange> changes;
    // A CSV has only the CPU and the kernel, and a matrix has nothing.
    const bool both_are_whole = !base.header.cpus.empty() && !next.header.cpus.empty();
    Facts keys = before;
    keys.insert(after.begin(), after.end());
    for (const auto& entry : keys) {
        const std::string& key = entry.first;
        const bool is_known = both_are_whole || (before.contains(key) && after.contains(key));
        const bool is_measured = key == "clock_step" || key == "clock_read";
        if (is_known && !is_measured && before[key] != after[key]) {
            changes.push_back({.key = key, .base = before[key], .next = after[key]});
        }
    }
    return changes;
}

Comparison compare(const Measurements& base, const Measurements& next, const CompareOptions& options) {
    const std::string& base_chip = base.header().topology.model;
    const std::string& next_chip = next.header().topology.model;
    Comparison comparison{.changes = environment_changes(base.lead(), next.lead()),
                          .limit = options.limit,
                          .is_narrowed = options.stat || options.tests,
                          .is_side_by_side = !base_chip.empty() && !next_chip.empty() && base_chip != next_chip,
                          .fewest_runs = std::min(base.pooled_runs().size(), next.pooled_runs().size())};
    const Sides sides{.base = base, .next = next};
    const std::set<std::string> tests = selected_tests(sides, options);
    std::vector<Match> matches = match_rows(sides, tests, options);
    std::ranges::move(match_maps(sides, tests, options, comparison), std::back_inserter(matches));
    std::erase_if(matches, has_nothing_to_compare);

    const std::vector<ComparedRow> of_stalls = rows_of_stalls(sides, matches, options);
    comparison.rows = judge_all(matches, 1 + options.limit);
    comparison.rows.insert(comparison.rows.end(), of_stalls.begin(), of_stalls.end());
    comparison.judged_tails = std::ranges::any_of(
        matches, [](const Match& match) { return match.row.role == Role::tail && match.base.lacking_share() < 1; });
    comparison.sides_are_alike = took_turns({&base.lead(), &next.lead()}) && base.header().turn.value().sides_are_alike;
    comparison.has_verdict = options.wants_verdict || !comparison.is_side_by_side;
    comparison.gate = comparison.has_verdict ? gate_of(comparison.rows) : Gate::inconclusive;
    std::ranges::move(warnings_of_sides(sides), std::back_inserter(comparison.warnings));
    return comparison;
}

} // namespace threadlat
