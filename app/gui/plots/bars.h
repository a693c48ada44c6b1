// Horizontal bars of times, in labelled groups.
#pragma once

#include "app/gui/plots/drawing.h"
#include "core/analysis/measurement.h"

#include <optional>
#include <vector>

namespace threadlat::gui {

struct Bar {
    std::optional<double> ns{}; ///< Without it, only the text is written.
    std::optional<double> whisker_ns{};
    std::optional<double> far_whisker_ns{}; ///< Dotted.
    QColor colour{};
    QString text{};           ///< To the right of the bars.
    bool is_doubtful = false; ///< Drawn hollow.
};

/// One of the row's figures, with a whisker to p99. Its text has any doubt, and counts the runs that were left out.
Bar bar_of(const Measurement& row, Figure figure, const QColor& colour);

struct BarGroup {
    QString label;
    std::vector<Bar> bars{};
    bool stands_out = false;
};

enum class BarAxis : std::uint8_t {
    linear,
    logarithmic,
    bare, ///< Linear, with no scale. The values need not be times.
};

/// Empty if no bar has a time.
Drawing bars_drawing(std::vector<BarGroup> groups, BarAxis axis);

} // namespace threadlat::gui
