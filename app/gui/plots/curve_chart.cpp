#include "app/gui/plots/curve_chart.h"

#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QWheelEvent>

namespace threadlat::gui {
namespace {

/// Where a rising curve is at `x`; for separate points, the one that is there.
std::optional<double> height_at(const Curve& curve, double x, bool continuous) {
    const auto after = std::ranges::upper_bound(curve.points, x + (continuous ? 0 : 1e-6), {}, &QPointF::x);
    if (after == curve.points.begin()) {
        return continuous ? std::optional(0.0) : std::nullopt;
    }
    const QPointF before = *(after - 1);
    if (!continuous) {
        return before.x() > x - 1e-6 ? std::optional(before.y()) : std::nullopt;
    }
    return after == curve.points.end()
               ? before.y()
               : before.y() + ((after->y() - before.y()) * (x - before.x()) / (after->x() - before.x()));
}

/// The part of a curve that lies within the range. Qt's SVG has no clipping, so the points themselves are cut.
QList<QPointF> clipped(const Curve& curve, Range range, bool continuous) {
    QList<QPointF> inside;
    const auto add_edge = [&](double x) {
        if (continuous && curve.points.front().x() < x && x < curve.points.back().x()) {
            inside.append({x, height_at(curve, x, true).value_or(0)});
        }
    };
    add_edge(range.low);
    std::ranges::copy_if(curve.points, std::back_inserter(inside),
                         [range](const QPointF& point) { return point.x() >= range.low && point.x() <= range.high; });
    add_edge(range.high);
    return inside;
}

} // namespace

CurveChart::CurveChart(QWidget* parent) : QChartView(parent) {
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins({4, 30, 26, 4});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    // A logarithmic axis blanks a series for one value of zero, labels only powers of ten, and has one unit. So the
    // values are logarithms already, and the labels are categories.
    for (const auto& [axis, side] : {std::pair(&x_, Qt::AlignBottom), std::pair(&y_, Qt::AlignLeft)}) {
        axis->view = new QCategoryAxis;
        axis->view->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->view->setTruncateLabels(false);
        axis->view->setStartValue(-1e6);
        chart()->addAxis(axis->view, side);
    }
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setMouseTracking(true);
    setMinimumSize(220, 150);
    setAccessibleName(qt("Chart"));
    setAccessibleDescription(qt("Plus and minus zoom, the arrows pan, and 0 resets. The table has the same figures."));
    update_pens();
}

void CurveChart::Axis::set(Range next_range, std::vector<Tick> next_ticks) {
    if (next_ticks != ticks) { // Each label is a rich text item, and dear to make.
        for (const Tick& tick : ticks) {
            view->remove(tick.label);
        }
        ticks = std::move(next_ticks);
        view->setStartValue(-1e6);
        for (const Tick& tick : ticks) {
            view->append(tick.label, tick.value);
        }
    }
    range = next_range;
    view->setRange(range.low, range.high);
}

void CurveChart::set_plot(Plot plot) {
    if (plot.x != plot_.x) {
        zoomed_.reset();
    }
    plot_ = std::move(plot);
    while (series_.size() > plot_.curves.size()) {
        delete series_.back();
        series_.pop_back();
    }
    while (series_.size() < plot_.curves.size()) {
        auto* series = series_.emplace_back(new QLineSeries);
        chart()->addSeries(series);
        series->attachAxis(x_.view);
        series->attachAxis(y_.view);
    }
    update_axes();
    update_pens();
    viewport()->update();
}

void CurveChart::update_axes() {
    const Range y_range = fitting_range(plot_, Qt::Vertical);
    const int label_width = fontMetrics().horizontalAdvance(QStringLiteral("000 threads"));
    const Range range = x_range();
    const int most_labels = std::max(1, (width() - label_width) / label_width);
    x_.set(range, plot_.is_sweep() ? thinned(plot_.sweep_values, range, range.span() / most_labels)
                                   : ticks_for(plot_.x, range, most_labels));
    y_.set(y_range, ticks_for(plot_.y, y_range, height() / (fontMetrics().height() * 5 / 2)));
    x_.view->setVisible(!plot_.curves.empty());
    y_.view->setVisible(!plot_.curves.empty());
    for (std::size_t i = 0; i < series_.size(); ++i) {
        if (const QList<QPointF> points = clipped(plot_.curves[i], range, !plot_.is_sweep());
            series_[i]->points() != points) {
            series_[i]->replace(points); // One call: append() would redraw for every point.
        }
    }
}

void CurveChart::update_pens() {
    for (QCategoryAxis* axis : {x_.view, y_.view}) {
        axis->setLabelsFont(font());
        axis->setLabelsColor(faded(palette(), 0.75));
        axis->setGridLineColor(faded(palette(), 0.13));
        axis->setLinePenColor(faded(palette(), 0.3));
    }
    const bool any_highlighted = std::ranges::count(plot_.curves, highlighted_, &Curve::id) != 0;
    for (std::size_t i = 0; i < series_.size(); ++i) {
        const Curve& curve = plot_.curves[i];
        QColor colour = curve.colour;
        colour.setAlphaF(any_highlighted && curve.id != highlighted_ ? 0.3F : 1);
        series_[i]->setPen(QPen(colour, curve.id == highlighted_ ? 3.5 : 2, curve.style, Qt::FlatCap, Qt::BevelJoin));
        series_[i]->setPointsVisible(plot_.is_sweep());
    }
}

void CurveChart::highlight(const QString& id) {
    highlighted_ = id;
    update_pens();
}

void CurveChart::zoom(double factor, std::optional<double> about) {
    const Range range = x_range();
    const double centre = about.value_or((range.low + range.high) / 2);
    if (const double span = range.span() / factor; span > 0.1 && span < 14) {
        zoomed_ =
            Range{.low = centre - ((centre - range.low) / factor), .high = centre + ((range.high - centre) / factor)};
        update_axes();
    }
}

void CurveChart::pan(double by) {
    if (const Range range = x_range(); range.low + by > -4 && range.high + by < 16) {
        zoomed_ = Range{.low = range.low + by, .high = range.high + by};
        update_axes();
    }
}

void CurveChart::reset_zoom() {
    zoomed_.reset();
    update_axes();
}

QPointF CurveChart::to_pixels(QPointF value) const {
    const QRectF area = chart()->plotArea();
    return {area.left() + (area.width() * (value.x() - x_.range.low) / x_.range.span()),
            area.bottom() - (area.height() * (value.y() - y_.range.low) / y_.range.span())};
}

double CurveChart::x_at(double pixel) const {
    const QRectF area = chart()->plotArea();
    return x_.range.low + (x_.range.span() * (pixel - area.left()) / area.width());
}

QStringList CurveChart::readout(double x) const {
    const bool continuous = !plot_.is_sweep();
    const auto swept =
        std::ranges::min_element(plot_.sweep_values, {}, [x](const Tick& tick) { return std::abs(tick.value - x); });
    QStringList lines{swept == plot_.sweep_values.end() ? qt("within %1").arg(value_text(plot_.x, x)) : swept->label};
    for (const Curve& curve : plot_.curves) {
        const auto y = height_at(curve, x, continuous);
        const bool past_tail = plot_.y == Scale::tail && x > curve.points.back().x();
        lines << (past_tail ? QStringLiteral("> ") : QString()) + (y ? value_text(plot_.y, *y) : QStringLiteral("–")) +
                     QStringLiteral("  ") + curve.name;
    }
    return lines;
}

void CurveChart::drawBackground(QPainter* painter, const QRectF& exposed) {
    painter->fillRect(exposed, palette().base());
    const QRectF area = chart()->plotArea();
    painter->setFont(font());
    painter->setPen(faded(palette(), 0.6));
    bool shaded = false;
    for (const Band& band : plot_.curves.empty() ? std::vector<Band>{} : plot_.bands) {
        const QRectF strip = area.intersected(
            {QPointF(area.left(), to_pixels({0, band.high}).y()), QPointF(area.right(), to_pixels({0, band.low}).y())});
        shaded = !shaded;
        painter->fillRect(strip, faded(palette(), shaded ? 0.06 : 0));
        if (strip.height() >= fontMetrics().height()) {
            painter->drawText(strip.adjusted(6, 0, -6, 0), Qt::AlignRight | Qt::AlignBottom, band.name);
        }
    }
}

void CurveChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    const QRectF area = chart()->plotArea();
    painter->setFont(font());
    painter->setPen(faded(palette(), 0.65));
    if (plot_.curves.empty()) {
        painter->drawText(sceneRect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, plot_.empty_text);
        return;
    }
    if (const double x = to_pixels({plot_.cpus_at.value_or(-99), 0}).x(); x > area.left() && x < area.right()) {
        painter->drawText(QRectF(x - 205, area.top(), 200, 40), Qt::AlignRight | Qt::AlignTop, qt("one thread a CPU"));
        painter->setPen(QPen(faded(palette(), 0.65), 1, Qt::DashLine));
        painter->drawLine(QLineF(x, area.top(), x, area.bottom()));
    }
    draw_maxima(*painter);
    if (pointer_ && *pointer_ >= area.left() && *pointer_ <= area.right()) {
        double x = x_at(*pointer_);
        double nearest = 1e9;
        for (const Curve& curve : plot_.is_sweep() ? plot_.curves : std::vector<Curve>{}) {
            for (const QPointF& point : curve.points) {
                nearest = std::abs(point.x() - x) < std::abs(nearest - x) ? point.x() : nearest;
            }
        }
        x = plot_.is_sweep() ? nearest : x;
        draw_readout(*painter, x);
    }
}

