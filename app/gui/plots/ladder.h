#pragma once

#include "app/gui/plots/drawing.h"
#include "core/questions/overview.h"

namespace threadlat::gui {

/// A bar for each cost level, from its cheapest row to its dearest, on a logarithmic axis.
Drawing ladder_drawing(const std::vector<Rung>& ladder);

} // namespace threadlat::gui
