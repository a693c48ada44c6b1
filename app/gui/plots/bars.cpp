#include "app/gui/plots/bars.h"

#include "app/gui/plots/axis_ticks.h"
#include "app/gui/plots/theme.h"
#include "core/questions/wording/doubts.h"

#include <algorithm>

namespace threadlat::gui {
namespace {

constexpr double least_bar_pitch = 19;
constexpr double most_bar_pitch = 34;
constexpr double gap_between_groups = 0.35; // In bars.
constexpr double axis_height = 26;
constexpr double padding = 12;
constexpr double room_for_a_tick = 64;

double height_of(BarAxis axis) { return axis == BarAxis::bare ? padding / 2 : axis_height; }

double height_in_bars(const std::vector<BarGroup>& groups) {
    double height = 0;
    for (const BarGroup& group : groups) {
        height += static_cast<double>(group.bars.size()) + gap_between_groups;
    }
    return height;
}

/// Of the times, with their whiskers. Its low end is above its high one if there are none.
Range extremes_of(const std::vector<BarGroup>& groups) {
    Range range{.low = std::numeric_limits<double>::max(), .high = 0};
    for (const BarGroup& group : groups) {
        for (const Bar& bar : group.bars) {
            if (bar.ns) {
                range = {.low = std::min(range.low, *bar.ns),
                         .high = std::max(
                             {range.high, *bar.ns, bar.whisker_ns.value_or(0), bar.far_whisker_ns.value_or(0)})};
            }
        }
    }
    return range;
}

class BarPainter {
public:
    BarPainter(QPainter& painter, const QRect& area, const std::vector<BarGroup>& groups, BarAxis axis)
        : painter_(painter), groups_(groups), axis_(axis),
          area_(QRectF(area).adjusted(padding / 2, padding / 2, -padding / 2, 0)) {
        const QFontMetricsF bold(picture_font(usual_font_pixels, true));
        const QFontMetricsF plain(painter.font());
        double label_width = 0;
        double text_width = 0;
        for (const BarGroup& group : groups) {
            label_width = std::max(label_width, (group.stands_out ? bold : plain).horizontalAdvance(group.label));
            for (const Bar& bar : group.bars) {
                text_width = std::max(text_width, plain.horizontalAdvance(bar.text));
            }
        }
        constexpr double largest_share_for_words = 0.7;
        const double squeeze = std::min(1.0, area_.width() * largest_share_for_words / (label_width + text_width + 4));
        pitch_ = std::min(most_bar_pitch, (area_.height() - height_of(axis)) / height_in_bars(groups));
        bars_ = area_.adjusted(((label_width + 2) * squeeze) + padding, 0, -((text_width + 2) * squeeze) - padding, 0);
        bars_.setHeight(pitch_ * height_in_bars(groups));

        const Range times = extremes_of(groups);
        constexpr double shortest_bar = 0.15; // In powers of ten.
        range_ = axis != BarAxis::logarithmic ? Range{.low = 0, .high = times.high > 0 ? times.high : 1}
                                              : Range{.low = std::floor(log_time(times.low) - shortest_bar),
                                                      .high = log_time(times.high) + 0.02};
    }

    void paint() {
        if (axis_ != BarAxis::bare) {
            paint_axis();
        }
        double top = bars_.top() + (pitch_ * gap_between_groups / 2);
        for (const BarGroup& group : groups_) {
            paint_label(group, QRectF(area_.left(), top, bars_.left() - area_.left() - padding,
                                      pitch_ * static_cast<double>(group.bars.size())));
            for (const Bar& bar : group.bars) {
                paint_bar(bar, top);
                top += pitch_;
            }
            top += pitch_ * gap_between_groups;
        }
    }

private:
    [[nodiscard]] double x_at(double value) const {
        return bars_.left() + (bars_.width() * (value - range_.low) / range_.span());
    }
    [[nodiscard]] double x_of(double ns) const { return x_at(axis_ == BarAxis::logarithmic ? log_time(ns) : ns); }

    void paint_axis() {
        const int most = std::max(1, static_cast<int>(bars_.width() / room_for_a_tick));
        for (const Tick& tick :
             axis_ == BarAxis::linear ? linear_time_ticks(range_, most) : ticks_for(Scale::time, range_, most)) {
            const double x = x_at(tick.value);
            painter_.setPen(faded(palette_, 0.13));
            painter_.drawLine(QLineF(x, bars_.top(), x, bars_.bottom()));
            painter_.setPen(faded(palette_, 0.7));
            painter_.drawText(
                QRectF(x - room_for_a_tick, bars_.bottom(), 2 * room_for_a_tick, axis_height - (padding / 2)),
                Qt::AlignCenter, tick.label);
        }
    }

