#include "app/gui/plots/heatmap_painter.h"

#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <QCoreApplication>
#include <QPaintEngine>
#include <bit>

namespace threadlat::gui {
namespace {

constexpr double gap_between_cpus = 4;

QString longest_label_of(const Heatmap& heatmap) { return std::ranges::max(heatmap.labels, {}, &QString::size); }

class HeatmapPainter {
public:
    HeatmapPainter(QPainter& painter, const QPalette& palette, const Zoom& zoom)
        : painter_(painter), palette_(palette), zoom_(zoom), metrics_(painter.font()),
          line_(std::ceil(metrics_.height())) {}

    HeatmapGeometry paint(const QRectF& area, const std::vector<Heatmap>& heatmaps) {
        const auto has_own_scale = [&first = heatmaps.front().scale](const Heatmap& heatmap) {
            return heatmap.scale.low != first.low || heatmap.scale.high != first.high;
        };
        const bool share_a_legend = std::ranges::none_of(heatmaps, has_own_scale);
        const double legend = width_of(QStringLiteral("≥ 0000")) + 34;
        const QMarginsF margins = margins_for(heatmaps) + QMarginsF(0, 0, share_a_legend ? 0 : legend, 0);
        const QSizeF room = area.size() - QSizeF(share_a_legend ? legend : 0, 0);
        const Arrangement best = arrange(static_cast<int>(heatmaps.size()), room, margins);
        const QSizeF tile = QSizeF(best.side, best.side).grownBy(margins);
        const QPointF origin =
            area.topLeft() +
            QPointF(room.width() - (best.columns * tile.width()), room.height() - (best.rows * tile.height())) / 2;
        for (int place = 0; const Heatmap& heatmap : heatmaps) {
            const int row = place / best.columns;
            const int column = place % best.columns;
            ++place;
            const QRectF grid(std::round(origin.x() + (column * tile.width()) + margins.left()),
                              std::round(origin.y() + (row * tile.height()) + margins.top()), best.side, best.side);
            paint_map(heatmap, grid);
            if (!share_a_legend) {
                paint_legend(heatmap.scale, grid.right() + line_, grid);
            }
        }
        if (share_a_legend) {
            paint_legend(heatmaps.front().scale, origin.x() + (best.columns * tile.width()),
                         geometry_.grids.front() | geometry_.grids.back());
        }
        return geometry_;
    }

private:
    struct Arrangement {
        int columns = 1;
        int rows = 1;
        double side = 0; ///< Of one map's cells.
    };

    static Arrangement arrange(int count, QSizeF room, const QMarginsF& margins) {
        constexpr double least_side = 8;
        Arrangement best{.side = std::numeric_limits<double>::lowest()};
        for (int columns = count; columns > 0; --columns) {
            const int rows = (count + columns - 1) / columns;
            const QSizeF cells = QSizeF(room.width() / columns, room.height() / rows).shrunkBy(margins);
            if (const double side = std::floor(std::min(cells.width(), cells.height())); side >= best.side) {
                best = {.columns = columns, .rows = rows, .side = side};
            }
        }
        best.side = std::max(best.side, least_side);
        return best;
    }

    [[nodiscard]] QMarginsF margins_for(const std::vector<Heatmap>& heatmaps) const {
        QMarginsF margins(0, line_, line_, (2 * line_) + (heatmaps.size() > 2 ? line_ : 6));
        for (const Heatmap& heatmap : heatmaps) {
            const double brackets = bracket_depth() * static_cast<double>(heatmap.brackets.size());
            margins.setLeft(std::max(margins.left(), brackets + cpu_width(heatmap) + 6));
            margins.setTop(std::max(margins.top(), brackets + (heatmap.title.isEmpty() ? 0 : line_ + 4)));
        }
        return margins;
    }

    void paint_map(const Heatmap& heatmap, const QRectF& grid) {
        const CellWindow window(zoom_, heatmap.size());
        geometry_.grids.push_back(grid);
        paint_cells(heatmap, window, grid);
        paint_cpus(heatmap, window, grid);
        paint_brackets(heatmap, window, grid);
        if (!heatmap.title.isEmpty()) {
            const double brackets = bracket_depth() * static_cast<double>(heatmap.brackets.size());
            label(metrics_.elidedText(heatmap.title, Qt::ElideMiddle, grid.width() + line_),
                  {grid.center().x(), grid.top() - brackets - 4 - (line_ / 2)}, 1);
        }
    }

