#include "app/gui/plots/drawing_view.h"

#include <QMouseEvent>
#include <QScrollBar>
#include <cmath>

namespace threadlat::gui {

namespace {

constexpr double zoom_of_a_notch = 1.5;

} // namespace

DrawingView::DrawingView(const QString& name) {
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidget(new QWidget);
    widget()->setAttribute(Qt::WA_OpaquePaintEvent);
    widget()->setMouseTracking(true);
    widget()->installEventFilter(this);
}

void DrawingView::set_drawing(Drawing drawing, std::optional<int> fixed_width) {
    drawing_ = std::move(drawing);
    fixed_width_ = fixed_width;
    setAccessibleDescription(drawing_.description);
    fit_height();
    widget()->update();
}

/// It shrinks to fit the height too, for as long as its text stays legible.
double DrawingView::scale() const {
    if (!fixed_width_) {
        return 1;
    }
    constexpr double least_legible = 0.72;
    const double to_width = static_cast<double>(width() - verticalScrollBar()->sizeHint().width()) / *fixed_width_;
    const double to_height = static_cast<double>(height()) / std::max(1, drawing_.height);
    return std::min(to_width, std::max(to_height, least_legible));
}

void DrawingView::fit_height() { widget()->setMinimumHeight(static_cast<int>(drawing_.height * scale())); }

void DrawingView::resizeEvent(QResizeEvent* event) {
    fit_height();
    QScrollArea::resizeEvent(event);
}

void DrawingView::show_all() {
    if (drawing_.explorer) {
        drawing_.explorer->show_all();
        widget()->update();
    }
}

void DrawingView::keyPressEvent(QKeyEvent* event) {
    constexpr double pan_share = 0.2;
    const QRect area = widget()->rect();
    const int key = drawing_.explorer ? event->key() : 0;
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        drawing_.explorer->zoom(area, area.center().x(), key == Qt::Key_Minus ? 1 / zoom_of_a_notch : zoom_of_a_notch);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        drawing_.explorer->pan(area, (key == Qt::Key_Left ? pan_share : -pan_share) * area.width());
    } else if (key == Qt::Key_0) {
        drawing_.explorer->show_all();
    } else {
        QScrollArea::keyPressEvent(event);
        return;
    }
    widget()->update();
}

bool DrawingView::explore(const QEvent& event) {
    const QRect area = widget()->rect();
    if (const auto* wheel = dynamic_cast<const QWheelEvent*>(&event)) {
        const double notches =
            static_cast<double>(wheel->angleDelta().y()) / static_cast<double>(QWheelEvent::DefaultDeltasPerStep);
        drawing_.explorer->zoom(area, wheel->position().x(), std::pow(zoom_of_a_notch, notches));
        widget()->update();
        return true;
    }
    const auto* mouse = dynamic_cast<const QMouseEvent*>(&event);
    if (mouse == nullptr) {
        return false;
    }
    const double moved = mouse->position().x() - std::exchange(pointer_x_, mouse->position().x());
    if (event.type() == QEvent::MouseMove && mouse->buttons() == Qt::LeftButton) {
        drawing_.explorer->pan(area, moved);
        widget()->update();
    } else if (event.type() == QEvent::MouseButtonDblClick) {
        show_all();
    }
    Q_EMIT pointed_at(drawing_.explorer->describe(area, mouse->position()));
    return true;
}

bool DrawingView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == widget() && event->type() == QEvent::Paint) {
        paint_drawing();
        return true;
    }
    if (watched == widget() && drawing_.explorer && explore(*event)) {
        event->accept();
        return true;
    }
    return QScrollArea::eventFilter(watched, event);
}

void DrawingView::paint_drawing() {
    QPainter painter(widget());
    painter.fillRect(widget()->rect(), palette().base());
    painter.setFont(picture_font());
    QRect area = widget()->rect();
    if (fixed_width_) {
        painter.translate(std::round((widget()->width() - (*fixed_width_ * scale())) / 2), 0);
        painter.scale(scale(), scale());
        area = QRect(0, 0, *fixed_width_, drawing_.height);
    }
    if (!drawing_.empty()) {
        drawing_.paint(painter, area);
    }
}

} // namespace threadlat::gui
