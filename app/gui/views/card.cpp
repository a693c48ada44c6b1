#include "app/gui/views/card.h"

#include "app/gui/plots/bars.h"
#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/heatmap_drawing.h"
#include "app/gui/plots/theme.h"
#include "app/gui/plots/timeline.h"
#include "app/gui/session/wording.h"
#include "app/gui/views/layout.h"
#include "app/gui/views/views.h"
#include "core/questions/overview_plots.h"
#include "core/wording/sentence.h"

#include <QPainter>

#include <numeric>

namespace threadlat::gui {
namespace {

constexpr int card_width = usual_picture_width - (2 * picture_margin);
constexpr int half_card_width = (card_width - gap_in_a_grid) / 2;
constexpr int body_pixels = 14;
constexpr int plot_height = 290;
constexpr int gap_under_a_heading = 4;

Drawing decision_box(const Finding& finding) {
    constexpr int rule_width = 4;
    constexpr int indent = 16;
    Drawing text =
        stacked({paragraphs({qt(decision_of(finding))}, {.pixels = 26, .is_bold = true, .indent = indent}, card_width),
                 paragraphs({qt(reason_of(finding))}, {.pixels = body_pixels, .indent = indent}, card_width)},
                2);
    text.paint = [write = text.paint](QPainter& painter, const QRect& area) {
        painter.fillRect(QRect(area.topLeft(), QSize(rule_width, area.height())), nth_colour(colours::blue));
        write(painter, area);
    };
    return text;
}

Drawing bullets(const QStringList& lines) {
    return paragraphs(lines, {.pixels = body_pixels, .strength = 0.85, .indent = 16, .marker = qt("•")}, card_width);
}

Drawing headed(const std::string& heading, const Drawing& drawing, const std::string& note, int width) {
    return drawing.empty()
               ? drawing
               : stacked({paragraphs({qt(heading)}, {.pixels = body_pixels, .is_bold = true}, width), drawing,
                          paragraphs({qt(note)}, {.pixels = usual_font_pixels - 1, .strength = 0.68}, width)},
                         gap_under_a_heading);
}

/// The subject, and under it the figure in large type with its meaning beside it.
Drawing plot_title(const PlotTitle& title) {
    constexpr int subject_height = 19;
    constexpr int figure_height = 30;
    if (title.subject.empty()) {
        return {};
    }
    const auto paint = [title](QPainter& painter, const QRect& area) {
        const QPalette palette = QApplication::palette();
        painter.setPen(faded(palette, 0.13));
        painter.drawLine(area.topLeft(), area.topRight());
        painter.setPen(palette.text().color());
        painter.setFont(picture_font(body_pixels, true));
        painter.drawText(area.adjusted(0, 4, 0, 0), Qt::AlignTop, qt(title.subject));
        QRect line = area.adjusted(0, subject_height + 3, 0, 0);
        painter.setFont(picture_font(22, true));
        painter.drawText(line, Qt::AlignVCenter, qt(title.figure));
        line.adjust(title.figure.empty() ? 0 : painter.fontMetrics().horizontalAdvance(qt(title.figure)) + 10, 0, 0, 0);
        painter.setPen(faded(palette, 0.72));
        painter.setFont(picture_font(line.width() < card_width / 4 ? usual_font_pixels - 3 : usual_font_pixels - 1));
        painter.drawText(line, Qt::AlignVCenter | Qt::TextWordWrap | Qt::TextDontClip, unbreakable(qt(title.meaning)));
    };
    return {.paint = paint,
            .height = subject_height + 3 + figure_height,
            .description = qt(title.subject + ": " + title.figure + " " + title.meaning)};
}

/// Each column gets a share of the width by its longest text.
Drawing table_drawing(const Table& table) {
    constexpr int row_height = 24;
    constexpr double gap_between_columns = 20;
    if (table.rows.empty()) {
        return {};
    }
    std::vector<std::vector<std::string>> lines{table.column_titles()};
    lines.insert(lines.end(), table.rows.begin(), table.rows.end());
    std::vector<double> widths(table.columns.size());
    const QFontMetricsF metrics(picture_font(body_pixels, true));
    QString description;
    for (const std::vector<std::string>& line : lines) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            widths[column] =
                std::max(widths[column], metrics.horizontalAdvance(qt(line.at(column))) + gap_between_columns);
            description += qt(line[column]) + (column + 1 < widths.size() ? u'\t' : u'\n');
        }
    }
    const auto paint = [lines, widths](QPainter& painter, const QRect& area) {
        const double scale = area.width() / std::accumulate(widths.begin(), widths.end(), 0.0);
        QRectF cell(area.left(), area.top(), 0, row_height);
        for (const std::vector<std::string>& line : lines) {
            painter.setFont(picture_font(body_pixels, &line == &lines.front()));
            painter.setPen(QApplication::palette().text().color());
            for (std::size_t column = 0; column < widths.size(); ++column) {
                cell.setWidth(scale * widths[column]);
                painter.drawText(
                    cell, Qt::AlignVCenter,
                    QFontMetricsF(painter.font()).elidedText(qt(line[column]), Qt::ElideRight, cell.width()));
                cell.moveLeft(cell.right());
            }
            painter.setPen(faded(QApplication::palette(), 0.13));
            painter.drawLine(QLineF(area.left(), cell.bottom(), area.right(), cell.bottom()));
            cell.moveTo(area.left(), cell.bottom());
        }
    };
    return {.paint = paint, .height = row_height * static_cast<int>(lines.size()), .description = description};
}

