// Horizontal bars, in labelled groups.
#pragma once

#include "app/gui/plots/drawing.h"
#include "core/analysis/measurement.h"
#include "core/report/report.h"

namespace threadlat::gui {

/// One of the row's figures, with a whisker to p99. Its text has any doubt, and counts the runs that were left out.
Bar bar_of(std::string label, const Measurement& row, Figure figure, std::size_t colour);

/// Without the chart's title and note. Empty if it has no bars.
Drawing bars_drawing(const BarChart& chart);

} // namespace threadlat::gui
