#pragma once

#include "core/model/figure.h"
#include "core/model/row_key.h"
#include "core/model/verdict.h"
#include "core/stats/histogram.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace threadlat {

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
