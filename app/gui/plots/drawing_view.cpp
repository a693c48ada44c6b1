#include "app/gui/plots/drawing_view.h"

#include "app/gui/plots/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

namespace threadlat::gui {
namespace {

constexpr double zoom_of_a_notch = 1.5;

/// Beside the pointer, and inside the room.
void paint_readout(QPainter& painter, const Readout& readout, QPointF pointer, const QRectF& room) {
    constexpr double inset = 7;
    constexpr double swatch = 8;
    constexpr double gap = 14;
    const QPalette palette = QApplication::palette();
    if (!readout.outline.isNull()) {
        painter.setPen(readout.outline.width() > 0 ? QPen(picked_colour(), 2) : QPen(faded(palette, 0.45)));
        painter.drawRect(readout.outline);
    }
    const QFontMetricsF metrics(painter.font());
    const auto indent_of = [](const Readout::Line& line) { return line.swatch.isValid() ? swatch + inset : 0; };
    const auto fitting = static_cast<std::size_t>(std::max(1.0, (room.height() - (2 * inset)) / metrics.height()));
    const auto lines = std::span(readout.lines).first(std::min(readout.lines.size(), fitting));
    QRectF box(0, 0, 0, (metrics.height() * static_cast<double>(lines.size())) + inset);
    for (const Readout::Line& line : lines) {
        box.setWidth(std::max(box.width(), indent_of(line) + metrics.horizontalAdvance(line.text) + (2 * inset)));
    }
    const bool fits_right = pointer.x() + gap + box.width() < room.right();
    box.moveTo(fits_right ? pointer.x() + gap : std::max(room.left(), pointer.x() - gap - box.width()),
               std::min(pointer.y() + gap, room.bottom() - box.height() - 1));
    if (!lines.empty()) {
        painter.setPen(faded(palette, 0.45));
        painter.setBrush(palette.base());
        painter.drawRoundedRect(box, 4, 4);
    }
    painter.setPen(palette.text().color());
    for (QRectF row(box.left() + inset, box.top() + (inset / 2), box.width(), metrics.height());
         const auto& line : lines) {
        if (line.swatch.isValid()) {
            painter.fillRect(QRectF(row.left(), row.center().y() - (swatch / 2), swatch, swatch), line.swatch);
        }
        painter.drawText(row.adjusted(indent_of(line), 0, 0, 0), Qt::AlignVCenter, line.text);
        row.translate(0, row.height());
    }
}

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

void DrawingView::set_drawing(Drawing drawing, int least_width) {
    if (drawing.explorer && drawing_.explorer && drawing.explorer->subject == drawing_.explorer->subject) {
        drawing.explorer->zoom = drawing_.explorer->zoom;
    }
    drawing_ = std::move(drawing);
    least_width_ = least_width;
    setAccessibleDescription(drawing_.description);
    redraw();
}

/// It gives up its slack first, and then shrinks for as long as its text stays legible.
double DrawingView::scale() const {
    constexpr double least_legible = 0.72;
    if (least_width_ == 0) {
        return 1;
    }
    const double to_width = static_cast<double>(width() - verticalScrollBar()->sizeHint().width()) / least_width_;
    const auto to_height = [this](int wanted) { return static_cast<double>(height()) / std::max(1, wanted); };
    const double crowded = std::clamp(to_height(drawing_.height - drawing_.slack), least_legible, 1.0);
    return std::min(to_width, std::max(to_height(drawing_.height), crowded));
}

QRect DrawingView::area() const {
    QRect whole(QPoint(), widget()->size() / scale());
    if (least_width_ != 0) { // Stretched much further, it would fall apart.
        const int spare = std::max(0, whole.width() - (least_width_ * 3 / 2));
        whole.adjust(spare / 2, 0, -spare / 2, 0);
        whole.setHeight(std::min(whole.height(), drawing_.height + drawing_.slack));
    }
    return whole;
}

void DrawingView::redraw() {
    widget()->setMinimumHeight(static_cast<int>((drawing_.height - drawing_.slack) * scale()));
    painted_ = {};
    widget()->update();
}

void DrawingView::resizeEvent(QResizeEvent* event) {
    redraw();
    QScrollArea::resizeEvent(event);
}

void DrawingView::paint_view() {
    const auto prepare = [this](QPainter& painter) {
        painter.scale(scale(), scale());
        painter.setFont(picture_font());
    };
    if (const QSize pixels = widget()->size() * devicePixelRatio(); painted_.size() != pixels) {
        painted_ = QPixmap(pixels);
        painted_.setDevicePixelRatio(devicePixelRatio());
        painted_.fill(QApplication::palette().base().color());
        QPainter painter(&painted_);
        prepare(painter);
        if (!drawing_.empty()) {
            drawing_.paint(painter, area());
        }
    }
    QPainter painter(widget());
    painter.drawPixmap(0, 0, painted_);
    prepare(painter);
    paint_readout(painter, readout(), pointer_.value_or(QPointF()), area());
}

Readout DrawingView::readout() const {
    return pointer_ && drawing_.explorer && drawing_.explorer->area.contains(*pointer_)
               ? drawing_.explorer->read_out(*pointer_)
               : Readout{};
}

void DrawingView::set_zoom(Zoom zoom) {
    if (Explorer* explorer = drawing_.explorer.get()) {
        const auto within = [&](double share) {
            return std::max(-explorer->overhang, std::min(share, 1 + explorer->overhang - zoom.size));
        };
        explorer->zoom = {.size = zoom.size, .corner = {within(zoom.corner.x()), within(zoom.corner.y())}};
        redraw();
    }
}

/// What lies under the pointer stays there.
void DrawingView::zoom_by(double factor) {
    const Explorer& explorer = *drawing_.explorer;
    const Zoom zoom = explorer.zoom;
    const double size = std::clamp(zoom.size / factor, std::min(explorer.least_size, 1.0), 1 + (2 * explorer.overhang));
    const QPointF fixed = explorer.share_at(pointer_.value_or(explorer.area.center()));
    set_zoom({.size = size, .corner = fixed - (fixed - zoom.corner) * (size / zoom.size)});
}

void DrawingView::pan(QPointF pixels) {
    const Explorer& explorer = *drawing_.explorer;
    set_zoom({.size = explorer.zoom.size, .corner = explorer.share_at(explorer.area.topLeft() - pixels)});
}

void DrawingView::step(QPoint direction) {
    constexpr double pan_share = 0.2;
    const Explorer& explorer = *drawing_.explorer;
    if (explorer.step.isEmpty()) {
        pan(QPointF(direction) * -pan_share * explorer.area.width());
        return;
    }
    const QPointF half_a_step(explorer.step.width() / 2, explorer.step.height() / 2);
    const QPointF from = pointer_.value_or(explorer.area.topLeft() + half_a_step);
    const QPointF move(direction.x() * explorer.step.width(), direction.y() * explorer.step.height());
    pointer_ = explorer.area.contains(from + move) ? from + move : from;
    if (pointer_ == from) {
        pan(-move);
    }
    widget()->update();
}

void DrawingView::pick() {
    if (const std::vector<int> target = readout().target; !target.empty()) {
        Q_EMIT picked(target);
    }
}

void DrawingView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPoint> arrows{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const int key = drawing_.explorer && !drawing_.explorer->area.isEmpty() ? event->key() : 0;
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom_by(key == Qt::Key_Minus ? 1 / zoom_of_a_notch : zoom_of_a_notch);
    } else if (key == Qt::Key_0) {
        reset_zoom();
    } else if (key == Qt::Key_Return || key == Qt::Key_Space) {
        pick();
    } else if (arrows.contains(key) && (arrows.at(key).y() == 0 || verticalScrollBar()->maximum() == 0)) {
        step(arrows.at(key));
    } else {
        QScrollArea::keyPressEvent(event);
    }
}

bool DrawingView::follow_mouse(const QEvent& event) {
    const auto* mouse = dynamic_cast<const QSinglePointEvent*>(&event);
    const auto* wheel = dynamic_cast<const QWheelEvent*>(&event);
    if (mouse == nullptr || (wheel != nullptr && drawing_.explorer->least_size >= 1)) {
        return false;
    }
    const QPointF here = mouse->position() / scale();
    const QPointF moved = here - std::exchange(pointer_, here).value_or(here);
    if (wheel != nullptr) {
        zoom_by(std::pow(zoom_of_a_notch,
                         wheel->angleDelta().y() / static_cast<double>(QWheelEvent::DefaultDeltasPerStep)));
    } else if (event.type() == QEvent::MouseMove && mouse->buttons() == Qt::LeftButton) {
        pan(moved);
    } else if (event.type() == QEvent::MouseButtonDblClick) {
        reset_zoom();
    } else if (event.type() == QEvent::MouseButtonPress) {
        pressed_at_ = here;
    } else if (event.type() == QEvent::MouseButtonRelease &&
               (here - pressed_at_).manhattanLength() < QApplication::startDragDistance()) {
        pick();
    }
    widget()->setCursor(readout().target.empty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
    widget()->update();
    return true;
}

bool DrawingView::eventFilter(QObject* watched, QEvent* event) {
    if (watched != widget()) {
        return QScrollArea::eventFilter(watched, event);
    }
    if (event->type() == QEvent::Paint) {
        paint_view();
        return true;
    }
    if (event->type() == QEvent::PaletteChange) {
        redraw();
    } else if (event->type() == QEvent::Leave) {
        pointer_.reset();
        widget()->update();
    } else if (drawing_.explorer && !drawing_.explorer->area.isEmpty() && follow_mouse(*event)) {
        event->accept();
        return true;
    }
    return QScrollArea::eventFilter(watched, event);
}

} // namespace threadlat::gui
