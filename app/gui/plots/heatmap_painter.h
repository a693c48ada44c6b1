#pragma once

#include "app/gui/plots/heatmap.h"

#include <QPainter>
#include <QPalette>

namespace threadlat::gui {

/// Where things were drawn, for pointing at them and for checking them.
struct HeatmapGeometry {
    std::vector<QRectF> grids; ///< The cells of each map.
    std::vector<std::pair<QString, QRectF>> labels;
};

/// Side by side, with one legend. A label that has no room is shortened or left out, never clipped.
HeatmapGeometry paint_heatmaps(QPainter& painter, const QRect& area, const std::vector<Heatmap>& heatmaps,
                               const QPalette& palette);

} // namespace threadlat::gui
