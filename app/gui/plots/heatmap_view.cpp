#include "app/gui/plots/heatmap_view.h"

#include "app/gui/session/wording.h"

#include <QMouseEvent>

namespace threadlat::gui {

namespace {

constexpr double zoom_step = 1.5;

} // namespace

HeatmapView::HeatmapView(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(320, 260);
    setAccessibleName(qt("Core-to-core heatmap"));
    setAccessibleDescription(qt(
        "The arrows move between pairs, and Return shows a pair's distribution. Plus and minus zoom, and 0 resets."));
}

void HeatmapView::set_heatmaps(std::vector<Heatmap> heatmaps) {
    if (!std::ranges::equal(heatmaps, heatmaps_, {}, &Heatmap::cpus, &Heatmap::cpus)) {
        cursor_.reset();
        drawn_ = {};
        zoom_ = {};
    }
    heatmaps_ = std::move(heatmaps);

    update();
}

void HeatmapView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    drawn_ = paint_heatmaps(painter, rect(), heatmaps_, palette(), zoom_);
    if (cursor_) {
        const QRectF& grid = drawn_.grids[cursor_map_];
        const CellWindow window(zoom_, heatmaps_[cursor_map_].size());
        const double cell = grid.width() / window.count;
        const QRectF frame(grid.topLeft() + QPointF(*cursor_ - window.corner) * cell, QSizeF(cell, cell));
        if (grid.contains(frame.center())) {
            painter.setPen(QPen(QColor(0xff4081), 2));
            painter.drawRect(frame);
        }
    }
}

void HeatmapView::set_zoom(MapZoom zoom) {
    const auto within = [&zoom](double share) { return std::clamp(share, 0.0, 1 - zoom.size); };
    zoom_ = {.size = zoom.size, .corner = {within(zoom.corner.x()), within(zoom.corner.y())}};
    update();
}

void HeatmapView::zoom_by(double factor) {
    constexpr double fewest_cells = 4;
    if (heatmaps_.empty()) {
        return;
    }
    const auto side = static_cast<double>(std::ranges::max_element(heatmaps_, {}, &Heatmap::size)->size());
    const double size = std::min(1.0, std::max(zoom_.size / factor, fewest_cells / side));
    const QPointF half(0.5, 0.5);
    const QPointF about = cursor_ ? (QPointF(*cursor_) + half) / static_cast<double>(heatmaps_[cursor_map_].size())
                                  : zoom_.corner + half * zoom_.size;
    set_zoom({.size = size, .corner = about - (about - zoom_.corner) * (size / zoom_.size)});
}

void HeatmapView::wheelEvent(QWheelEvent* event) { zoom_by(std::pow(zoom_step, event->angleDelta().y() / 120.0)); }

void HeatmapView::mouseDoubleClickEvent(QMouseEvent* /*event*/) { set_zoom({}); }

std::optional<PairPlace> HeatmapView::place() const {
    if (!cursor_) {
        return std::nullopt;
    }
    const CpuList& cpus = heatmaps_[cursor_map_].cpus;
    const auto [a, b] =
        std::minmax(cpus[static_cast<std::size_t>(cursor_->x())], cpus[static_cast<std::size_t>(cursor_->y())]);
    return PairPlace{.map = cursor_map_, .a = a, .b = b};
}

void HeatmapView::point_at(std::size_t map, QPoint cell) {
    const int last = static_cast<int>(heatmaps_[map].size()) - 1;
    cell = {std::clamp(cell.x(), 0, last), std::clamp(cell.y(), 0, last)};
    if (cursor_ != cell || cursor_map_ != map) {
        cursor_ = cell;
        cursor_map_ = map;
        update();
        Q_EMIT pointed(place().value_or(PairPlace{}));
    }
}

void HeatmapView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - std::exchange(last_position_, event->position());
    if (event->buttons().testFlag(Qt::LeftButton) && !drawn_.grids.empty()) {
        set_zoom({.size = zoom_.size, .corner = zoom_.corner - moved * zoom_.size / drawn_.grids.front().width()});
    }
    for (std::size_t map = 0; map < drawn_.grids.size(); ++map) {
        if (const QRectF& grid = drawn_.grids[map]; grid.contains(event->position())) {
            const CellWindow window(zoom_, heatmaps_[map].size());
            const QPointF cell = (event->position() - grid.topLeft()) * window.count / grid.width();
            point_at(map, window.corner + QPoint(static_cast<int>(cell.x()), static_cast<int>(cell.y())));
        }
    }
}

void HeatmapView::mousePressEvent(QMouseEvent* event) {
    last_position_ = event->position();
    mouseMoveEvent(event);
    if (const auto pair = place()) {
        Q_EMIT picked(*pair);
    }
}

void HeatmapView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPoint> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const auto pair = place();
    if (moves.contains(event->key()) && !heatmaps_.empty()) {
        point_at(cursor_ ? cursor_map_ : 0, cursor_.value_or(QPoint()) + moves.at(event->key()));
        const CellWindow window(zoom_, heatmaps_[cursor_map_].size());
        if (const QPoint cell = cursor_.value_or(QPoint());
            !QRect(window.corner, QSize(window.count, window.count)).contains(cell)) {
            const QPointF corner = QPointF(cell) / static_cast<double>(heatmaps_[cursor_map_].size()) -
                                   QPointF(zoom_.size, zoom_.size) / 2;
            set_zoom({.size = zoom_.size, .corner = corner});
        }
    } else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal || event->key() == Qt::Key_Minus) {
        zoom_by(event->key() == Qt::Key_Minus ? 1 / zoom_step : zoom_step);
    } else if (event->key() == Qt::Key_0) {
        set_zoom({});
    } else if (pair && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space)) {
        Q_EMIT picked(*pair);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace threadlat::gui