/// Above the plot. Those beyond the axis point past its end, and the largest of all is named.
void CurveChart::draw_maxima(QPainter& painter) const {
    constexpr double size = 4.5;
    const QRectF area = chart()->plotArea();
    const double y = area.top() - size - 1;
    std::optional<double> largest;
    double next_beyond = area.right();
    painter.setPen(Qt::NoPen);
    for (const Curve& curve : plot_.curves) {
        if (!curve.max || *curve.max < x_.range.low) {
            continue;
        }
        largest = std::max(largest, curve.max);
        painter.setBrush(curve.colour);
        if (const double x = to_pixels({*curve.max, 0}).x(); x <= area.right()) {
            painter.drawPolygon(QPolygonF({{x - size, y - size}, {x + size, y - size}, {x, y + size}}));
        } else {
            painter.drawPolygon(
                QPolygonF({{next_beyond, y - size}, {next_beyond, y + size}, {next_beyond + (2 * size), y}}));
            next_beyond -= size;
        }
    }
    painter.setBrush(Qt::NoBrush);
    if (largest) {
        painter.setPen(faded(palette(), 0.75));
        painter.drawText(QRectF(area.left(), y - size, area.width() + (2 * size), 0),
                         Qt::AlignRight | Qt::AlignBottom | Qt::TextDontClip,
                         qt("maximum: %1").arg(value_text(Scale::time, *largest)));
    }
}

