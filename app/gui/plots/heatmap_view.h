#pragma once

#include "app/gui/plots/heatmap_painter.h"

#include <QWidget>

namespace threadlat::gui {

struct PairPlace {
    std::size_t map = 0;
    CpuId a = 0;
    CpuId b = 0;
};

/// Pointing at a cell, or moving to it with the arrows, reports its pair. A click or Return picks it.
class HeatmapView : public QWidget {
    Q_OBJECT

public:
    explicit HeatmapView(QWidget* parent = nullptr);

    void set_heatmaps(std::vector<Heatmap> heatmaps, QString empty_text);
    [[nodiscard]] const std::vector<Heatmap>& heatmaps() const { return heatmaps_; }
    /// As last painted.
    [[nodiscard]] const HeatmapGeometry& drawn() const { return drawn_; }

Q_SIGNALS:
    void pointed(threadlat::gui::PairPlace place);
    void picked(threadlat::gui::PairPlace place);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void point_at(std::size_t map, QPoint cell);
    [[nodiscard]] std::optional<PairPlace> place() const;

    std::vector<Heatmap> heatmaps_;
    QString empty_text_;
    HeatmapGeometry drawn_;
    std::size_t cursor_map_ = 0;
    std::optional<QPoint> cursor_;
};

} // namespace threadlat::gui