    [[nodiscard]] double bracket_depth() const { return line_ + 8; }
    [[nodiscard]] double width_of(const QString& text) const { return metrics_.horizontalAdvance(text); }
    [[nodiscard]] double cpu_width(const Heatmap& heatmap) const { return width_of(longest_label_of(heatmap)); }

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

    void paint_cells(const Heatmap& heatmap, const CellWindow& window, const QRectF& grid) {
        const double cell = grid.width() / window.count;
        const bool is_whole = window.count == heatmap.image.width();
        const QImage image =
            is_whole ? heatmap.image : heatmap.image.copy({window.corner, QSize(window.count, window.count)});
        painter_.fillRect(grid, faded(palette_, palette_.base().color().lightnessF() < 0.5 ? 0.3 : 0.08));
        // An SVG viewer blurs an image that it has to enlarge, so give it one that is large already.
        const bool is_vector = painter_.paintEngine()->type() == QPaintEngine::SVG;
        const int enlarged = image.width() * static_cast<int>(std::ceil(2 * cell));
        painter_.setRenderHint(QPainter::SmoothPixmapTransform, false);
        if (is_vector || cell >= 1) {
            painter_.drawImage(grid, is_vector ? image.scaled(enlarged, enlarged) : image);
        } else { // Averaged, or whole CPUs would fall between the pixels.
            painter_.drawImage(grid,
                               image.scaled(grid.size().toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        }
        write_cells(heatmap, window, grid);
    }

    /// Where they are large enough for their figures.
    void write_cells(const Heatmap& heatmap, const CellWindow& window, const QRectF& grid) {
        constexpr int least_pixels = 8;
        constexpr int most_cells_with_decimals = 8;
        constexpr int lightest_under_white = 130;
        const double cell = grid.width() / window.count;
        const auto text_of = [&scale = heatmap.scale, &window](double value) {
            value /= scale.in_micro() ? 1000 : 1;
            // Rounded too far, a figure would contradict its colour.
            const bool needs_a_decimal = window.count <= most_cells_with_decimals || scale.in_micro() || scale.step < 2;
            const int decimals = needs_a_decimal && value < 100 ? 1 : 0;
            return QString::number(value, 'f', scale.is_ratio || value < 1 ? 2 : decimals);
        };
        const double widest = width_of(text_of(heatmap.scale.high)) + 3;
        const auto pixels = static_cast<int>(metrics_.ascent() * std::min(1.2, 0.9 * cell / std::max(widest, line_)));
        if (pixels < least_pixels) {
            return;
        }
        const QFont usual = painter_.font();
        QFont font = usual;
        font.setPixelSize(pixels);
        painter_.setFont(font);
        for (int row = 0; row < window.count; ++row) {
            for (int column = 0; column < window.count; ++column) {
                const QPoint place = window.corner + QPoint(column, row);
                const float value =
                    heatmap.at(static_cast<std::size_t>(place.y()), static_cast<std::size_t>(place.x()));
                if (const QString text = text_of(value);
                    value > 0 && painter_.fontMetrics().horizontalAdvance(text) <= cell) {
                    painter_.setPen(qGray(heatmap.image.pixel(place)) > lightest_under_white ? Qt::black : Qt::white);
                    painter_.drawText(QRectF(grid.topLeft() + QPointF(column, row) * cell, QSizeF(cell, cell)),
                                      Qt::AlignCenter, text);
                }
            }
        }
        painter_.setFont(usual);
    }

    void use_font(const QFont& font) {
        painter_.setFont(font);
        metrics_ = QFontMetricsF(font);
        line_ = std::ceil(metrics_.height());
    }

    /// Smaller, if that makes room for every CPU's number.
    [[nodiscard]] QFont font_for_cpus(const Heatmap& heatmap, double cell) const {
        constexpr int least_pixels = 8;
        QFont font = painter_.font();
        for (int pixels = QFontInfo(font).pixelSize(); pixels >= least_pixels; --pixels) {
            font.setPixelSize(pixels);
            const QFontMetricsF metrics(font);
            if (std::max(std::ceil(metrics.height()),
                         metrics.horizontalAdvance(longest_label_of(heatmap)) + gap_between_cpus) <= cell) {
                return font;
            }
        }
        return painter_.font();
    }

    void paint_cpus(const Heatmap& heatmap, const CellWindow& window, const QRectF& grid) {
        const QFont usual = painter_.font();
        const double cell = grid.width() / window.count;
        use_font(font_for_cpus(heatmap, cell));
        const double across = cpu_width(heatmap) + gap_between_cpus;
        // Every so many of numbers that do not rise would read as a range that they are not.
        const bool has_numbers =
            std::max(across, line_) <= cell || std::ranges::is_sorted(heatmap.cpus) || !heatmap.group_names.empty();
        const auto stride_for = [cell](double room) {
            return room <= cell ? 1
                                : static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(1.3 * room / cell))));
        };
        for (int shown = 0; has_numbers && shown < window.count; ++shown) {
            const double along = (shown + 0.5) * cell;
            if (const int place = window.corner.x() + shown; place % stride_for(across) == 0) {
                label(heatmap.labels[place], {grid.left() + along, grid.bottom() + 2 + (line_ / 2)}, 0.7);
            }
            if (const int place = window.corner.y() + shown; place % stride_for(line_) == 0) {
                label(heatmap.labels[place],
                      {grid.left() - 5 - (width_of(heatmap.labels[place]) / 2), grid.top() + along}, 0.7);
            }
        }
        use_font(usual);
        label(has_numbers ? heatmap.axis_title : qt("%1 CPUs, by group").arg(heatmap.size()),
              {grid.center().x(), grid.bottom() + 3 + ((has_numbers ? 1.5 : 0.6) * line_)}, 0.7);
    }

