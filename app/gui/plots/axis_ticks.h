#pragma once

#include "app/gui/plots/plot.h"

namespace threadlat::gui {

/// Round values inside the range: the most that keep to `most`.
std::vector<Tick> ticks_for(Scale scale, Range range, int most);

/// One, two or five times a power of ten, of which at most `most` fill the span.
double round_step(double span, int most);

/// Those inside the range that keep `least_distance` from each other.
std::vector<Tick> thinned(const std::vector<Tick>& ticks, Range range, double least_distance);

/// A value as a readout gives it. A sweep's values are named by its plot.
QString value_text(Scale scale, double value);

/// Around the curves, in steps coarse enough that it seldom moves while they grow. A CDF's last sliver may lie outside.
Range fitting_range(const Plot& plot, Qt::Orientation axis);

} // namespace threadlat::gui
