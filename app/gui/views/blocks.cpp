#include "app/gui/views/blocks.h"

#include "app/gui/plots/bars.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "app/gui/views/views.h"
#include "core/questions/wording/sentence.h"

#include <QRegularExpression>
#include <algorithm>
#include <numeric>

namespace threadlat::gui {
namespace {

constexpr int gap_between_blocks = 12;
constexpr int body_pixels = 15;

struct TextStyle {
    QFont font;
    double strength = 1;
    int indent = 0;
    int gap = 5; ///< Between paragraphs.
    QString marker{};
};

Drawing paragraphs_of(const QStringList& plain, const TextStyle& style, int width) {
    if (plain.empty()) {
        return {};
    }
    static const QRegularExpression before_a_unit(QStringLiteral("(?<=\\d) (?=[nµm]?s\\b)"));
    const QStringList texts = QStringList(plain).replaceInStrings(before_a_unit, QChar(QChar::Nbsp));
    int height = -style.gap;
    for (const QString& text : texts) {
        height += wrapped_height(text, style.font, width - style.indent) + style.gap;
    }
    const auto paint = [texts, style](QPainter& painter, QRect area) {
        painter.setFont(style.font);
        painter.setPen(faded(QApplication::palette(), style.strength));
        for (const QString& text : texts) {
            painter.drawText(area, Qt::TextDontClip, style.marker);
            painter.drawText(area.adjusted(style.indent, 0, 0, 0), Qt::TextWordWrap | Qt::TextDontClip, text);
            area.setTop(area.top() + wrapped_height(text, style.font, area.width() - style.indent) + style.gap);
        }
    };
    return {.paint = paint, .height = height, .description = plain.join(u'\n')};
}

void paint_apart(QPainter& painter, const QRect& area, const Drawing& drawing) {
    painter.save();
    drawing.paint(painter, area);
    painter.restore();
}

Drawing stack_with_gaps(std::vector<Block> blocks, int gap) {
    std::erase_if(blocks, [](const Block& block) { return block.drawing.empty(); });
    if (blocks.empty()) {
        return {};
    }
    int height = -gap;
    QStringList descriptions;
    for (const Block& block : blocks) {
        height += block.drawing.height + gap;
        descriptions << block.drawing.description;
    }
    const auto stretching = static_cast<int>(std::ranges::count(blocks, true, &Block::stretches));
    const auto paint = [all = std::move(blocks), height, stretching, gap](QPainter& painter, const QRect& area) {
        int top = area.top();
        for (const Block& block : all) {
            const int own = block.drawing.height + (block.stretches ? (area.height() - height) / stretching : 0);
            paint_apart(painter, {area.left(), top, area.width(), own}, block.drawing);
            top += own + gap;
        }
    };
    return {.paint = paint, .height = height, .description = descriptions.join(u'\n')};
}

void paint_tile(QPainter& painter, const QRectF& box, const Tile& tile) {
    constexpr double corner_radius = 8;
    const QPalette palette = QApplication::palette();
    painter.setPen(tile.is_chosen ? QPen(nth_colour(0), 2) : QPen(Qt::NoPen));
    painter.setBrush(faded(palette, 0.055));
    painter.drawRoundedRect(box, corner_radius, corner_radius);
    const auto write = [&](const QString& text, const QFont& font, const QColor& colour, double at_share) {
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(QRectF(box.left(), box.top() + (at_share * box.height()), box.width(), 0),
                         Qt::AlignCenter | Qt::TextDontClip,
                         QFontMetricsF(font).elidedText(text, Qt::ElideRight, box.width() - corner_radius));
    };
    write(tile.title, picture_font(body_pixels), faded(palette, 0.8), 0.12);
    write(tile.figure, picture_font(2 * body_pixels, true), faded(palette, tile.is_doubtful ? 0.55 : 1), 0.33);
    write(tile.remark, picture_font(), tile.is_doubtful ? warning_colour(palette) : faded(palette, 0.68), 0.53);
    painter.setPen(faded(palette, 0.85));
    painter.drawText(box.adjusted(corner_radius, 0.63 * box.height(), -corner_radius, 0),
                     Qt::AlignHCenter | Qt::TextWordWrap, tile.meaning);
}

Drawing chart_drawing(const Chart& chart, int width) {
    std::vector<BarGroup> groups;
    for (const Chart::Bar& bar : chart.bars) {
        const QColor colour = bar.is_chosen ? nth_colour(0) : faded(QApplication::palette(), 0.35);
        groups.push_back({.label = qt(bar.label),
                          .bars = {{.ns = bar.value,
                                    .colour = colour,
                                    .text = qt(bar.text + "  " + chart.words_beside(bar)).trimmed(),
                                    .is_doubtful = bar.is_doubtful}},
                          .stands_out = bar.is_chosen});
    }
    return headed(qt(chart.title),
                  bars_drawing(std::move(groups), chart.is_logarithmic ? BarAxis::logarithmic : BarAxis::bare), width);
}

/// Each column gets a share of the width by its longest text.
Drawing table_drawing(const Table& table) {
    constexpr int row_height = 24;
    constexpr double gap_between_columns = 20;
    if (table.rows.empty()) {
        return {};
    }
    QList<QStringList> lines(std::ssize(table.rows) + 1);
    std::vector<double> widths(table.titles.size());
    const QFontMetricsF metrics(picture_font(body_pixels - 1, true));
    QStringList descriptions;
    for (qsizetype line = 0; line < lines.size(); ++line) {
        const auto& cells = line == 0 ? table.titles : table.rows[static_cast<std::size_t>(line - 1)];
        for (std::size_t column = 0; column < widths.size(); ++column) {
            lines[line] << qt(cells.at(column));
            widths[column] =
                std::max(widths[column], metrics.horizontalAdvance(lines[line].back()) + gap_between_columns);
        }
        descriptions << lines[line].join(u'\t');
    }
    const auto paint = [lines, widths](QPainter& painter, const QRect& area) {
        const double scale = area.width() / std::accumulate(widths.begin(), widths.end(), 0.0);
        QRectF cell(area.left(), area.top(), 0, row_height);
        for (const QStringList& line : lines) {
            painter.setFont(picture_font(body_pixels - 1, &line == &lines.front()));
            painter.setPen(QApplication::palette().text().color());
            for (qsizetype column = 0; const double width : widths) {
                cell.setWidth(scale * width);
                painter.drawText(
                    cell, Qt::AlignVCenter,
                    QFontMetricsF(painter.font()).elidedText(line[column++], Qt::ElideRight, cell.width()));
                cell.moveLeft(cell.right());
            }
            painter.setPen(faded(QApplication::palette(), 0.13));
            painter.drawLine(QLineF(area.left(), cell.bottom(), area.right(), cell.bottom()));
            cell.moveTo(area.left(), cell.bottom());
        }
    };
    return {
        .paint = paint, .height = row_height * static_cast<int>(lines.size()), .description = descriptions.join(u'\n')};
}

} // namespace

Drawing stacked(std::vector<Block> blocks) {
    const Drawing space{.paint = [](QPainter&, const QRect&) {}};
    const bool has_any = std::ranges::any_of(blocks, [](const Block& block) { return !block.drawing.empty(); });
    blocks.insert(blocks.begin(), {space});
    blocks.push_back({space});
    return has_any ? stack_with_gaps(std::move(blocks), gap_between_blocks) : Drawing{};
}

Drawing side_by_side(const Drawing& left, const Drawing& right, int left_width) {
    if (left.empty() || right.empty()) {
        return left.empty() ? right : left;
    }
    const auto paint = [left, right, left_width](QPainter& painter, const QRect& area) {
        const int split = area.width() * left_width / card_width;
        paint_apart(painter, area.adjusted(0, 0, split - area.width() - gap_between_blocks, 0), left);
        paint_apart(painter, area.adjusted(split, 0, 0, 0), right);
    };
    return {.paint = paint,
            .height = std::max(left.height, right.height),
            .description = left.description + u'\n' + right.description};
}

Drawing headed(const QString& heading, const Drawing& drawing, int width) {
    const Drawing title = paragraphs_of({heading}, {.font = picture_font(body_pixels - 1, true)}, width);
    return drawing.empty() ? drawing : stack_with_gaps({{title}, {drawing, true}}, 4);
}

Drawing footnote(const QString& text, int width) {
    return paragraphs_of({text}, {.font = picture_font(usual_font_pixels - 1), .strength = 0.68}, width);
}

Drawing bullets(const QStringList& sentences) {
    return paragraphs_of(sentences, {.font = picture_font(body_pixels), .indent = 16, .marker = QStringLiteral("•")},
                         card_width);
}

Drawing decision_box(const Card& card) {
    constexpr int rule_width = 4;
    constexpr int indent = 16;
    Drawing text = stack_with_gaps(
        {{paragraphs_of({qt(decision_of(card.finding))},
                        {.font = picture_font((2 * body_pixels) + 2, true), .indent = indent}, card_width)},
         {paragraphs_of({qt(reason_of(card.finding))}, {.font = picture_font(body_pixels + 1), .indent = indent},
                        card_width)}},
        4);
    text.paint = [write = text.paint](QPainter& painter, const QRect& area) {
        painter.fillRect(QRect(area.topLeft(), QSize(rule_width, area.height())), nth_colour(0));
        write(painter, area);
    };
    return text;
}

Drawing charts_of(const Card& card) {
    constexpr std::size_t most_in_one_column = 3;
    constexpr int half = card_width / 2;
    const std::vector<Chart>& charts = card.charts;
    const std::size_t columns = charts.size() > most_in_one_column ? 2 : 1;
    const Drawing blank{.paint = [](QPainter&, const QRect&) {}};
    std::vector<Block> rows;
    for (std::size_t left = 0; left < charts.size(); left += columns) {
        Drawing row = chart_drawing(charts[left], columns == 1 ? card_width : half - gap_between_blocks);
        if (columns == 2) {
            row = side_by_side(row, left + 1 < charts.size() ? chart_drawing(charts[left + 1], half) : blank, half);
        }
        rows.push_back({row, true});
    }
    rows.push_back({table_drawing(card.table)});
    return stack_with_gaps(std::move(rows), 4);
}

Drawing other_decisions_of(const Card& card) {
    constexpr qsizetype most_lines = 5;
    QStringList lines;
    std::ranges::transform(card.other_decisions, std::back_inserter(lines), qt);
    if (const qsizetype more = lines.size() - most_lines; more > 0) {
        lines.resize(most_lines);
        lines.back() += qt(" (and %1 more in the notes)").arg(more);
    }
    return paragraphs_of(lines,
                         {.font = picture_font(usual_font_pixels + 1),
                          .strength = 0.85,
                          .indent = 16,
                          .gap = 2,
                          .marker = QStringLiteral("•")},
                         card_width);
}

Drawing tiles(const std::vector<Tile>& all) {
    constexpr int height = 150;
    constexpr double gap = 10;
    if (all.empty()) {
        return {};
    }
    QStringList lines;
    for (const Tile& tile : all) {
        lines << QStringLiteral("%1: %2 %3. %4").arg(tile.title, tile.figure, tile.remark, tile.meaning);
    }
    const auto paint = [all](QPainter& painter, const QRect& area) {
        painter.setRenderHint(QPainter::Antialiasing);
        QRectF box(area);
        box.setWidth(((box.width() + gap) / static_cast<double>(all.size())) - gap);
        for (const Tile& tile : all) {
            paint_tile(painter, box, tile);
            box.translate(box.width() + gap, 0);
        }
    };
    return {.paint = paint, .height = height, .description = lines.join(u'\n')};
}

Drawing small_heatmaps(const Shown& shown, int height) {
    const std::vector<std::string> tests = wanted_maps(shown, {});
    const std::vector<Heatmap> heatmaps =
        tests.empty() ? std::vector<Heatmap>{} : heatmaps_of(shown, {.test = tests.front()});
    if (std::ranges::none_of(heatmaps, [](const Heatmap& heatmap) { return heatmap.size() > 2; })) {
        return {};
    }
    const auto paint = [heatmaps](QPainter& painter, const QRect& area) {
        painter.setFont(picture_font(usual_font_pixels - 1));
        paint_heatmaps(painter, area, heatmaps, QApplication::palette());
    };
    return {.paint = paint, .height = height};
}

} // namespace threadlat::gui
