#include "app/gui/plots/heatmap_view.h"

#include "app/gui/theme.h"

#include <QMouseEvent>

namespace threadlat::gui {

HeatmapView::HeatmapView(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(320, 260);
    setAccessibleName(tr("Core-to-core heatmap"));
    setAccessibleDescription(tr("The arrows move between pairs, and Return shows a pair's distribution."));
}

void HeatmapView::set_heatmaps(std::vector<Heatmap> heatmaps, QString empty_text) {
    if (!std::ranges::equal(heatmaps, heatmaps_, {}, &Heatmap::cpus, &Heatmap::cpus)) {
        cursor_.reset();
        drawn_ = {};
    }
    heatmaps_ = std::move(heatmaps);
    empty_text_ = std::move(empty_text);
    update();
}

void HeatmapView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    drawn_ = paint_heatmaps(painter, rect(), heatmaps_, palette());
    if (heatmaps_.empty()) {
        painter.setPen(faded(palette(), 0.65));
        painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, empty_text_);
    } else if (cursor_) {
        const QRectF& grid = drawn_.grids[cursor_map_];
        const double cell = grid.width() / static_cast<double>(heatmaps_[cursor_map_].size());
        painter.setPen(QPen(QColor(0xff4081), 2));
        painter.drawRect(QRectF(grid.topLeft() + QPointF(*cursor_) * cell, QSizeF(cell, cell)));
    }
}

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
    for (std::size_t map = 0; map < drawn_.grids.size(); ++map) {
        if (const QRectF& grid = drawn_.grids[map]; grid.contains(event->position())) {
            const QPointF cell =
                (event->position() - grid.topLeft()) * static_cast<double>(heatmaps_[map].size()) / grid.width();
            point_at(map, {static_cast<int>(cell.x()), static_cast<int>(cell.y())});
        }
    }
}

void HeatmapView::mousePressEvent(QMouseEvent* event) {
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
    } else if (pair && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space)) {
        Q_EMIT picked(*pair);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace threadlat::gui