    /// One row of brackets, along the top or down the left. `offset` is its distance from the cells.
    void paint_bracket_row(const BracketRow& row, const CellWindow& window, const QRectF& grid, double offset,
                           bool on_top) {
        const double cell = grid.width() / window.count;
        const auto point = [&](double along, double outwards) {
            return grid.topLeft() + (on_top ? QPointF(along, -offset - outwards) : QPointF(-offset - outwards, along));
        };
        const auto edge = [&](std::size_t place) {
            return cell * std::clamp(static_cast<int>(place) - (on_top ? window.corner.x() : window.corner.y()), 0,
                                     window.count);
        };
        const bool has_long_labels = all_labels_fit(row, cell);
        const std::size_t stride = stride_of_numbers(row, cell);
        for (std::size_t index = 0; index < row.brackets.size(); ++index) {
            const Bracket& bracket = row.brackets[index];
            const double from = edge(bracket.first) + 1;
            const double to = edge(bracket.first + bracket.count) - 1;
            if (to <= from) {
                continue;
            }
            painter_.setPen(faded(palette_, 0.6));
            painter_.drawPolyline(QPolygonF({point(from, 0), point(from, 4), point(to, 4), point(to, 0)}));
            const auto fits = [&](const QString& text) { return width_of(text) + 1 <= to - from; };
            const QString& text =
                fits(bracket.label) && (has_long_labels || !bracket.is_numbered) ? bracket.label : bracket.short_label;
            if (stride == 1 ? fits(text) : index % stride == 0 && to - from >= cell) {
                label(text, point((from + to) / 2, 5 + (line_ / 2)), 1, on_top);
            }
        }
    }

    /// Where even the widest group is too narrow for the last number, only every so many is named.
    [[nodiscard]] std::size_t stride_of_numbers(const BracketRow& row, double cell) const {
        if (row.brackets.empty() || !row.brackets.back().is_numbered) {
            return 1;
        }
        const auto [narrowest, widest] = std::ranges::minmax(row.brackets, {}, &Bracket::count);
        const double cells_needed = (width_of(row.brackets.back().short_label) + 3) / cell;
        return cells_needed <= static_cast<double>(widest.count)
                   ? 1
                   : std::bit_ceil(
                         static_cast<std::size_t>(std::ceil(cells_needed / static_cast<double>(narrowest.count))));
    }

