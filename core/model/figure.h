// A figure is a numeric column of the CSV. The stock ones have columns in fixed places. Any suite can add its own.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

namespace threadlat {

enum class Figure : std::uint8_t {
    // Nearly every row has these.
    samples,
    min,
    p10,
    p50,
    p90,
    p99,
    p999,
    max,
    mean,
    p50_low,
    p50_high,
    elapsed,
    ops_per_sample,
    method,
    resolution,
    // Only some suites' rows have these.
    ops_per_s,
    fairness,
    parked,
    switches_per_op,
    kernel_share,
    level,
    cache_line,
    cpu_per_op,
    cpu_share,
    margin,
    met,
    threshold,
};

struct FigureColumn {
    enum class Unit : std::uint8_t { time, count, rate, ratio, share, whole_percent };

    std::string_view name;
    std::string_view title;
    Unit unit = Unit::time;
};

/// In the order of Figure.
inline constexpr auto stock_figures = std::to_array<FigureColumn>({
    {"samples", "samples", FigureColumn::Unit::count},
    {"min_ns", "min"},
    {"p10_ns", "p10"},
    {"p50_ns", "p50"},
    {"p90_ns", "p90"},
    {"p99_ns", "p99"},
    {"p999_ns", "p99.9"},
    {"max_ns", "max"},
    {"mean_ns", "mean"},
    {"p50_low_ns", "p50 low"},
    {"p50_high_ns", "p50 high"},
    {"elapsed_ns", "elapsed"},
    {"ops_per_sample", "ops/sample", FigureColumn::Unit::count},
    {"method", "method", FigureColumn::Unit::count},
    {"resolution_ns", "resolution"},
    {"ops_per_s", "ops/s", FigureColumn::Unit::rate},
    {"fairness", "fairness", FigureColumn::Unit::ratio},
    {"parked", "slept", FigureColumn::Unit::whole_percent},
    {"switches_per_op", "switches/op", FigureColumn::Unit::ratio},
    {"kernel_share", "kernel", FigureColumn::Unit::whole_percent},
    {"level", "cost level", FigureColumn::Unit::count},
    {"cache_line_ns", "cache line"},
    {"cpu_per_op_ns", "CPU/op"},
    {"cpu_share", "CPU", FigureColumn::Unit::share},
    {"margin_ns", "margin"},
    {"met", "met", FigureColumn::Unit::share},
    {"threshold_ns", "threshold"},
});

constexpr const FigureColumn& column_of(Figure figure) { return stock_figures.at(static_cast<std::size_t>(figure)); }

/// A suite's own figure has a column that starts with this, and ends in `_ns` for a time or `_share` for a share. From
/// that name alone, a program that lacks the suite can show it.
inline constexpr std::string_view own_figure_prefix = "figure_";

/// Whether it has that prefix, and otherwise only lower-case letters, digits and underscores.
bool is_own_figure(std::string_view name);

/// The result points into `name`.
FigureColumn own_figure(std::string_view name);

/// The share of the samples that lie below a percentile. Zero for any other figure.
constexpr double share_of(Figure figure) {
    constexpr std::array<std::pair<Figure, double>, 5> shares{
        {{Figure::p10, 0.1}, {Figure::p50, 0.5}, {Figure::p90, 0.9}, {Figure::p99, 0.99}, {Figure::p999, 0.999}}};
    for (const auto& [percentile, share] : shares) {
        if (percentile == figure) {
            return share;
        }
    }
    return 0;
}

/// Each is absent where it does not apply or the samples cannot support it.
class Figures {
public:
    Figures() { usual_.fill(absent); }

    std::optional<double> operator[](Figure figure) const;
    void set(Figure figure, std::optional<double> value);

    /// By a column's name, which may be a suite's own.
    std::optional<double> operator[](std::string_view name) const;

    /// For a suite's own figure, or one of the rarer stock ones.
    void set(std::string_view name, std::optional<double> value);

    [[nodiscard]] std::vector<std::string_view> own_names() const;

    /// Absent figures are equal too.
    bool operator==(const Figures& other) const;

private:
    // A map can have half a million rows. So these are no optionals, and a row without the rarer figures has no room
    // for them.
    static constexpr double absent = std::numeric_limits<double>::quiet_NaN();
    static constexpr auto usual_count = static_cast<std::size_t>(Figure::ops_per_s);
    using Named = std::pair<std::string_view, double>;

    std::array<double, usual_count> usual_{};
    std::vector<Named> rarer_; ///< In the order of their names.
};

} // namespace threadlat
