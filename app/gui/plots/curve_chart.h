#pragma once

#include "app/gui/plots/plot.h"

namespace threadlat::gui {

/// The only user of Qt Charts, which is deprecated from Qt 6.10. That draws the curves. It is given no text, which it
/// would take for markup.
class CurveChart final : public Explorer {
public:
    explicit CurveChart(Plot plot);

    void paint(QPainter& painter, const QRect& whole);
    [[nodiscard]] const Plot& plot() const { return plot_; }

    /// What is in view.
    [[nodiscard]] Range x_range() const;

    /// A line for each curve, after one for the place itself.
    [[nodiscard]] Readout read_out(QPointF point) const override;

private:
    [[nodiscard]] QPointF to_pixels(QPointF value) const;
    [[nodiscard]] QColor colour_of(const Curve& curve) const;
    void paint_scales(QPainter& painter) const;
    void paint_series(QPainter& painter, const QRect& whole) const;
    void paint_titles(QPainter& painter, const QRect& whole) const;
    void paint_bands(QPainter& painter) const;
    void paint_maxima(QPainter& painter) const;
    void paint_names(QPainter& painter) const;

    Plot plot_;
    Range whole_x_;
    Range y_;
};

/// The plot's own drawing if it has one, and otherwise its curves.
Drawing drawing_of(Plot plot);

} // namespace threadlat::gui