    [[nodiscard]] bool all_labels_fit(const BracketRow& row, double cell) const {
        return std::ranges::all_of(row.brackets, [&](const Bracket& bracket) {
            return width_of(bracket.label) + 3 <= cell * static_cast<double>(bracket.count);
        });
    }

    void paint_brackets(const Heatmap& heatmap, const CellWindow& window, const QRectF& grid) {
        const double whole_depth = bracket_depth() * static_cast<double>(heatmap.brackets.size());
        double depth = whole_depth;
        for (const BracketRow& row : heatmap.brackets) {
            depth -= bracket_depth();
            paint_bracket_row(row, window, grid, depth + 3, true);
            paint_bracket_row(row, window, grid, depth + cpu_width(heatmap) + 7, false);
            // Bare numbers need the name of what they count, which goes into the corner.
            if (!all_labels_fit(row, grid.width() / window.count) &&
                width_of(row.name) <= cpu_width(heatmap) + 2 + whole_depth) {
                label(row.name, {grid.left() - 4 - (width_of(row.name) / 2), grid.top() - depth - 8 - (line_ / 2)},
                      0.7);
            }
        }
    }

    /// From the lowest to the highest, which are both among them.
    [[nodiscard]] std::vector<double> legend_values(const ColourScale& scale, double height) const {
        if (scale.is_ratio) {
            return {scale.low, 1, scale.high};
        }
        const double least_gap = 1.2 * line_ * (scale.high - scale.low) / height;
        std::vector<double> values{scale.low};
        for (auto step = std::llround(scale.low / scale.step);
             static_cast<double>(step) * scale.step < scale.high - least_gap; ++step) {
            if (const double value = static_cast<double>(step) * scale.step; value >= values.back() + least_gap) {
                values.push_back(value);
            }
        }
        values.push_back(scale.high);
        return values;
    }

    /// As high as `beside`.
    void paint_legend(const ColourScale& scale, double left, const QRectF& beside) {
        constexpr int stops = 64; // With few, the legend would have colours between them that no cell has.
        const QRectF bar(std::round(left), beside.top() + line_ + 8, 14,
                         std::max(1.0, beside.height() - (1.5 * line_) - 8));
        QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
        for (int stop = 0; stop <= stops; ++stop) {
            gradient.setColorAt(static_cast<double>(stop) / stops, scale.colour_at(static_cast<double>(stop) / stops));
        }
        painter_.fillRect(bar, gradient);
        const QString unit = scale.is_ratio ? qt("times") : QString::fromUtf8(scale.in_micro() ? "µs" : "ns");
        label(unit, {bar.left() + (width_of(unit) / 2), bar.top() - line_ - 1}, 1);
        for (const double value : legend_values(scale, bar.height())) {
            QString text = QString::number(value / (scale.in_micro() ? 1000 : 1), 'g', 5);
            if (value == scale.low && scale.clips_low) {
                text.prepend(QStringLiteral("≤ "));
            } else if (value == scale.high && scale.clips_high) {
                text.prepend(QStringLiteral("≥ "));
            }
            label(text, {bar.right() + 5 + (width_of(text) / 2), bar.bottom() - (scale.share_of(value) * bar.height())},
                  0.8);
        }
    }

    QPainter& painter_;
    const QPalette& palette_;
    const Zoom& zoom_;
    QFontMetricsF metrics_;
    double line_;
    HeatmapGeometry geometry_;
};

} // namespace

CellWindow::CellWindow(const Zoom& zoom, std::size_t cpus) {
    const auto side = static_cast<int>(cpus);
    count = std::min(side, std::max(2, qRound(zoom.size * side)));
    const auto within = [&](double share) { return std::clamp(qRound(share * side), 0, side - count); };
    corner = {within(zoom.corner.x()), within(zoom.corner.y())};
}

HeatmapGeometry paint_heatmaps(QPainter& painter, const QRect& area, const std::vector<Heatmap>& heatmaps,
                               const QPalette& palette, const Zoom& zoom) {
    return heatmaps.empty() ? HeatmapGeometry{}
                            : HeatmapPainter(painter, palette, zoom).paint(area.adjusted(6, 6, -6, -4), heatmaps);
}

} // namespace threadlat::gui
