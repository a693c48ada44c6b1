#include "app/gui/plots/heatmap_drawing.h"

#include "app/gui/session/wording.h"

#include <QPainter>

#include <algorithm>

namespace threadlat::gui {
namespace {

/// By the finest brackets that hold the two: "both in CCX 0", or "CCX 0 and CCX 1".
QString whereabouts(const Heatmap& heatmap, std::size_t first, std::size_t second) {
    if (heatmap.cores[first] == heatmap.cores[second]) {
        return qt("two threads of one core");
    }
    const auto label_at = [&heatmap](std::size_t place) {
        const std::vector<Bracket>& finest = heatmap.brackets.back().brackets;
        const auto found = std::ranges::find_if(
            finest, [place](const Bracket& one) { return place >= one.first && place < one.first + one.count; });
        return found == finest.end() ? QString() : found->label;
    };
    if (heatmap.brackets.empty() || label_at(first).isEmpty() || label_at(second).isEmpty()) {
        return {};
    }
    return label_at(first) == label_at(second) ? qt("both in %1").arg(label_at(first))
                                               : qt("%1 and %2").arg(label_at(first), label_at(second));
}

QString figure_at(const Heatmap& heatmap, std::size_t row, std::size_t column) {
    const double value = heatmap.at(row, column);
    if (value <= 0) {
        return qt("not measured");
    }
    return heatmap.scale.is_ratio ? qt("%1 times").arg(value, 0, 'f', 2) : qt(format_time(value));
}

} // namespace

HeatmapExplorer::HeatmapExplorer(std::vector<Heatmap> heatmaps) : heatmaps_(std::move(heatmaps)) {
    constexpr double fewest_cells = 4;
    const std::size_t side = std::ranges::max_element(heatmaps_, {}, &Heatmap::size)->size();
    least_size = fewest_cells / static_cast<double>(side);
    subject = qt("map of %1").arg(side);
}

void HeatmapExplorer::paint(QPainter& painter, const QRect& whole) {
    constexpr int small = 400;
    painter.setFont(picture_font(whole.height() < small ? usual_font_pixels - 2 : usual_font_pixels));
    grids_ = paint_heatmaps(painter, whole, heatmaps_, QApplication::palette(), zoom).grids;
    area = grids_.front() | grids_.back() | std::ranges::max(grids_, {}, &QRectF::right);
    step = grids_.front().size() / CellWindow(zoom, heatmaps_.front().size()).count;
}

Readout HeatmapExplorer::read_out(QPointF point) const {
    const auto grid = std::ranges::find_if(grids_, [point](const QRectF& one) { return one.contains(point); });
    if (grid == grids_.end()) {
        return {};
    }
    const Heatmap& heatmap = heatmaps_.begin()[grid - grids_.begin()];
    const CellWindow window(zoom, heatmap.size());
    const double side = grid->width() / window.count;
    const auto cell_of = [&](double pixels) { return std::min(static_cast<int>(pixels / side), window.count - 1); };
    const QPoint cell(cell_of(point.x() - grid->left()), cell_of(point.y() - grid->top()));
    const auto [first, second] = std::minmax({cell.x() + window.corner.x(), cell.y() + window.corner.y()});
    const auto row = static_cast<std::size_t>(first);
    const auto column = static_cast<std::size_t>(second);
    Readout readout{.outline = {grid->topLeft() + QPointF(cell) * side, QSizeF(side, side)}};
    if (const QStringList& names = heatmap.group_names; !names.empty()) {
        const QString groups =
            row == column ? qt("Inside %1").arg(names[first]) : qt("%1 and %2").arg(names[first], names[second]);
        readout.lines = {{.text = groups + qt(": ") + figure_at(heatmap, row, column)}};
    } else if (row != column) {
        const auto [a, b] = std::minmax(heatmap.cpus[row], heatmap.cpus[column]);
        readout.lines = {{.text = qt("CPUs %1 and %2: %3").arg(a).arg(b).arg(figure_at(heatmap, row, column))}};
        if (const QString where = whereabouts(heatmap, row, column); !where.isEmpty()) {
            readout.lines.push_back({.text = where});
        }
        readout.target = {static_cast<int>(grid - grids_.begin()), static_cast<int>(a), static_cast<int>(b)};
    }
    return readout;
}

Drawing heatmap_drawing(std::vector<Heatmap> heatmaps, int height) {
    constexpr int least_height = 150;
    if (heatmaps.empty()) {
        return {};
    }
    const auto explorer = std::make_shared<HeatmapExplorer>(std::move(heatmaps));
    return {.paint = [explorer](QPainter& painter, const QRect& area) { explorer->paint(painter, area); },
            .height = height,
            .slack = height - least_height,
            .description = qt("A heatmap. The arrows move between its cells, and Return picks one."),
            .explorer = explorer};
}

} // namespace threadlat::gui
