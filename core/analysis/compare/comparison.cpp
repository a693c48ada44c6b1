#include "core/analysis/compare/comparison.h"

#include "core/analysis/compare/judging.h"
#include "core/analysis/compare/stall_rows.h"
#include "core/text/quantities.h"
#include "core/text/words.h"

#include <algorithm>
#include <cmath>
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

/// Whether all the runs are the two sides of one `ab`.
bool took_turns(Sides sides) {
    const auto contest_of = [](const Run* run) { return run->header.turn.value_or(Turn{}).contest; };
    const std::string contest = contest_of(&sides.base.lead());
    const auto is_of_it = [&](const Run* run) { return contest_of(run) == contest; };
    return !contest.empty() && std::ranges::all_of(sides.base.pooled_runs(), is_of_it) &&
           std::ranges::all_of(sides.next.pooled_runs(), is_of_it);
}

/// Takes out the rows that both sides skipped, and names their tests in a warning.
void set_skipped_rows_aside(std::vector<Match>& matches, std::vector<Notice>& warnings) {
    constexpr std::size_t most_named = 4;
    const auto was_tried = [](const RunSeries& side) { return side.is_measured() || side.has_failed(); };
    std::set<std::string> tests;
    std::erase_if(matches, [&](const Match& match) {
        const bool is_skipped = !was_tried(match.base) && !was_tried(match.next);
        if (is_skipped) {
            tests.insert(match.row.key.test);
        }
        return is_skipped;
    });
    if (!tests.empty()) {
        warnings.push_back({.code = warnings::skipped_rows,
                            .text = fmt::format("Neither side could measure some rows of {}, so those are not judged.",
                                                listed({tests.begin(), tests.end()}, most_named))});
    }
}

/// Where both sides have a p99, and where NEW has lost the one that all of BASE's runs have.
bool has_a_tail(const Match& match) {
    const double lacking_in_base = match.base.lacking(Figure::p99).share();
    const bool is_in_both = lacking_in_base < 1 && match.next.lacking(Figure::p99).share() < 1;
    return match.base.is_measured() && match.next.is_measured() && (is_in_both || lacking_in_base == 0);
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

std::vector<ComparedRow> judge_all(const std::vector<Match>& matches, const CompareOptions& options, bool by_turns) {
    std::vector<std::pair<ComparedRow, const Match*>> blanks;
    for (const Match& match : matches) {
        ComparedRow row = match.row;
        row.stat = options.stat.value_or(resolving_figure(match));
        blanks.emplace_back(row, &match);
        if (row.role == Role::main && !options.stat && has_a_tail(match)) {
            row.role = Role::tail;
            row.stat = Figure::p99;
            blanks.emplace_back(row, &match);
        }
    }
    const Terms terms{.limit = 1 + options.limit, .row_count = blanks.size(), .took_turns = by_turns};
    std::vector<ComparedRow> rows;
    for (const auto& [blank, match] : blanks) {
        ComparedRow row = judge(blank, *match, terms);
        if (row.role != Role::worst_pair || is_pair_worth_a_row(row, rows)) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

/// Takes out of `matches` the watches for stalls that it can judge. Any other stays, and gets the caveat that says why.
std::vector<ComparedRow> judge_stalls(Sides sides, std::vector<Match>& matches, double limit) {
    const auto is_watch = [](const Match& match) { return match.row.key.metric == metrics::length; };
    const auto cpus = static_cast<std::size_t>(std::ranges::count_if(matches, is_watch));
    std::vector<ComparedRow> rows;
    std::set<RowKey> judged;
    for (const Match& match : matches) {
        const Measurement* base = sides.base.find(match.row.key);
        const Measurement* next = sides.next.find(match.row.key);
        if (is_watch(match) && base != nullptr && next != nullptr) {
            const bool has_doubts = match.next.doubtful().count != 0;
            const std::optional<Caveat> obstacle = has_doubts ? Caveat{.kind = Caveat::Kind::mostly_suspect,
                                                                       .side = Side::next,
                                                                       .reason = match.next.doubtful().reason()}
                                                              : missing_runs(match, Figure::elapsed);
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

/// From the row in which the condition differs most.
std::optional<ConditionChange> largest_change(const std::vector<ComparedRow>& rows,
                                              std::optional<ConditionChange> ComparedRow::* condition) {
    const auto size_of = [condition](const ComparedRow& row) {
        const std::optional<ConditionChange>& change = row.*condition;
        return change ? std::abs(change->next - change->base) : 0;
    };
    return rows.empty() ? std::nullopt : (*std::ranges::max_element(rows, {}, size_of)).*condition;
}

void list_conditions(Comparison& comparison) {
    comparison.load = largest_change(comparison.rows, &ComparedRow::load);
    comparison.distance = largest_change(comparison.rows, &ComparedRow::distance);
    if (const auto& load = comparison.load) {
        const auto words_for = [&load](Side side, double share) {
            const bool is_named = side == load->worse_side() && !load->program.empty();
            return format_percent(share) + (is_named ? " (" + load->program + ")" : "");
        };
        comparison.changes.push_back({.key = "runs_beside_other_load",
                                      .base = words_for(Side::base, load->base),
                                      .next = words_for(Side::next, load->next)});
    }
    if (const auto& distance = comparison.distance) {
        comparison.changes.push_back(
            {.key = "distance_between_cpus", .base = format_time(distance->base), .next = format_time(distance->next)});
    }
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
            const bool applies = warning.code != warnings::cpus_unnumbered && warning.code != warnings::pairs_left_out;
            if (applies && given.emplace(warning.code, name).second) {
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
        // As these are before version 0.4.
        const bool may_be_unrecorded = key == "affinity" || key == "stack_limit" || key == "time_slice";
        const bool is_known = (both_are_whole && !may_be_unrecorded) || (before.contains(key) && after.contains(key));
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
    set_skipped_rows_aside(matches, comparison.warnings);

    comparison.took_turns = took_turns(sides);
    comparison.sides_are_alike = comparison.took_turns && base.header().turn.value().sides_are_alike;
    const std::vector<ComparedRow> of_stalls =
        options.stat ? std::vector<ComparedRow>{} : judge_stalls(sides, matches, 1 + options.limit);
    comparison.rows = judge_all(matches, options, comparison.took_turns);
    comparison.rows.insert(comparison.rows.end(), of_stalls.begin(), of_stalls.end());
    list_conditions(comparison);
    comparison.has_verdict = options.wants_verdict || !comparison.is_side_by_side;
    comparison.gate = comparison.has_verdict ? gate_of(comparison.rows) : Gate::inconclusive;
    std::ranges::move(warnings_of_sides(sides), std::back_inserter(comparison.warnings));
    return comparison;
}

} // namespace threadlat
