#pragma once

#include "app/gui/plots/heatmap_painter.h"

namespace threadlat::gui {

/// A click picks a map's place and two of its CPUs.
class HeatmapExplorer final : public Explorer {
public:
    explicit HeatmapExplorer(std::vector<Heatmap> heatmaps);

    void paint(QPainter& painter, const QRect& whole);
    [[nodiscard]] const std::vector<Heatmap>& heatmaps() const { return heatmaps_; }
    [[nodiscard]] Readout read_out(QPointF point) const override;

private:
    std::vector<Heatmap> heatmaps_;
    std::vector<QRectF> grids_; ///< As last painted.
};

/// Empty if there are none.
Drawing heatmap_drawing(std::vector<Heatmap> heatmaps, int height);

} // namespace threadlat::gui
