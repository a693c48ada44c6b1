#include "app/gui/plots/bars.h"

#include "app/gui/plots/axis_ticks.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/questions/answer.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace threadlat::gui {
namespace {

constexpr double least_bar_pitch = 20;
constexpr double most_bar_pitch = 34;
constexpr double gap_between_groups = 0.35; // In bars.
constexpr double axis_height = 26;
constexpr double padding = 12;
constexpr double room_for_a_tick = 64;

double height_of(BarAxis axis) { return axis == BarAxis::bare ? padding / 2 : axis_height; }

using BarGroup = std::span<const Bar>;

std::vector<BarGroup> groups_in(BarGroup bars) {
    std::vector<BarGroup> groups;
    while (!bars.empty()) {
        const auto end =
            std::ranges::find_if(bars, [&bars](const Bar& bar) { return bar.label != bars.front().label; });
        groups.emplace_back(bars.begin(), end);
        bars = {end, bars.end()};
    }
    return groups;
}

double height_in_bars(const BarChart& chart) {
    return static_cast<double>(chart.bars.size()) +
           (gap_between_groups * static_cast<double>(groups_in(chart.bars).size()));
}

QString text_beside(const BarChart& chart, const Bar& bar) {
    return qt(bar.text + "  " + chart.words_beside(bar)).trimmed();
}

/// On the axis, which has logarithms unless its bars start from zero.
Range range_of(const BarChart& chart) {
    std::vector<double> values;
    for (const Bar& bar : chart.bars) {
        if (bar.value) {
            const Interval ends = chart.axis != BarAxis::ratio && bar.whisker
                                      ? *bar.whisker
                                      : Interval{.low = *bar.value, .high = *bar.value};
            values.insert(values.end(), {*bar.value, ends.low, ends.high, bar.far_whisker.value_or(ends.high)});
        }
    }
    const auto [least, most] = std::ranges::minmax(values.empty() ? std::vector{1.0} : values);
    if (chart.axis == BarAxis::ratio) { // A whisker may be cut at the ends.
        constexpr double least_reach = 1.2;
        constexpr double room_past_the_longest = 1.3;
        const double reach = room_past_the_longest * std::log10(std::max({most, 1 / least, least_reach}));
        return {.low = -reach, .high = reach};
    }
    constexpr double margin = 0.08; // In powers of ten.
    return chart.axis == BarAxis::logarithmic ? Range{.low = log_time(least) - margin, .high = log_time(most) + margin}
                                              : Range{.low = 0, .high = most > 0 ? most : 1};
}

class BarPainter {
public:
    BarPainter(QPainter& painter, const QRect& area, const BarChart& chart)
        : painter_(painter), chart_(chart), area_(QRectF(area).adjusted(padding / 2, padding / 2, -padding / 2, 0)),
          range_(range_of(chart)),
          pitch_(std::min(most_bar_pitch, (area_.height() - height_of(chart.axis)) / height_in_bars(chart))) {
        double label_width = 0;
        double text_width = 0;
        for (const Bar& bar : chart.bars) {
            const QFontMetricsF metrics(picture_font(usual_font_pixels, bar.is_chosen));
            label_width = std::max(label_width, metrics.horizontalAdvance(qt(bar.label)));
            text_width = std::max(text_width, metrics.horizontalAdvance(text_beside(chart, bar)));
        }
        constexpr double largest_share_for_words = 0.76;
        const double for_words = area_.width() * largest_share_for_words;
        text_width = std::min(text_width + 2, std::max(for_words / 2, for_words - label_width));
        label_width = std::min(label_width + 2, for_words - text_width);
        bars_ = area_.adjusted(label_width + padding, 0, -text_width - padding, 0);
        bars_.setHeight(pitch_ * height_in_bars(chart));
    }

    void paint() {
        painter_.setRenderHint(QPainter::Antialiasing);
        paint_axis();
        double top = bars_.top() + (pitch_ * gap_between_groups / 2);
        for (const BarGroup group : groups_in(chart_.bars)) {
            painter_.setFont(picture_font(usual_font_pixels, group.front().is_chosen));
            paint_label(qt(group.front().label), QRectF(area_.left(), top, bars_.left() - area_.left() - padding,
                                                        pitch_ * static_cast<double>(group.size())));
            for (const Bar& bar : group) {
                paint_bar(bar, top + (pitch_ / 2));
                const QRectF box(bars_.right() + padding, top, area_.right() - bars_.right() - padding, pitch_);
                painter_.setPen(faded(palette_, bar.value ? 1 : 0.6));
                painter_.drawText(box, Qt::AlignVCenter | Qt::TextDontClip,
                                  QFontMetricsF(painter_.font())
                                      .elidedText(text_beside(chart_, bar), Qt::ElideRight, box.width() + 1));
                top += pitch_;
            }
            top += pitch_ * gap_between_groups;
        }
    }

private:
    [[nodiscard]] double x_at(double place) const {
        return bars_.left() + (bars_.width() * std::clamp((place - range_.low) / range_.span(), 0.0, 1.0));
    }

