#include "app/gui/plots/curve_chart.h"

#include "app/gui/plots/axis_ticks.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

#include <algorithm>
#include <cmath>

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

/// Where a rising curve first reaches the height, or else where it ends.
double place_at(const Curve& curve, double y) {
    const auto after = std::ranges::lower_bound(curve.points, y, {}, &QPointF::y);
    if (after == curve.points.begin() || after == curve.points.end()) {
        return after == curve.points.end() ? curve.points.back().x() : after->x();
    }
    const QPointF before = *(after - 1);
    return before.x() + ((after->x() - before.x()) * (y - before.y()) / (after->y() - before.y()));
}

/// Down the right of the area. Returns its width.
double paint_key(QPainter& painter, const QRectF& area, const std::vector<Curve>& curves) {
    constexpr double sample = 26;
    constexpr double inset = 7;
    const QFontMetricsF metrics(painter.font());
    double width = 0;
    for (const Curve& curve : curves) {
        width = std::clamp(metrics.horizontalAdvance(curve.name) + sample + (2 * inset), width, area.width() / 3);
    }
    const auto fitting = static_cast<std::size_t>(std::max(2.0, area.height() / metrics.height()));
    const std::size_t named = curves.size() > fitting ? fitting - 1 : curves.size();
    QRectF row(area.right() - width, area.top(), width, metrics.height());
    for (const Curve& curve : std::span(curves).first(named)) {
        painter.setPen(QPen(curve.colour, 3, curve.style, Qt::FlatCap));
        painter.drawLine(QLineF(row.left(), row.center().y(), row.left() + sample, row.center().y()));
        painter.setPen(QApplication::palette().text().color());
        painter.drawText(row.adjusted(sample + inset, 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip,
                         metrics.elidedText(curve.name, Qt::ElideMiddle, width - sample - inset));
        row.translate(0, row.height());
    }
    if (named < curves.size()) {
        painter.drawText(row, Qt::AlignVCenter, qt("and %1 more").arg(curves.size() - named));
    }
    return width;
}

} // namespace

CurveChart::CurveChart(Plot plot)
    : plot_(std::move(plot)), whole_x_(fitting_range(plot_, Qt::Horizontal)), y_(fitting_range(plot_, Qt::Vertical)) {
    constexpr double largest_zoom = 30;
    least_size = 1 / largest_zoom;
    overhang = 1; // A CDF's tail lies beyond what is shown at first.
    subject = QStringLiteral("%1 %2").arg(static_cast<int>(plot_.x)).arg(plot_.x_title);
    if (plot_.y_title.isEmpty()) {
        plot_.y_title = qt("share of samples");
    }
}

Range CurveChart::x_range() const {
    const double low = whole_x_.low + (zoom.corner.x() * whole_x_.span());
    return {.low = low, .high = low + (zoom.size * whole_x_.span())};
}

QPointF CurveChart::to_pixels(QPointF value) const {
    const Range x = x_range();
    return {area.left() + (area.width() * (value.x() - x.low) / x.span()),
            area.bottom() - (area.height() * (value.y() - y_.low) / y_.span())};
}

QColor CurveChart::colour_of(const Curve& curve) const {
    const bool is_any_highlighted = std::ranges::count(plot_.curves, plot_.highlighted, &Curve::id) != 0;
    QColor colour = curve.colour;
    colour.setAlphaF(is_any_highlighted && curve.id != plot_.highlighted ? 0.3F : 1);
    return colour;
}

void CurveChart::paint(QPainter& painter, const QRect& whole) {
    constexpr int small = 300;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(
        picture_font(whole.height() < small || whole.width() < small ? usual_font_pixels - 2 : usual_font_pixels));
    const QFontMetricsF metrics(painter.font());
    const double line = metrics.height();
    const double y_labels = metrics.horizontalAdvance(plot_.y == Scale::share ? qt("100%") : qt("99.999%"));
    area = QRectF(whole).adjusted(line + y_labels + 10, line + 10, -line, -(2 * line) - 8);
    const bool has_room_for_names =
        !plot_.is_sweep() && area.height() >= line * static_cast<double>(plot_.curves.size());
    if (!has_room_for_names) {
        area.setRight(area.right() - paint_key(painter, area.adjusted(0, 0, line, 2 * line), plot_.curves));
    }
    paint_bands(painter);
    paint_scales(painter);
    paint_series(painter, whole);
    paint_titles(painter, whole);
    paint_maxima(painter);
    if (has_room_for_names) {
        paint_names(painter);
    }
}

