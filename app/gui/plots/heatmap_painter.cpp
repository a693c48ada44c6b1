#include "app/gui/plots/heatmap_painter.h"

#include "app/gui/theme.h"

#include <QCoreApplication>
#include <QPaintEngine>

namespace threadlat::gui {
namespace {

class HeatmapPainter {
    Q_DECLARE_TR_FUNCTIONS(HeatmapPainter)

public:
    HeatmapPainter(QPainter& painter, const QPalette& palette)
        : painter_(painter), palette_(palette), metrics_(painter.font()), line_(std::ceil(metrics_.height())) {}

    HeatmapGeometry paint(const QRectF& area, const std::vector<Heatmap>& heatmaps) {
        const auto count = static_cast<double>(heatmaps.size());
        double left = 0;
        double top = line_;
        double right = line_;
        for (const Heatmap& heatmap : heatmaps) {
            const double brackets = bracket_depth() * static_cast<double>(heatmap.brackets.size());
            left = std::max(left, brackets + cpu_width(heatmap) + 6);
            top = std::max(top, brackets + (heatmap.title.isEmpty() ? 0 : line_ + 4));
        }
        const double legend = width_of(QStringLiteral("≥ 0000")) + 34;
        const double bottom = (2 * line_) + 4;
        const double side = std::floor(
            std::max(8.0, std::min(((area.width() - legend) / count) - left - right, area.height() - top - bottom)));
        QPointF corner(area.center().x() - ((count * (left + side + right) + legend) / 2),
                       area.center().y() - ((top + side + bottom) / 2) + top);
        for (const Heatmap& heatmap : heatmaps) {
            const QRectF grid(std::round(corner.x() + left), std::round(corner.y()), side, side);
            geometry_.grids.push_back(grid);
            paint_cells(heatmap, grid);
            paint_cpus(heatmap, grid);
            paint_brackets(heatmap, grid);
            if (!heatmap.title.isEmpty()) {
                label(metrics_.elidedText(heatmap.title, Qt::ElideMiddle, side),
                      {grid.center().x(), grid.top() - top + (line_ / 2)}, 1);
            }
            corner.rx() += left + side + right;
        }
        paint_legend(heatmaps.front().scale, QRectF(std::round(corner.x()), geometry_.grids[0].top() + line_ + 8, 14,
                                                    std::max(1.0, side - (1.5 * line_) - 8)));
        return geometry_;
    }

private:
    [[nodiscard]] double bracket_depth() const { return line_ + 8; }
    [[nodiscard]] double width_of(const QString& text) const { return metrics_.horizontalAdvance(text); }
    [[nodiscard]] double cpu_width(const Heatmap& heatmap) const {
        return width_of(QString::number(std::ranges::max(heatmap.cpus)));
    }

    void label(const QString& text, QPointF centre, double strength, bool upright = true) {
        QRectF box(0, 0, width_of(text), line_);
        box.moveCenter({0, 0});
        painter_.save();
        painter_.setPen(faded(palette_, strength));
        painter_.translate(centre);
        painter_.rotate(upright ? 0 : -90);
        painter_.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
        painter_.restore();
        box = upright ? box : box.transposed();
        box.moveCenter(centre);
        geometry_.labels.emplace_back(text, box);
    }