    [[nodiscard]] double x_of(double value) const {
        return x_at(chart_.axis >= BarAxis::logarithmic ? log_time(value) : value);
    }

    void paint_axis() {
        const int most = std::max(1, static_cast<int>(bars_.width() / room_for_a_tick));
        std::vector<Tick> ticks;
        if (chart_.axis == BarAxis::ratio) {
            ticks = {{.value = 0, .label = qt("← better    worse →")}};
        } else if (chart_.axis != BarAxis::bare) {
            ticks = ticks_for(chart_.axis == BarAxis::linear ? Scale::linear_time : Scale::time, range_, most);
        }
        for (const Tick& tick : ticks) {
            const double x = x_at(tick.value);
            painter_.setPen(faded(palette_, 0.16));
            painter_.drawLine(QLineF(x, bars_.top(), x, bars_.bottom()));
            painter_.setPen(faded(palette_, 0.7));
            painter_.drawText(QRectF(x, bars_.bottom(), 0, axis_height - (padding / 2)),
                              Qt::AlignCenter | Qt::TextDontClip, tick.label);
        }
    }

    /// On two lines, where the group has the height for that.
    void paint_label(const QString& label, const QRectF& box) {
        const QFontMetricsF metrics(painter_.font());
        const QRectF wrapped = metrics.boundingRect(box, Qt::TextWordWrap, label);
        const bool fits = wrapped.height() <= std::max(box.height(), least_bar_pitch) && wrapped.width() <= box.width();
        painter_.setPen(palette_.text().color());
        painter_.drawText(box, Qt::AlignVCenter | Qt::TextDontClip | (fits ? Qt::TextWordWrap : 0),
                          fits ? label : metrics.elidedText(label, Qt::ElideMiddle, box.width()));
    }

    void paint_bar(const Bar& bar, double middle) {
        constexpr double thickness = 0.75; // Of the pitch.
        constexpr double radius = 5.5;
        if (!bar.value) {
            return;
        }
        const double reach = pitch_ * thickness / 2;
        const double x = x_of(*bar.value);
        const QColor plain = bar.is_chosen ? nth_colour(colours::blue) : faded(palette_, 0.4);
        const QColor colour = bar.colour ? nth_colour(*bar.colour) : plain;
        const auto take_colour = [&] { // One that is in doubt is hollow.
            painter_.setPen(QPen(colour, 1.5));
            painter_.setBrush(bar.is_doubtful ? palette_.base().color() : colour);
        };
        if (chart_.axis != BarAxis::logarithmic) {
            take_colour();
            painter_.drawRect(QRectF(QPointF(x_at(0), middle - reach), QPointF(x, middle + reach)));
        }
        if (bar.whisker) {
            const double end = x_of(bar.whisker->high);
            painter_.setPen(QPen(faded(palette_, 0.7), 1.2));
            painter_.drawLine(QLineF(x_of(bar.whisker->low), middle, end, middle));
            for (const double cap : {x_of(bar.whisker->low), end}) {
                if (cap > bars_.left() && cap < bars_.right()) {
                    painter_.drawLine(QLineF(cap, middle - (reach / 2), cap, middle + (reach / 2)));
                }
            }
            painter_.setPen(QPen(faded(palette_, 0.7), 1.2, Qt::DotLine));
            painter_.drawLine(QLineF(end, middle, bar.far_whisker ? x_of(*bar.far_whisker) : end, middle));
        }
        if (chart_.axis == BarAxis::logarithmic) {
            take_colour();
            painter_.drawEllipse(QPointF(x, middle), radius, radius);
        }
    }

    QPainter& painter_;
    const BarChart& chart_;
    QPalette palette_ = QApplication::palette();
    QRectF area_;
    Range range_;
    double pitch_;
    QRectF bars_;
};

} // namespace

Bar bar_of(std::string label, const Measurement& row, Figure figure, std::size_t colour) {
    Bar bar = time_bar(std::move(label), row, figure);
    bar.colour = colour;
    if (const auto p99 = row.figures[Figure::p99]; p99 && bar.value) {
        bar.whisker = Interval{.low = *bar.value, .high = *p99};
        bar.text += ", 99% in " + format_time(*p99);
    }
    return bar;
}

Drawing bars_drawing(const BarChart& chart) {
    if (chart.bars.empty()) {
        return {};
    }
    QStringList lines;
    for (const Bar& bar : chart.bars) {
        lines << qt(bar.label) + QStringLiteral(": ") + text_beside(chart, bar);
    }
    constexpr double usual_pitch = 26;
    const auto height_at = [&chart](double pitch) {
        return static_cast<int>(std::ceil((pitch * height_in_bars(chart)) + height_of(chart.axis) + (padding / 2)));
    };
    return {.paint = [chart](QPainter& painter, const QRect& area) { BarPainter(painter, area, chart).paint(); },
            .height = height_at(usual_pitch),
            .slack = height_at(usual_pitch) - height_at(least_bar_pitch),
            .description = lines.join(u'\n')};
}

} // namespace threadlat::gui
