#pragma once

#include "core/model/row_key.h"
#include "core/model/verdict.h"
#include "core/stats/histogram.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace threadlat {

/// The numeric columns of the CSV.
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

inline constexpr std::array<std::string_view, 27> figure_names{
    "samples",         "min_ns",       "p10_ns",        "p50_ns",        "p90_ns",        "p99_ns",
    "p999_ns",         "max_ns",       "mean_ns",       "p50_low_ns",    "p50_high_ns",   "elapsed_ns",
    "ops_per_sample",  "method",       "resolution_ns", "ops_per_s",     "fairness",      "parked",
    "switches_per_op", "kernel_share", "level",         "cache_line_ns", "cpu_per_op_ns", "cpu_share",
    "margin_ns",       "met",          "threshold_ns"};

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

    /// Absent figures are equal too.
    bool operator==(const Figures& other) const;

private:
    // A map can have half a million rows. So these are no optionals, and a row without the rarer figures has no room
    // for them.
    static constexpr double absent = std::numeric_limits<double>::quiet_NaN();
    std::array<double, static_cast<std::size_t>(Figure::ops_per_s)> usual_{};
    std::vector<std::pair<Figure, double>> rarer_;
};

/// A line of the CSV, and the distribution behind it where that is known.
struct Row {
    RowKey key;
    Word primitive{};
    Word relation{};
    Word idle_state{}; ///< The one in which the woken CPU spent most of its idle time.
    Verdict verdict{};
    Figures figures{};
    Histogram histogram{};

    /// The figure that it is judged and ranked by. That of `op` is its mean, which is the inverse of the throughput.
    [[nodiscard]] Figure main_figure() const {
        return key.metric == metrics::op && figures[Figure::mean] > 0 ? Figure::mean : Figure::p50;
    }

    /// Whether the two are one row, as when a file holds a run twice.
    [[nodiscard]] bool repeats(const Row& other) const {
        return key == other.key && verdict.status == other.verdict.status && figures == other.figures;
    }
};

} // namespace threadlat