void CurveChart::paint_scales(QPainter& painter) const {
    const QFontMetricsF metrics(painter.font());
    const QPalette palette = QApplication::palette();
    const auto mark = [&](const QLineF& line, const QRectF& label, Qt::Alignment side, const QString& text) {
        painter.setPen(faded(palette, 0.11));
        painter.drawLine(line);
        painter.setPen(faded(palette, 0.75));
        painter.drawText(label, static_cast<int>(side) | Qt::TextDontClip, text);
    };
    const Range range = x_range();
    const int most =
        std::max(2, static_cast<int>(area.width() / metrics.horizontalAdvance(plot_.is_sweep() ? qt("000 threads")
                                                                                               : qt("000 µs 00"))));
    const auto across = thinned(plot_.is_sweep() ? plot_.sweep_values : ticks_for(plot_.x, range, most), range,
                                0.8 * range.span() / most);
    for (const Tick& tick : plot_.curves.empty() ? std::vector<Tick>{} : across) {
        const double x = to_pixels({tick.value, 0}).x();
        mark({x, area.top(), x, area.bottom()}, {x, area.bottom() + 4, 0, 0}, Qt::AlignHCenter | Qt::AlignTop,
             tick.label);
    }
    for (const Tick& tick : ticks_for(plot_.y, y_, static_cast<int>(area.height() / (1.7 * metrics.height())))) {
        const double y = to_pixels({0, tick.value}).y();
        mark({area.left(), y, area.right(), y}, {area.left() - 5, y, 0, 0}, Qt::AlignRight | Qt::AlignVCenter,
             tick.label);
    }
}

/// Qt's logarithmic axis blanks a series for one value of zero, labels only powers of ten, and has one unit. So the
/// values are logarithms already, and its axes are hidden.
void CurveChart::paint_series(QPainter& painter, const QRect& whole) const {
    QGraphicsScene scene(whole);
    auto* chart = new QChart;
    scene.addItem(chart);
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    const auto hidden_axis = [chart](Qt::Alignment side) {
        auto* axis = new QValueAxis;
        axis->hide();
        chart->addAxis(axis, side);
        return axis;
    };
    QValueAxis* across = hidden_axis(Qt::AlignBottom);
    QValueAxis* up = hidden_axis(Qt::AlignLeft);
    const Range x = x_range();
    across->setRange(x.low, x.high);
    up->setRange(y_.low, y_.high);
    for (const Curve& curve : plot_.curves) {
        auto* series = new QLineSeries;
        series->replace(clipped(curve, x, !plot_.is_sweep()));
        series->setPen(
            QPen(colour_of(curve), curve.id == plot_.highlighted ? 3.5 : 2, curve.style, Qt::FlatCap, Qt::BevelJoin));
        series->setPointsVisible(plot_.is_sweep());
        chart->addSeries(series);
        series->attachAxis(across);
        series->attachAxis(up);
    }
    chart->setGeometry(whole);
    chart->setPlotArea(area.translated(-whole.topLeft()));
    chart->layout()->activate();
    scene.render(&painter, whole, whole);
}

void CurveChart::paint_titles(QPainter& painter, const QRect& whole) const {
    const QFontMetricsF metrics(painter.font());
    const double line = metrics.height();
    painter.setPen(faded(QApplication::palette(), 0.68));
    painter.drawText(QRectF(area.center().x(), whole.bottom() - line - 1, 0, line), Qt::AlignCenter | Qt::TextDontClip,
                     metrics.elidedText(plot_.x_title, Qt::ElideRight, whole.width() - line));
    painter.save();
    painter.translate(whole.left() + 2, area.center().y());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, 0, line), Qt::AlignCenter | Qt::TextDontClip, plot_.y_title);
    painter.restore();
    if (const double x = to_pixels({plot_.cpus_at.value_or(0), 0}).x();
        plot_.cpus_at && x > area.left() && x < area.right()) {
        painter.drawText(QRectF(x - 5, area.top(), 0, line), Qt::AlignRight | Qt::TextDontClip, qt("one thread a CPU"));
        painter.setPen(QPen(faded(QApplication::palette(), 0.65), 1, Qt::DashLine));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
    }
}

void CurveChart::paint_bands(QPainter& painter) const {
    const QPalette palette = QApplication::palette();
    painter.setPen(faded(palette, 0.6));
    for (bool is_shaded = true; const Band& band : plot_.bands) {
        const QRectF strip = area.intersected(
            {QPointF(area.left(), to_pixels({0, band.high}).y()), QPointF(area.right(), to_pixels({0, band.low}).y())});
        painter.fillRect(strip, faded(palette, std::exchange(is_shaded, !is_shaded) ? 0.06 : 0));
        if (strip.height() >= painter.fontMetrics().height()) {
            painter.drawText(strip.adjusted(6, 0, -6, 0), Qt::AlignRight | Qt::AlignBottom, band.name);
        }
    }
}

