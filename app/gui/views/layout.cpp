#include "app/gui/views/layout.h"

#include "app/gui/plots/theme.h"

#include <QPainter>
#include <QRegularExpression>

#include <algorithm>
#include <numeric>

namespace threadlat::gui {
namespace {

void paint_apart(QPainter& painter, const QRect& area, const Drawing& drawing) {
    painter.save();
    drawing.paint(painter, area);
    painter.restore();
}

/// Passes the pointer on to whichever part it is over.
struct PartsExplorer final : Explorer {
    [[nodiscard]] Readout read_out(QPointF point) const override {
        const auto under =
            std::ranges::find_if(parts, [point](const auto& part) { return part->area.contains(point); });
        return under == parts.end() ? Readout{} : (*under)->read_out(point);
    }

    std::vector<std::shared_ptr<Explorer>> parts;
};

/// Without its height yet. `paint` is given the parts.
template <typename Paint> Drawing made_of(std::vector<Drawing> parts, Paint paint) {
    const auto explorer = std::make_shared<PartsExplorer>();
    QStringList descriptions;
    for (const Drawing& part : parts) {
        descriptions << part.description;
        if (part.explorer) {
            explorer->parts.push_back(part.explorer);
        }
    }
    return {.paint =
                [all = std::move(parts), explorer, paint](QPainter& painter, const QRect& area) {
                    explorer->area = area;
                    paint(painter, area, all);
                },
            .description = descriptions.join(u'\n'),
            .explorer = explorer};
}

} // namespace

QString unbreakable(QString text) {
    static const QRegularExpression before_a_unit(QStringLiteral("(?<=\\d) (?=[nµm]?s\\b)"));
    return text.replace(before_a_unit, QChar(QChar::Nbsp));
}

Drawing paragraphs(QStringList texts, const TextStyle& style, int width) {
    constexpr int gap = 2;
    texts.removeAll(QString());
    if (texts.empty()) {
        return {};
    }
    const QString description = texts.join(u'\n');
    std::ranges::transform(texts, texts.begin(), unbreakable);
    const QFont font = picture_font(style.pixels, style.is_bold);
    int height = -gap;
    for (const QString& text : texts) {
        height += wrapped_height(text, font, width - style.indent) + gap;
    }
    const auto paint = [texts, style, font](QPainter& painter, QRect area) {
        painter.setFont(font);
        painter.setPen(faded(QApplication::palette(), style.strength));
        for (const QString& text : texts) {
            painter.drawText(area, Qt::TextDontClip, style.marker);
            painter.drawText(area.adjusted(style.indent, 0, 0, 0), Qt::TextWordWrap | Qt::TextDontClip, text);
            area.setTop(area.top() + wrapped_height(text, font, area.width() - style.indent) + gap);
        }
    };
    return {.paint = paint, .height = height, .description = description};
}

Drawing stacked(std::vector<Drawing> parts, int gap) {
    std::erase_if(parts, std::mem_fn(&Drawing::empty));
    if (parts.empty()) {
        return {};
    }
    int height = -gap;
    int slack = 0;
    for (const Drawing& part : parts) {
        height += part.height + gap;
        slack += part.slack;
    }
    Drawing stack =
        made_of(std::move(parts), [=](QPainter& painter, const QRect& area, const std::vector<Drawing>& all) {
            for (int top = area.top(); const Drawing& part : all) {
                const int own = part.height + ((area.height() - height) * part.slack / std::max(slack, 1));
                paint_apart(painter, {area.left(), top, area.width(), own}, part);
                top += own + gap;
            }
        });
    stack.height = height;
    stack.slack = slack;
    return stack;
}

Drawing in_a_grid(std::vector<Drawing> parts) {
    constexpr int count_for_one_row = 4;
    constexpr double least_shape_for_one_row = 1.9;
    std::erase_if(parts, std::mem_fn(&Drawing::empty));
    if (parts.empty()) {
        return {};
    }
    const auto count = static_cast<int>(parts.size());
    const int rows = (count + 1) / 2;
    const auto least_of = [](const Drawing& part) { return part.height - part.slack; };
    const int tallest = std::ranges::max_element(parts, {}, &Drawing::height)->height;
    const int least = least_of(std::ranges::max(parts, {}, least_of));
    const bool may_be_one_row = count == count_for_one_row && 2 * (tallest - least) > least / 2; // Plots, and not bars.
    Drawing grid =
        made_of(std::move(parts), [=](QPainter& painter, const QRect& area, const std::vector<Drawing>& all) {
            const bool is_one_row = may_be_one_row && area.width() > least_shape_for_one_row * area.height();
            const auto breadth_of = [is_one_row](const Drawing& part) { return is_one_row ? part.breadth : 1; };
            double across = std::min(count, 2);
            if (is_one_row) {
                across = std::transform_reduce(all.begin(), all.end(), 0.0, std::plus{}, breadth_of);
            }
            QRect cell(area.topLeft(), QSize(0, area.height() / (is_one_row ? 1 : rows)));
            for (int place = 1; const Drawing& part : all) {
                cell.setWidth(static_cast<int>((area.width() + gap_in_a_grid) * breadth_of(part) / across));
                paint_apart(painter, cell.adjusted(0, 0, -gap_in_a_grid, -4), part);
                const bool ends_a_row = !is_one_row && place++ % 2 == 0;
                cell.moveTopLeft(ends_a_row ? QPoint(area.left(), cell.bottom() + 1) : cell.topRight());
            }
        });
    grid.height = rows * tallest;
    grid.slack = grid.height - (may_be_one_row ? least * 5 / 4 : rows * least);
    return grid;
}

} // namespace threadlat::gui