/// Reads out as the plot does, and makes all of its room a link.
struct PlotLink final : Explorer {
    [[nodiscard]] Readout read_out(QPointF point) const override {
        Readout readout = plot->read_out(point);
        readout.target = {block};
        return readout;
    }

    std::shared_ptr<Explorer> plot;
    int block = 0;
};

/// Draws each kind of block.
struct BlockPainter {
    const Shown& shown;
    int place = 0;

    [[nodiscard]] Drawing linked(const PlotTitle& title, const Drawing& plot) const {
        Drawing whole = stacked({plot_title(title), plot}, 0);
        if (!whole.empty()) {
            const auto link = std::make_shared<PlotLink>();
            link->plot = std::exchange(whole.explorer, link);
            link->block = place;
            whole.paint = [link, paint = whole.paint](QPainter& painter, const QRect& area) {
                link->area = area;
                paint(painter, area);
            };
        }
        return whole;
    }

    Drawing operator()(const Table& table) const {
        return headed(table.title, table_drawing(cut_for_a_card(table)), "", card_width);
    }

    Drawing operator()(const Bullets& list) const {
        QStringList lines;
        std::ranges::transform(list.lines, std::back_inserter(lines), [](const Notice& line) { return qt(line.text); });
        return headed(list.title, bullets(lines), "", card_width);
    }

    Drawing operator()(const BarChart& chart) const {
        return headed(chart.title, bars_drawing(chart), chart.note, chart.is_half_wide ? half_card_width : card_width);
    }

    Drawing operator()(const CdfPlot& block) const {
        Plot plot{.x_title = qt(block.axis)};
        for (std::size_t colour = 0; const auto& [name, row] : block.curves) {
            if (Curve curve = distribution_curve(qt(name), nth_colour(colour++), row); !curve.points.empty()) {
                plot.curves.push_back(std::move(curve));
            }
        }
        Drawing curves = drawing_of(std::move(plot));
        curves.slack -= curves.height - plot_height;
        curves.height = plot_height;
        return linked(block.title, curves);
    }

    Drawing operator()(const MapPlot& block) const {
        std::vector<Heatmap> maps = heatmaps_of(shown, {.test = block.test});
        std::erase_if(maps, [](const Heatmap& map) { return map.size() <= 2; });
        Drawing drawing = linked(block.title, heatmap_drawing(std::move(maps), plot_height));
        drawing.breadth = 1.5; // A square needs more of a tall row.
        return drawing;
    }

    Drawing operator()(const StallPlot& /*block*/) const { return linked({}, timeline_drawing(shown.front())); }
};

bool is_half_wide(const Block& block) {
    const auto* bars = std::get_if<BarChart>(&block);
    const auto* map = std::get_if<MapPlot>(&block);
    return std::holds_alternative<CdfPlot>(block) || (bars != nullptr && bars->is_half_wide) ||
           (map != nullptr && map->is_half_wide);
}

/// The first few decisions of further questions.
Drawing further_answers(const std::vector<Remark>& remarks) {
    constexpr qsizetype most_lines = 5;
    QStringList lines;
    std::ranges::transform(remarks, std::back_inserter(lines),
                           [](const Remark& remark) { return qt(remark.decision); });
    lines.removeAll(QString());
    if (const qsizetype more = lines.size() - most_lines; more > 0) {
        lines.resize(most_lines);
        lines.back() += qt(" (and %1 more in the notes)").arg(more);
    }
    return bullets(lines);
}

Shown drawn_of(const Shown& shown) {
    const auto live = std::ranges::find_if(shown, &Document::is_live);
    return live != shown.end() ? Shown{*live} : shown;
}

std::vector<Picture> overview_pictures(const Shown& shown, const Wanted& wanted) {
    std::vector<Picture> pictures;
    for (const auto& document : wanted.view ? shown : Shown{}) {
        const Shown one{document};
        Report report = one.report();
        report.blocks = overview_plots(document->overview(), false);
        if (!report.blocks.empty()) {
            pictures.push_back(card_of(one, report));
        }
    }
    return pictures;
}

} // namespace

Picture card_of(const Shown& shown, const Report& report) {
    constexpr int gap_between_blocks = 10;
    std::vector parts{decision_box(report.finding)};
    std::vector<Drawing> halves;
    for (int place = 0; const Block& block : report.blocks) {
        if (!is_half_wide(block)) {
            parts.push_back(in_a_grid(std::exchange(halves, {})));
        }
        (is_half_wide(block) ? halves : parts)
            .push_back(std::visit(BlockPainter{.shown = shown, .place = place++}, block));
    }
    parts.push_back(in_a_grid(std::move(halves)));
    parts.push_back(further_answers(report.remarks));
    Picture picture{
        .title = qt(report.question), .subject = qt(report.subject), .drawing = stacked(parts, gap_between_blocks)};
    std::ranges::transform(report.small_print, std::back_inserter(picture.small_print), qt);
    return picture;
}

Report report_on(const Shown& shown) {
    return shown.is_live() ? report_so_far(drawn_of(shown).sources().front()) : shown.report();
}

Picture card_of(const Shown& shown) { return card_of(drawn_of(shown), report_on(shown)); }

PictureView card_view() {
    return {.id = views::card, .pictures = [](const Shown& shown, const Wanted& wanted) {
                return wanted.view || wanted.extent == Extent::report ? std::vector{card_of(shown)}
                                                                      : std::vector<Picture>{};
            }};
}

PictureView overview_view() { return {.id = views::overview, .pictures = overview_pictures}; }

} // namespace threadlat::gui
