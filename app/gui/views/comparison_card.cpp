#include "app/gui/plots/theme.h"
#include "app/gui/views/blocks.h"
#include "app/gui/views/card.h"

#include "app/gui/session/wording.h"
#include "core/questions/comparison_findings.h"

#include <algorithm>
#include <ranges>

namespace threadlat::gui {
namespace {

constexpr int row_height = 30;
constexpr int text_pixels = 15;
constexpr int green = 2; // Places among the curves' colours.
constexpr int red = 4;

/// One line of the table.
struct ChangeLine {
    QString title;
    QString before;
    QString after;
    QString verdict;
    std::optional<double> ratio{};
    std::optional<Interval> interval{};
    Change change = Change::inconclusive;
};

ChangeLine line_of(const ComparedRow& row) {
    const auto figure = [&row](std::optional<double> value) {
        return value ? qt(format_value(row, value)) : QStringLiteral("–");
    };
    const bool has_ratio = row.ratio && row.is_comparable();
    const std::string change = has_ratio ? format_change(*row.ratio) : "";
    const bool is_only_a_ratio = has_ratio && !row.interval && row.change == Change::inconclusive;
    return {.title = qt(short_title(row, card_sides())),
            .before = figure(row.base_ns),
            .after = figure(row.new_ns),
            .verdict = qt(is_only_a_ratio ? change + ", unsure"
                                          : std::string(change_in_words(row)) + (has_ratio ? ", " : "") + change),
            .ratio = has_ratio ? row.ratio : std::nullopt,
            .interval = row.interval,
            .change = row.change};
}

QColor colour_of(Change change, const QPalette& palette) {
    if (change == Change::slower || change == Change::failed) {
        return nth_colour(red);
    }
    return change == Change::faster ? nth_colour(green) : faded(palette, 0.6);
}

/// A bar from no change, on a logarithmic scale that reaches `reach` to each side. An interval may be cut at the ends.
void paint_change(QPainter& painter, const QRectF& box, const ChangeLine& line, double reach) {
    const QPalette palette = QApplication::palette();
    const auto x_of = [&](double ratio) {
        return box.center().x() + (box.width() / 2 * std::clamp(std::log(ratio) / reach, -1.0, 1.0));
    };
    const double middle = box.center().y();
    if (line.ratio) {
        QColor colour = colour_of(line.change, palette);
        colour.setAlphaF(line.change == Change::slower || line.change == Change::faster ? 1 : 0.45F);
        painter.fillRect(
            QRectF(QPointF(box.center().x(), middle - 7), QPointF(x_of(*line.ratio), middle + 7)).normalized(), colour);
    }
    painter.setPen(faded(palette, 0.4));
    painter.drawLine(QLineF(box.center().x(), box.top(), box.center().x(), box.bottom()));
    if (line.ratio && line.interval) {
        painter.setPen(QPen(faded(palette, 0.85), 1.3));
        painter.drawLine(QLineF(x_of(line.interval->low), middle, x_of(line.interval->high), middle));
        for (const double end : {line.interval->low, line.interval->high}) {
            if (std::abs(std::log(end)) <= reach) {
                painter.drawLine(QLineF(x_of(end), middle - 4, x_of(end), middle + 4));
            }
        }
    }
}

void paint_table(QPainter& painter, const QRect& area, const std::vector<ChangeLine>& lines) {
    // Where each column ends, as a share of the width: title, before, after, bar and verdict.
    constexpr std::array ends{0.0, 0.385, 0.48, 0.575, 0.775, 1.0};
    constexpr double padding = 14;
    const QPalette palette = QApplication::palette();
    constexpr double least_ratio_on_the_scale = 1.25;
    constexpr double room_past_the_longest_bar = 1.3;
    constexpr double lines_of_a_long_title = 1.8;
    double reach = std::log(least_ratio_on_the_scale);
    for (const ChangeLine& line : lines) {
        reach = std::max(reach, room_past_the_longest_bar * std::abs(std::log(line.ratio.value_or(1))));
    }
    QRectF row(area.left(), area.top(), area.width(),
               std::min(1.5 * row_height, area.height() / static_cast<double>(lines.size() + 1)));
    const auto cell = [&](std::size_t column) {
        return QRectF(row.left() + (row.width() * ends[column]), row.top(),
                      row.width() * (ends[column + 1] - ends[column]), row.height());
    };
    const auto write = [&](std::size_t column, const QString& text, Qt::Alignment side) {
        painter.drawText(cell(column), static_cast<int>(side | Qt::AlignVCenter) | Qt::TextWordWrap | Qt::TextDontClip,
                         text);
    };
    painter.setPen(faded(palette, 0.68));
    write(1, qt("before"), Qt::AlignRight);
    write(2, qt("after"), Qt::AlignRight);
    write(3, qt("← better     worse →"), Qt::AlignHCenter);
    for (const ChangeLine& line : lines) {
        row.translate(0, row.height());
        painter.setPen(faded(palette, 0.13));
        painter.drawLine(row.topLeft(), row.topRight());
        painter.setPen(palette.text().color());
        const bool fits = QFontMetricsF(picture_font(text_pixels)).horizontalAdvance(line.title) < cell(0).width();
        painter.setFont(picture_font(fits ? text_pixels : usual_font_pixels - 1));
        write(0,
              QFontMetricsF(painter.font())
                  .elidedText(line.title, Qt::ElideMiddle, lines_of_a_long_title * cell(0).width()),
              Qt::AlignLeft);
        painter.setFont(picture_font(text_pixels));
        write(1, line.before, Qt::AlignRight);
        write(2, line.after, Qt::AlignRight);
        const bool is_sure = line.change == Change::slower || line.change == Change::faster;
        painter.setFont(picture_font(text_pixels, is_sure));
        painter.setPen(is_sure ? colour_of(line.change, palette) : faded(palette, 0.75));
        write(4, line.verdict, Qt::AlignLeft);
        paint_change(painter, cell(3).adjusted(padding, 0, -padding, 0), line, reach);
    }
}

Drawing change_table(const Comparison& comparison) {
    std::vector<ChangeLine> lines;
    for (const ComparedRow* row : leading_rows(comparison)) {
        lines.push_back(line_of(*row));
    }
    if (lines.empty()) {
        return {};
    }
    QStringList texts;
    for (const ChangeLine& line : lines) {
        texts << qt("%1: from %2 to %3, %4").arg(line.title, line.before, line.after, line.verdict);
    }
    return {.paint = [=](QPainter& painter, const QRect& area) { paint_table(painter, area, lines); },
            .height = row_height * static_cast<int>(lines.size() + 1),
            .description = texts.join(u'\n')};
}

QStringList environment_of(const Comparison& comparison, const Shown& two) {
    constexpr std::size_t most_changes = 5;
    const auto shown_as = [](const std::string& value) { return value.empty() ? qt("not recorded") : qt(value); };
    QStringList lines;
    for (const FactChange& change : comparison.changes | std::views::take(most_changes)) {
        lines << qt("%1: from %2 to %3")
                     .arg(qt(change.key).replace(u'_', u' '), shown_as(change.base), shown_as(change.next));
    }
    if (comparison.changes.size() > most_changes) {
        lines.back() += qt("; and %1 more").arg(comparison.changes.size() - most_changes);
    }
    const bool is_recorded = !two[0]->header().cpus.empty() && !two[1]->header().cpus.empty();
    return lines.empty() && is_recorded ? QStringList{qt("Nothing that is recorded.")} : lines;
}

} // namespace

Picture comparison_card(const Shown& two, const Card& card) {
    constexpr int heatmap_height = 340;
    const Comparison comparison = comparison_of(two);
    Picture picture = titled(two, qt("From %1 to %2").arg(name_among(two, *two[0]), name_among(two, *two[1])),
                             qt("A time is the geometric mean of its runs' medians, means or percentiles. A bar "
                                "is the change, and its whisker the interval in which the true change lies."),
                             [](const RowKey&) { return false; }); // Every run counts, and each row has its caveat.
    picture.machine = two[0]->topology() == two[1]->topology() ? qt(describe(two[0]->topology())) : QString();
    picture.drawing =
        stacked({{decision_box(card)},
                 {change_table(comparison), true},
                 {other_decisions_of(card)},
                 {headed(qt("What changed in the environment"), bullets(environment_of(comparison, two)))},
                 {small_heatmaps(two, heatmap_height), true}});
    return picture;
}

} // namespace threadlat::gui
