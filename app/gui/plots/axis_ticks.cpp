#include "app/gui/plots/axis_ticks.h"

#include "app/gui/plots/theme.h"
#include "core/text/quantities.h"

#include <QCoreApplication>
#include <utility>

namespace threadlat::gui {
namespace {

std::vector<Tick> time_ticks(Range range, int most) {
    const std::vector<std::pair<int, std::vector<double>>> patterns{
        {1, {1, 1.1, 1.2, 1.3, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9}},
        {1, {1, 1.5, 2, 3, 4, 5, 7}},
        {1, {1, 2, 5}},
        {1, {1, 3}},
        {1, {1}},
        {2, {1}},
        {3, {1}},
        {6, {1}}};
    std::vector<Tick> ticks;
    for (const auto& [decades, steps] : patterns) {
        const std::vector<Tick> finer = std::exchange(ticks, {});
        for (int decade = static_cast<int>(std::floor(range.low / decades)) * decades; decade <= range.high;
             decade += decades) {
            for (const double step : steps) {
                if (const double value = decade + std::log10(step); value >= range.low && value <= range.high) {
                    ticks.push_back({.value = value, .label = qt(format_round_time(std::pow(10, value)))});
                }
            }
        }
        if (ticks.size() < 2 && finer.size() >= 2) { // One tick gives no scale.
            return {finer.front(), finer.back()};
        }
        if (std::ssize(ticks) <= most) {
            break;
        }
    }
    return ticks;
}

std::vector<Tick> linear_time_ticks(Range range, int most) {
    const double step = round_step(range.span(), most);
    std::vector<Tick> ticks;
    for (auto index = static_cast<int>(std::ceil(std::max(range.low, 0.0) / step)); index * step <= range.high;
         ++index) {
        ticks.push_back({.value = index * step, .label = qt(format_round_time(index * step))});
    }
    return ticks;
}

/// Rounded down, so that a share with a tail beyond it never reads as 100%.
QString percent(Scale scale, double value, int extra_digits) {
    const bool is_tail = scale == Scale::tail;
    const int digits = extra_digits + (is_tail ? std::max(0, static_cast<int>(std::ceil(value)) - 2) : 0);
    const double steps = std::pow(10, digits);
    const double share = is_tail ? 1 - std::pow(10, -value) : value;
    return QString::number(std::floor((100 * share * steps) + 1e-6) / steps, 'f', digits) + u'%';
}

} // namespace

QString value_text(Scale scale, double value) {
    switch (scale) {
    case Scale::time:
        return qt(format_time(std::pow(10, value)));
    case Scale::linear_time:
        return qt(format_time(std::max(value, 0.0)));
    case Scale::share:
    case Scale::tail:
        return percent(scale, value, 1);
    case Scale::sweep:
        break;
    }
    return {};
}

std::vector<Tick> ticks_for(Scale scale, Range range, int most) {
    if (scale == Scale::time || scale == Scale::linear_time) {
        return scale == Scale::time ? time_ticks(range, most) : linear_time_ticks(range, most);
    }
    double step = scale == Scale::share ? 0.25 : 1;
    while (range.span() / step > std::max(most, 2)) {
        step *= 2;
    }
    std::vector<Tick> ticks;
    for (auto index = static_cast<int>(std::ceil(std::max(range.low, 0.0) / step)); index * step <= range.high;
         ++index) {
        const double value = index * step;
        ticks.push_back({.value = value, .label = percent(scale, value, 0)});
    }
    return ticks;
}

double round_step(double span, int most) {
    const double least = span / most;
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) {
            return factor * power;
        }
    }
    return 10 * power;
}

std::vector<Tick> thinned(const std::vector<Tick>& ticks, Range range, double least_distance) {
    std::vector<Tick> kept;
    for (const Tick& tick : ticks) {
        const bool has_room = kept.empty() || tick.value - kept.back().value >= least_distance;
        if (has_room && tick.value >= range.low && tick.value <= range.high) {
            kept.push_back(tick);
        }
    }
    return kept;
}

Range fitting_range(const Plot& plot, Qt::Orientation axis) {
    const Scale scale = axis == Qt::Horizontal ? plot.x : plot.y;
    if (scale == Scale::share) {
        return {.low = -0.01, .high = 1.01};
    }
    if (plot.time_range && scale == Scale::time) {
        return {.low = log_time(plot.time_range->low), .high = log_time(plot.time_range->high)};
    }
    Range range{.low = 1e18, .high = -1e18};
    for (const Curve& curve : plot.curves) {
        for (const QPointF& point : curve.points) {
            const double value = axis == Qt::Horizontal ? point.x() : point.y();
            range = {.low = std::min(range.low, value), .high = std::max(range.high, value)};
            if (plot.y == Scale::share && point.y() >= 0.99) {
                break;
            }
        }
    }
    if (range.low > range.high) {
        range = {.low = 1, .high = 4};
    }
    if (scale == Scale::linear_time) {
        return {.low = 0, .high = std::max(1.0, 1.05 * range.high)};
    }
    if (scale == Scale::time) {
        return {.low = std::floor((range.low - 0.03) * 4) / 4, .high = std::ceil((range.high + 0.03) * 4) / 4};
    }
    return scale == Scale::tail ? Range{.low = 0, .high = std::ceil(range.high) + 0.02}
                                : Range{.low = range.low - (0.07 * range.span()) - 0.02,
                                        .high = range.high + (0.07 * range.span()) + 0.02};
}

} // namespace threadlat::gui
