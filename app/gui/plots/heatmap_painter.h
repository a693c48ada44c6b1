#pragma once

#include "app/gui/plots/heatmap.h"

#include <QPainter>
#include <QPalette>

namespace threadlat::gui {

/// The square part of a map that is in view, in whole cells.
struct CellWindow {
    int count = 0;
    QPoint corner{};

    CellWindow(const Zoom& zoom, std::size_t cpus);
};

/// Where things were drawn, for pointing at them and for checking them.
struct HeatmapGeometry {
    std::vector<QRectF> grids; ///< The cells of each map.
    std::vector<std::pair<QString, QRectF>> labels;
};

/// In the rows and columns that make them largest. Maps on one scale share a legend. A label that has no room is
/// shortened or left out, never clipped.
HeatmapGeometry paint_heatmaps(QPainter& painter, const QRect& area, const std::vector<Heatmap>& heatmaps,
                               const QPalette& palette, const Zoom& zoom = {});

} // namespace threadlat::gui