/// Above the plot. Those beyond the axis point past its end, and the largest of all is named.
void CurveChart::paint_maxima(QPainter& painter) const {
    constexpr double size = 4;
    const double y = area.top() - size - 1;
    std::optional<double> largest;
    double next_beyond = area.right();
    painter.setPen(Qt::NoPen);
    for (const Curve& curve : plot_.curves) {
        if (!curve.max || *curve.max < x_range().low) {
            continue;
        }
        largest = std::max(largest, curve.max);
        painter.setBrush(colour_of(curve));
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
        painter.setPen(faded(QApplication::palette(), 0.68));
        painter.drawText(QRectF(area.left(), y - size, area.width() + (2 * size), 0),
                         Qt::AlignRight | Qt::AlignBottom | Qt::TextDontClip,
                         qt("maximum: %1").arg(value_text(plot_.x, *largest)));
    }
}

/// Each name has a height of its own, the fastest curve's at the top. It stands by a dot on its curve, on the side that
/// has more room.
void CurveChart::paint_names(QPainter& painter) const {
    constexpr double gap = 8;
    constexpr double dot = 3.2;
    std::vector<const Curve*> curves;
    std::ranges::transform(plot_.curves, std::back_inserter(curves), [](const Curve& curve) { return &curve; });
    std::ranges::stable_sort(curves, {},
                             [this](const Curve* curve) { return place_at(*curve, (y_.low + y_.high) / 2); });
    const QFontMetricsF metrics(painter.font());
    QColor veil = QApplication::palette().base().color();
    veil.setAlphaF(0.8F);
    for (double place = 0.5; const Curve* curve : curves) {
        const double wanted = y_.high - (y_.span() * place++ / static_cast<double>(curves.size()));
        const double y = std::min(wanted, curve->points.back().y());
        const QPointF on_curve = to_pixels({place_at(*curve, y), y});
        const double x = std::clamp(on_curve.x(), area.left(), area.right());
        const double to_the_right = area.right() - x;
        const bool goes_right =
            to_the_right >= std::min(metrics.horizontalAdvance(curve->name) + gap, area.width() / 2);
        const QString name =
            metrics.elidedText(curve->name, Qt::ElideMiddle, goes_right ? to_the_right + gap : x - area.left() + gap);
        QRectF box(0, to_pixels({0, wanted}).y() - (metrics.height() / 2), metrics.horizontalAdvance(name),
                   metrics.height());
        box.moveLeft(goes_right ? x + gap : x - gap - box.width());
        painter.fillRect(box, veil);
        painter.setPen(colour_of(*curve));
        painter.drawText(box, Qt::AlignVCenter | Qt::TextDontClip, name);
        painter.setBrush(colour_of(*curve));
        if (x == on_curve.x()) {
            painter.drawEllipse(on_curve, dot, dot);
        }
    }
}

Readout CurveChart::read_out(QPointF point) const {
    double x = whole_x_.low + (share_at(point).x() * whole_x_.span());
    Readout readout{.lines = {{.text = qt("within %1").arg(value_text(plot_.x, x))}}};
    if (!plot_.sweep_values.empty()) {
        const Tick nearest =
            std::ranges::min(plot_.sweep_values, {}, [x](const Tick& tick) { return std::abs(tick.value - x); });
        x = nearest.value;
        readout.lines.front().text = nearest.label;
    }
    for (const Curve& curve : plot_.curves) {
        const auto y = height_at(curve, x, !plot_.is_sweep());
        const bool is_past_its_end =
            !plot_.is_sweep() && y < (plot_.y == Scale::share ? 1 : y_.high) && x > curve.points.back().x();
        const QString figure = (is_past_its_end ? qt("> ") : QString()) + (y ? value_text(plot_.y, *y) : qt("–"));
        readout.lines.push_back({.text = figure + qt("  ") + curve.name, .swatch = curve.colour});
    }
    readout.outline = {to_pixels({x, 0}).x(), area.top(), 0, area.height()};
    return plot_.curves.empty() ? Readout{} : readout;
}

Drawing drawing_of(Plot plot) {
    constexpr int usual_height = 500;
    constexpr int least_height = 150;
    if (!plot.drawing.empty()) {
        return plot.drawing;
    }
    QStringList names;
    std::ranges::transform(plot.curves, std::back_inserter(names), &Curve::name);
    const auto chart = std::make_shared<CurveChart>(std::move(plot));
    return {.paint = [chart](QPainter& painter, const QRect& area) { chart->paint(painter, area); },
            .height = usual_height,
            .slack = usual_height - least_height,
            .description = qt("Curves: %1").arg(names.join(qt(", "))),
            .explorer = chart};
}

} // namespace threadlat::gui