    void paint_cells(const Heatmap& heatmap, const QRectF& grid) {
        const auto n = static_cast<double>(heatmap.size());
        const double cell = grid.width() / n;
        painter_.fillRect(grid, faded(palette_, 0.07));
        // An SVG viewer blurs an image that it has to enlarge, so give it one that is large already.
        const bool is_vector = painter_.paintEngine()->type() == QPaintEngine::SVG;
        const int enlarged = heatmap.image.width() * static_cast<int>(std::ceil(2 * cell));
        painter_.setRenderHint(QPainter::SmoothPixmapTransform, false);
        if (is_vector || cell >= 1) {
            painter_.drawImage(grid, is_vector ? heatmap.image.scaled(enlarged, enlarged) : heatmap.image);
        } else { // Averaged, or whole CPUs would fall between the pixels.
            painter_.drawImage(
                grid, heatmap.image.scaled(grid.size().toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        }

        const auto text_of = [&scale = heatmap.scale, n](double value) {
            value /= scale.in_micro() ? 1000 : 1;
            return QString::number(value, 'f',
                                   scale.is_ratio ? 2 : ((n <= 8 || scale.in_micro()) && value < 100 ? 1 : 0));
        };
        const QFont usual = painter_.font();
        QFont font = usual;
        const double widest = width_of(text_of(heatmap.scale.high)) + 3;
        const auto pixels = static_cast<int>(metrics_.ascent() * std::min(1.2, 0.9 * cell / std::max(widest, line_)));
        if (pixels < 8) {
            return;
        }
        font.setPixelSize(pixels);
        painter_.setFont(font);
        for (std::size_t row = 0; row < heatmap.size(); ++row) {
            for (std::size_t column = 0; column < heatmap.size(); ++column) {
                const float value = heatmap.at(row, column);
                if (const QString text = text_of(value);
                    value > 0 && painter_.fontMetrics().horizontalAdvance(text) <= cell) {
                    painter_.setPen(qGray(heatmap.image.pixel(static_cast<int>(column), static_cast<int>(row))) > 130
                                        ? Qt::black
                                        : Qt::white);
                    painter_.drawText(
                        QRectF(grid.topLeft() + QPointF(static_cast<double>(column), static_cast<double>(row)) * cell,
                               QSizeF(cell, cell)),
                        Qt::AlignCenter, text);
                }
            }
        }
        painter_.setFont(usual);
    }

    void paint_cpus(const Heatmap& heatmap, const QRectF& grid) {
        const double cell = grid.width() / static_cast<double>(heatmap.size());
        const auto stride_for = [cell](double room) {
            return std::bit_ceil(static_cast<std::size_t>(std::ceil(room / cell)));
        };
        const std::size_t across = stride_for(cpu_width(heatmap) + 4);
        const std::size_t down = stride_for(line_);
        for (std::size_t place = 0; place < heatmap.size(); ++place) {
            const QString text = QString::number(heatmap.cpus[place]);
            const double along = (static_cast<double>(place) + 0.5) * cell;
            if (place % across == 0) {
                label(text, {grid.left() + along, grid.bottom() + 2 + (line_ / 2)}, 0.7);
            }
            if (place % down == 0) {
                label(text, {grid.left() - 5 - (width_of(text) / 2), grid.top() + along}, 0.7);
            }
        }
        label(tr("CPU"), {grid.center().x(), grid.bottom() + 3 + (1.5 * line_)}, 0.7);
    }

    void paint_brackets(const Heatmap& heatmap, const QRectF& grid) {
        const double cell = grid.width() / static_cast<double>(heatmap.size());
        double depth = bracket_depth() * static_cast<double>(heatmap.brackets.size());
        for (const BracketRow& row : heatmap.brackets) {
            depth -= bracket_depth();
            const double y = grid.top() - depth - 3;
            const double x = grid.left() - cpu_width(heatmap) - 8 - depth;
            const auto fits = [&](const Bracket& bracket, const QString& text) {
                return width_of(text) + 3 <= cell * static_cast<double>(bracket.count);
            };
            const bool all_fit =
                std::ranges::all_of(row.brackets, [&](const Bracket& bracket) { return fits(bracket, bracket.label); });
            for (const Bracket& bracket : row.brackets) {
                const double from = (cell * static_cast<double>(bracket.first)) + 1;
                const double to = (cell * static_cast<double>(bracket.first + bracket.count)) - 1;
                painter_.setPen(faded(palette_, 0.6));
                painter_.drawPolyline(QPolygonF({{grid.left() + from, y},
                                                 {grid.left() + from, y - 4},
                                                 {grid.left() + to, y - 4},
                                                 {grid.left() + to, y}}));
                painter_.drawPolyline(QPolygonF({{x + 1, grid.top() + from},
                                                 {x - 3, grid.top() + from},
                                                 {x - 3, grid.top() + to},
                                                 {x + 1, grid.top() + to}}));
                const bool is_numbered = bracket.label.startsWith(row.name);
                const QString& text =
                    all_fit || (!is_numbered && fits(bracket, bracket.label)) ? bracket.label : bracket.short_label;
                if (fits(bracket, text)) {
                    label(text, {grid.left() + ((from + to) / 2), y - 5 - (line_ / 2)}, 1);
                    label(text, {x - 4 - (line_ / 2), grid.top() + ((from + to) / 2)}, 1, false);
                }
            }
            // Bare numbers need the name of what they count, which goes into the corner.
            const double room =
                cpu_width(heatmap) + 2 + (bracket_depth() * static_cast<double>(heatmap.brackets.size()));
            if (!all_fit && width_of(row.name) <= room) {
                label(row.name, {grid.left() - 4 - (width_of(row.name) / 2), y - 5 - (line_ / 2)}, 0.7);
            }
        }
    }

    void paint_legend(const ColourScale& scale, const QRectF& bar) {
        QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
        for (int stop = 0; stop <= 8; ++stop) {
            gradient.setColorAt(stop / 8.0, scale.colour_at(stop / 8.0));
        }
        painter_.fillRect(bar, gradient);
        const bool in_micro = scale.in_micro();
        const QString unit = scale.is_ratio ? tr("times") : QString::fromUtf8(in_micro ? "µs" : "ns");
        label(unit, {bar.left() + (width_of(unit) / 2), bar.top() - line_ - 1}, 1);
        const int steps = bar.height() > 8 * line_ ? 4 : 1;
        for (int step = 0; step <= steps; ++step) {
            const double share = static_cast<double>(step) / steps;
            const double value = (scale.is_ratio ? scale.low * std::pow(scale.high / scale.low, share)
                                                 : std::lerp(scale.low, scale.high, share)) /
                                 (in_micro ? 1000 : 1);
            QString text =
                QString::number(value, 'f', scale.is_ratio ? 2 : (scale.high / (in_micro ? 1000 : 1) < 40 ? 1 : 0));
            if ((step == 0 && scale.clips_low) || (step == steps && scale.clips_high)) {
                text.prepend(QString::fromUtf8(step == 0 ? "≤ " : "≥ "));
            }
            label(text, {bar.right() + 5 + (width_of(text) / 2), bar.bottom() - (share * bar.height())}, 0.8);
        }
    }

    QPainter& painter_;
    const QPalette& palette_;
    QFontMetricsF metrics_;
    double line_;
    HeatmapGeometry geometry_;
};

} // namespace

HeatmapGeometry paint_heatmaps(QPainter& painter, const QRect& area, const std::vector<Heatmap>& heatmaps,
                               const QPalette& palette) {
    return heatmaps.empty() ? HeatmapGeometry{}
                            : HeatmapPainter(painter, palette).paint(area.adjusted(6, 6, -6, -4), heatmaps);
}

} // namespace threadlat::gui
