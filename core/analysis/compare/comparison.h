// Whether NEW is slower than BASE. docs/analysis.md gives the rules and their reasons.
#pragma once

#include "core/analysis/measurement.h"
#include "core/stats/intervals.h"

#include <algorithm>
#include <array>

namespace threadlat {

enum class Change : std::uint8_t { faster, slower, same, inconclusive, missing, failed };
enum class Gate : std::uint8_t { pass, regression, inconclusive };
enum class Side : std::uint8_t { base, next };

inline std::string_view name_of(Change change) {
    return std::array{
        "faster", "slower", "same", "inconclusive", "missing", "failed"}[static_cast<std::size_t>(change)];
}

inline std::string_view name_of(Gate gate) {
    return std::array{"pass", "regression", "inconclusive"}[static_cast<std::size_t>(gate)];
}

/// What rows can be judged by, with the names that --stat takes.
// With a deduced std::array, GCC 12 for MinGW puts this into two sections, and the window does not link.
inline constexpr auto stats = std::to_array({Figure::p50, Figure::p90, Figure::p99, Figure::p999, Figure::mean});
inline constexpr std::array<std::string_view, stats.size()> stat_names{"p50", "p90", "p99", "p999", "mean"};

inline std::string_view stat_name(Figure stat) {
    return stat_names.at(static_cast<std::size_t>(std::ranges::find(stats, stat) - stats.begin()));
}

struct CompareOptions {
    std::optional<Figure> stat{};       ///< If empty: each row's main figure, and whether its p99 has doubled.
    double limit = 0.1;                 ///< How much slower a row may be.
    bool wants_verdict = false;         ///< Even on two different chips.
    std::optional<std::string> tests{}; ///< A selection among those of the files and those that are known.
    TestList known_tests{};
};

/// What keeps a row from a plain verdict.
struct Caveat {
    enum class Kind : std::uint8_t {
        none,
        fails_only_in_new,
        fails_on_both_sides,
        not_measured,
        no_such_tier,
        // With these three, the ratio means little.
        lacks_statistic,
        methods_differ,
        mostly_suspect,
        // These allow a regression, but no pass.
        single_run,
        mixed_runs,
        runs_left_out,
        host_changed,
        layouts_differ,
        other_load,
        might_be_over,
        clock_step, ///< It passes, but a change of under one step would not show.
    };

    Kind kind = Kind::none;
    Side side = Side::next;
    Reason reason{};
};

/// What a probe of a guest's host read on each side, where that was another in most of their runs.
struct HostChange {
    Figure probe = Figure::cache_line;
    double base = 0;
    double next = 0;
};

struct ComparedRow {
    enum class Role : std::uint8_t {
        main,
        tail,       ///< The p99 beside a main row. It is listed only if it may have doubled.
        worst_pair, ///< The pair of a map that slowed most. It is listed only if its tier would hide it.
    };

    RowKey key{};
    TestInfo test{};
    Role role = Role::main;
    Figure stat = Figure::p50;
    std::string relation{};
    std::optional<std::size_t> tier{}; ///< For a map, from 1 for the finest.
    std::string base_tier{};           ///< "inside one CCX"
    std::string new_tier{};            ///< Only where that differs.
    std::optional<double> base_ns{};
    std::optional<double> new_ns{};
    Omissions base_left_out{};
    Omissions new_left_out{};
    std::optional<double> ratio{};
    std::optional<Interval> interval{};
    double step_ns = 0; ///< Of the coarser clock.
    Change change = Change::inconclusive;
    Gate gate = Gate::inconclusive; ///< What this row alone would make of the gate.
    Caveat caveat{};
    std::vector<HostChange> host_changes{};

    [[nodiscard]] bool is_comparable() const {
        return caveat.kind < Caveat::Kind::lacks_statistic || caveat.kind > Caveat::Kind::mostly_suspect;
    }
    [[nodiscard]] bool has_surely_changed() const { return change == Change::slower || change == Change::faster; }
};

struct FactChange {
    std::string key;
    std::string base;
    std::string next;
};

/// A tier that only one side's map has.
struct UnmatchedTier {
    Side side = Side::base;
    std::string title{};
    double median_ns = 0;
};

/// Of one side's pairs of distinct cores.
struct PairRange {
    Side side = Side::base;
    double nearest_ns = 0;
    double median_ns = 0;
    double farthest_ns = 0;
};

struct Comparison {
    std::vector<ComparedRow> rows{};
    std::vector<FactChange> changes{};
    std::vector<UnmatchedTier> unmatched_tiers{};
    std::vector<PairRange> pair_ranges{}; ///< Where two maps differ in their number of tiers.
    double limit = 0;                     ///< As in the options.
    bool is_narrowed = false;             ///< To some tests, or to one statistic.
    bool judged_tails = false;
    bool sides_are_alike = false; ///< They took turns, and nothing was changed between them.
    bool is_side_by_side = false; ///< Two different chips, which are no before and after.
    bool has_verdict = true;      ///< If not, the gate is inconclusive.
    std::size_t fewest_runs = 0;  ///< Of either side.
    Gate gate = Gate::inconclusive;
    std::vector<Notice> warnings{};

    /// Whether NEW tried any row that BASE has.
    [[nodiscard]] bool has_common_rows() const;

    /// Without any, nothing tells a change from chance.
    [[nodiscard]] bool has_intervals() const;
};

/// A change that is sure but smaller than this is not worth a name.
inline constexpr double least_named_change = 1.02;

/// A p99 may grow by this factor, or by the limit if that is more. It varies far more than a median does.
inline constexpr double least_tail_limit = 2;

/// Throws UsageError if `tests` names nothing known.
Comparison compare(const Measurements& base, const Measurements& next, const CompareOptions& options);

std::vector<FactChange> environment_changes(const Run& base, const Run& next);

} // namespace threadlat
