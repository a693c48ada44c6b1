// Whether NEW is slower than BASE. docs/analysis.md gives the outline.
#pragma once

#include "core/analysis/measurement.h"
#include "core/stats/intervals.h"

#include <algorithm>
#include <array>

namespace threadlat {

enum class Change : std::uint8_t { faster, slower, same, inconclusive, missing, failed };
enum class Gate : std::uint8_t { pass, regression, inconclusive };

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
    std::optional<Figure> stat{};       ///< If empty: each row's main figure, and its p99.
    double limit = 0.1;                 ///< How much slower a row may be.
    bool wants_verdict = false;         ///< Even on two different chips.
    std::optional<std::string> tests{}; ///< A selection among those of the files and those that are known.
    TestList known_tests{};
};

/// What keeps a row from a plain verdict.
struct Caveat {
    enum class Kind : std::uint8_t {
        none,
        // With these, the ratio means little.
        failed,
        not_measured,
        lacks_statistic,
        methods_differ,
        mostly_suspect,
        // With these it stands, and leaves the verdict open.
        single_run,
        runs_left_out,
        layouts_differ,
        other_load,
        cpus_moved,
        might_be_over,
    };

    Kind kind = Kind::none;
    std::optional<Side> side{}; ///< Empty for both.
    Reason reason{};
};

/// A condition that differed between two sides that did not take turns. It is told, and never subtracted.
struct ConditionChange {
    double base = 0;
    double next = 0;
    Reason reason{};       ///< For other load: the commonest on the worse side.
    std::string program{}; ///< Likewise the busiest other program, where that is known.

    [[nodiscard]] Side worse_side() const { return next > base ? Side::next : Side::base; }
};

struct ComparedRow {
    enum class Role : std::uint8_t {
        main,
        tail,       ///< The p99 of the row before it.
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
    Change change = Change::inconclusive;
    Gate gate = Gate::inconclusive; ///< What this row alone would make of the gate.
    Caveat caveat{};
    std::optional<ConditionChange> load{};     ///< The share of the runs that other programs disturbed.
    std::optional<ConditionChange> distance{}; ///< What a cache line took between a guest's CPUs, in ns.

    [[nodiscard]] bool is_comparable() const {
        return caveat.kind == Caveat::Kind::none || caveat.kind > Caveat::Kind::mostly_suspect;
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
    std::vector<PairRange> pair_ranges{};  ///< Where two maps differ in their number of tiers.
    double limit = 0;                      ///< As in the options.
    bool is_narrowed = false;              ///< To some tests, or to one statistic.
    std::optional<ConditionChange> load{}; ///< Each from the row in which it changed most.
    std::optional<ConditionChange> distance{};
    bool took_turns = false;
    bool sides_are_alike = false; ///< They took turns, and nothing was changed between them.
    bool is_side_by_side = false; ///< Two different chips, which are no before and after.
    bool has_verdict = true;      ///< If not, the gate is inconclusive.
    std::size_t fewest_runs = 0;  ///< Of either side.
    Gate gate = Gate::inconclusive;
    std::vector<Notice> warnings{};

    /// Whether both sides tried any one row.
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
