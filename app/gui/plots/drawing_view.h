#pragma once

#include "app/gui/plots/drawing.h"

#include <QScrollArea>

#include <optional>

namespace threadlat::gui {

/// Shows a drawing, and scrolls if that needs more height than there is.
///
/// Pointing reads out, and a click or Return picks. The wheel or + and - zoom, and dragging pans. A double click or 0
/// resets. The arrows move the pointer from cell to cell, or else pan.
class DrawingView : public QScrollArea {
    Q_OBJECT

public:
    explicit DrawingView(const QString& name);

    /// With a `least_width`, the drawing is laid out at that width or more, and scaled to fit.
    void set_drawing(Drawing drawing, int least_width = 0);
    [[nodiscard]] const Drawing& drawing() const { return drawing_; }
    void reset_zoom() { set_zoom({}); }

    /// Of what the pointer is on.
    [[nodiscard]] Readout readout() const;

Q_SIGNALS:
    void picked(const std::vector<int>& target);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] double scale() const;
    [[nodiscard]] QRect area() const;
    void redraw();
    void paint_view();
    void set_zoom(Zoom zoom);
    void zoom_by(double factor);
    void pan(QPointF pixels);
    void step(QPoint direction);
    void pick();

    /// Returns whether it took the event.
    bool follow_mouse(const QEvent& event);

    Drawing drawing_;
    int least_width_ = 0;
    QPixmap painted_; ///< So that only the readout is painted as the pointer moves.
    std::optional<QPointF> pointer_;
    QPointF pressed_at_;
};

} // namespace threadlat::gui