    /// On two lines, where the group has the height for that.
    void paint_label(const BarGroup& group, const QRectF& box) {
        const QFont font = picture_font(usual_font_pixels, group.stands_out);
        const QRectF wrapped = QFontMetricsF(font).boundingRect(box, Qt::TextWordWrap, group.label);
        const bool fits = wrapped.height() <= std::max(box.height(), least_bar_pitch) && wrapped.width() <= box.width();
        painter_.setFont(font);
        painter_.setPen(palette_.text().color());
        painter_.drawText(box, Qt::AlignVCenter | Qt::TextDontClip | (fits ? Qt::TextWordWrap : 0),
                          fits ? group.label
                               : QFontMetricsF(font).elidedText(group.label, Qt::ElideMiddle, box.width()));
        painter_.setFont(picture_font());
    }

    void paint_bar(const Bar& bar, double top) {
        constexpr double thickness = 0.8; // Of the pitch.
        const double middle = top + (pitch_ / 2);
        const double reach = pitch_ * thickness / 2;
        if (bar.ns) {
            painter_.setPen(bar.is_doubtful ? QPen(bar.colour, 1.5) : QPen(Qt::NoPen));
            painter_.setBrush(bar.is_doubtful ? QBrush() : QBrush(bar.colour));
            painter_.drawRect(QRectF(QPointF(bars_.left(), middle - reach),
                                     QPointF(std::max(x_of(*bar.ns), bars_.left() + 1), middle + reach)));
        }
        if (bar.ns && bar.whisker_ns) {
            const double end = x_of(*bar.whisker_ns);
            painter_.setPen(QPen(faded(palette_, 0.7), 1.2));
            painter_.drawLine(QLineF(x_of(*bar.ns), middle, end, middle));
            painter_.drawLine(QLineF(end, middle - (reach / 2), end, middle + (reach / 2)));
            if (bar.far_whisker_ns) {
                painter_.setPen(QPen(faded(palette_, 0.7), 1.2, Qt::DotLine));
                painter_.drawLine(QLineF(end, middle, x_of(*bar.far_whisker_ns), middle));
            }
        }
        const QRectF box(bars_.right() + padding, top, area_.right() - bars_.right() - padding, pitch_);
        painter_.setPen(faded(palette_, bar.ns ? 1 : 0.6));
        painter_.drawText(box, Qt::AlignVCenter | Qt::TextDontClip,
                          QFontMetricsF(painter_.font()).elidedText(bar.text, Qt::ElideRight, box.width()));
    }

    QPainter& painter_;
    const std::vector<BarGroup>& groups_;
    BarAxis axis_;
    QPalette palette_ = QApplication::palette();
    QRectF area_;
    QRectF bars_;
    Range range_;
    double pitch_ = 0;
};

} // namespace

Bar bar_of(const Measurement& row, Figure figure, const QColor& colour) {
    Bar bar{.ns = row.figures[figure],
            .whisker_ns = row.figures[Figure::p99],
            .colour = colour,
            .is_doubtful = row.verdict.status != Status::ok};
    QStringList parts;
    if (bar.ns) {
        parts << qt(format_time(*bar.ns));
    }
    if (bar.ns && bar.whisker_ns) {
        parts << QCoreApplication::translate("Bars", "99% in %1").arg(qt(format_time(*bar.whisker_ns)));
    }
    if (bar.is_doubtful) {
        parts << qt(plain_status(row.verdict.status));
    }
    if (const Omissions left_out = row.runs.omissions(); left_out.count != 0) {
        parts << qt(describe(left_out));
    }
    bar.text =
        parts.empty() ? QCoreApplication::translate("Bars", "too few samples") : parts.join(QStringLiteral(", "));
    return bar;
}

Drawing bars_drawing(std::vector<BarGroup> groups, BarAxis axis) {
    if (extremes_of(groups).span() < 0) {
        return {};
    }
    QStringList lines;
    for (const BarGroup& group : groups) {
        for (const Bar& bar : group.bars) {
            lines << group.label + QStringLiteral(": ") + bar.text;
        }
    }
    const auto height =
        static_cast<int>(std::ceil((least_bar_pitch * height_in_bars(groups)) + height_of(axis) + (padding / 2)));
    return {.paint = [all = std::move(groups),
                      axis](QPainter& painter, const QRect& area) { BarPainter(painter, area, all, axis).paint(); },
            .height = height,
            .description = lines.join(u'\n')};
}

} // namespace threadlat::gui
