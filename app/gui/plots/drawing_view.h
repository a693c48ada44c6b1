#pragma once

#include "app/gui/plots/drawing.h"

#include <QScrollArea>

namespace threadlat::gui {

/// Shows a drawing, and scrolls if that needs more height than there is.
class DrawingView : public QScrollArea {
    Q_OBJECT

public:
    explicit DrawingView(const QString& name);

    /// With a `fixed_width`, the drawing is laid out at that width, and scaled to the view's.
    void set_drawing(Drawing drawing, std::optional<int> fixed_width = std::nullopt);
    [[nodiscard]] const Drawing& drawing() const { return drawing_; }

    void show_all();

Q_SIGNALS:
    /// What the pointer is over, in a drawing that can be explored.
    void pointed_at(const QString& words);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] double scale() const;
    void fit_height();
    void paint_drawing();
    /// Returns whether it took the event.
    bool explore(const QEvent& event);

    Drawing drawing_;
    std::optional<int> fixed_width_;
    double pointer_x_ = 0;
};

} // namespace threadlat::gui