void CurveChart::draw_readout(QPainter& painter, double x) const {
    const QRectF area = chart()->plotArea();
    const double pixel = to_pixels({x, 0}).x();
    const int line = fontMetrics().height();
    const QStringList lines = readout(x).mid(0, std::max(2, (height() - 20) / line));
    QRectF box(0, 4, fontMetrics().size(0, lines.join(u'\n')).width() + 28,
               static_cast<double>(line * lines.size()) + 8);
    box.moveLeft(pixel + box.width() + 8 < width() ? pixel + 8 : std::max(0.0, pixel - 8 - box.width()));
    painter.setPen(faded(palette(), 0.45));
    painter.drawLine(QLineF(pixel, area.top(), pixel, area.bottom()));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(palette().text().color());
    for (int i = 0; i < lines.size(); ++i) {
        const QRectF row(box.left() + 6, box.top() + 4 + (i * line), box.width(), line);
        if (i > 0) {
            painter.fillRect(QRectF(row.left(), row.center().y() - 4, 8, 8),
                             plot_.curves[static_cast<std::size_t>(i - 1)].colour);
        }
        painter.drawText(row.adjusted(14, 0, 0, 0), Qt::AlignVCenter, lines[i]);
    }
}

void CurveChart::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        update_pens();
    }
    QChartView::changeEvent(event);
}

void CurveChart::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    update_axes();
}

void CurveChart::mouseMoveEvent(QMouseEvent* event) {
    if (pointer_ && event->buttons().testFlag(Qt::LeftButton)) {
        pan(x_at(*pointer_) - x_at(event->position().x()));
    }
    pointer_ = event->position().x();
    viewport()->update();
}

void CurveChart::mouseDoubleClickEvent(QMouseEvent* /*event*/) { reset_zoom(); }

void CurveChart::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    viewport()->update();
}

void CurveChart::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(1.25, event->angleDelta().y() / 120.0), x_at(event->position().x()));
}

void CurveChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom(key == Qt::Key_Minus ? 0.8 : 1.25);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        pan(x_range().span() * (key == Qt::Key_Left ? -0.1 : 0.1));
    } else if (key == Qt::Key_0) {
        reset_zoom();
    } else {
        QChartView::keyPressEvent(event);
    }
}

void CurveChart::paint(QPainter& painter, const QRect& area, const Plot& plot, std::optional<Range> range) {
    CurveChart view;
    view.setAttribute(Qt::WA_DontShowOnScreen);
    view.setFont(painter.font());
    view.resize(area.size());
    view.show();
    view.set_plot(plot);
    view.zoomed_ = range;
    view.update_axes();
    view.chart()->layout()->invalidate();
    view.chart()->layout()->activate();
    view.render(&painter, area, view.rect());
}

} // namespace threadlat::gui
