#include "app/gui/plots/timeline.h"

#include "app/gui/plots/axis_ticks.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <algorithm>
#include <bit>
#include <fmt/format.h>
#include <set>

namespace threadlat::gui {
namespace {

constexpr int legend_height = 30;
constexpr int time_axis_height = 26;
constexpr int left_margin = 64;
constexpr int right_margin = 62;

QColor colour_of(StallCause cause) {
    constexpr std::array<QRgb, stall_cause_names.size()> colours{0xd93f4c, 0xe8a10a, 0x2f7ed8, 0x8a949e};
    return {colours.at(static_cast<std::size_t>(cause))};
}

QString words_for(StallCause cause) {
    constexpr std::array<const char*, stall_cause_names.size()> words{"another program", "the host", "an interrupt",
                                                                      "unknown"};
    return qt(words.at(static_cast<std::size_t>(cause)));
}

/// What the axes have to hold.
struct Extents {
    std::vector<const Run*> runs;
    std::map<CpuId, int> lanes{};
    std::vector<double> run_starts_ns{};
    double end_ns = 0;
    Range lengths{.low = std::numeric_limits<double>::max(), .high = 0}; ///< As logarithms.
    StallTotals totals{};                                                ///< Of all runs and CPUs.
    std::vector<std::pair<CpuId, Range>> watches{};                      ///< When each CPU was watched.
};

/// Those whose stalls count.
std::vector<const Run*> watching_runs(const Measurements& measurements) {
    std::set<const Run*> used;
    for (const Measurement& row : measurements.rows) {
        for (const RunRow& one : row.key.metric == metrics::length ? row.runs.used : std::vector<RunRow>{}) {
            used.insert(one.run);
        }
    }
    std::vector<const Run*> runs = measurements.pooled_runs();
    std::erase_if(runs, [&used](const Run* run) { return !used.contains(run); });
    return runs;
}

Extents extents_of(const Measurements& measurements) {
    Extents extents{.runs = watching_runs(measurements)};
    for (const Run* run : extents.runs) {
        extents.run_starts_ns.push_back(extents.end_ns);
        for (const auto& [key, totals] : run->stalls.totals) {
            extents.lanes[key.cpu_a.value_or(0)] = 0;
            extents.end_ns =
                std::max(extents.end_ns, extents.run_starts_ns.back() + static_cast<double>(totals.until.count()));
            extents.lengths.low =
                std::min(extents.lengths.low, log_time(static_cast<double>(totals.threshold.count())));
            extents.totals.add(totals);
            const double start_ns = extents.run_starts_ns.back();
            extents.watches.emplace_back(key.cpu_a.value_or(0),
                                         Range{.low = start_ns + static_cast<double>(totals.from.count()),
                                               .high = start_ns + static_cast<double>(totals.until.count())});
        }
        if (const std::vector<Stall>& stalls = run->stalls.longest.in_any_order(); !stalls.empty()) {
            const Nanoseconds longest = std::ranges::max(stalls, {}, &Stall::length).length;
            extents.lengths.high = std::max(extents.lengths.high, log_time(static_cast<double>(longest.count())));
        }
    }
    for (int lane = 0; auto& entry : extents.lanes) {
        entry.second = lane++;
    }
    constexpr double shortest_mark = 0.15; // In powers of ten.
    extents.lengths = {.low = extents.lengths.low - shortest_mark,
                       .high = std::max(extents.lengths.high, extents.lengths.low + 1) + shortest_mark};
    return extents;
}

QRectF lanes_in(const QRect& area) {
    return area.adjusted(left_margin, legend_height, -right_margin, -time_axis_height);
}

/// Visits each stall that overlaps the times, with its start on the axis.
template <typename Visit> void each_stall(const Extents& extents, Range times, Visit visit) {
    for (std::size_t run = 0; run < extents.runs.size(); ++run) {
        for (const Stall& stall : extents.runs[run]->stalls.longest.in_any_order()) {
            const double start_ns = extents.run_starts_ns[run] + static_cast<double>(stall.at.count());
            if (start_ns <= times.high && start_ns + static_cast<double>(stall.length.count()) >= times.low) {
                visit(stall, start_ns);
            }
        }
    }
}

class TimelinePainter {
public:
    TimelinePainter(QPainter& painter, const QRect& area, const Extents& extents, Range times)
        : painter_(painter), extents_(extents), times_(times), area_(area), lanes_(lanes_in(area)),
          lane_height_(lanes_.height() / static_cast<double>(extents.lanes.size())) {}

    void paint() {
        paint_legend();
        paint_lanes();
        paint_times();
        for (const Mark& mark : marks_of()) {
            const double bottom = lanes_.top() + ((mark.lane + 1) * lane_height_);
            const double height = std::max(1.0, height_of(log_time(static_cast<double>(mark.length.count()))));
            const double width = std::max(1.2, x_of(mark.end_ns) - lanes_.left() - mark.column);
            painter_.fillRect(QRectF(lanes_.left() + mark.column, bottom - height, width, height),
                              colour_of(mark.cause));
        }
    }

private:
    struct Mark {
        Nanoseconds length{};
        double end_ns = 0;
        int lane = 0;
        int column = 0;
        StallCause cause = StallCause::unknown;
    };

    /// Of the stalls in one pixel's column of a lane, only the longest shows.
    [[nodiscard]] std::vector<Mark> marks_of() const {
        const int columns = std::max(1, static_cast<int>(lanes_.width()));
        std::vector<Mark> marks(extents_.lanes.size() * static_cast<std::size_t>(columns));
        each_stall(extents_, times_, [&](const Stall& stall, double start_ns) {
            const auto lane = extents_.lanes.find(stall.cpu);
            if (lane == extents_.lanes.end()) {
                return;
            }
            const int column = std::min(static_cast<int>(x_of(start_ns) - lanes_.left()), columns - 1);
            const int place = (lane->second * columns) + std::max(column, 0);
            if (Mark& mark = marks[static_cast<std::size_t>(place)]; stall.length > mark.length) {
                mark = {.length = stall.length,
                        .end_ns = start_ns + static_cast<double>(stall.length.count()),
                        .lane = lane->second,
                        .column = column,
                        .cause = stall.cause};
            }
        });
        std::erase_if(marks, [](const Mark& mark) { return mark.length == Nanoseconds{}; });
        return marks;
    }

    [[nodiscard]] double x_of(double ns) const {
        return lanes_.left() + (lanes_.width() * std::clamp((ns - times_.low) / times_.span(), 0.0, 1.0));
    }

    [[nodiscard]] double height_of(double log_ns) const {
        return lane_height_ * std::min(1.0, (log_ns - extents_.lengths.low) / extents_.lengths.span());
    }

    void paint_legend() {
        constexpr double swatch = 10;
        constexpr double spacing = 18;
        constexpr qsizetype longest_name = 24;
        double x = lanes_.left();
        painter_.setPen(faded(palette_, 0.85));
        for (std::size_t cause = 0; cause < stall_cause_names.size(); ++cause) {
            const StallTotals::OfCause& total = extents_.totals.by_cause[cause];
            QString text =
                QStringLiteral("%1: %2").arg(words_for(static_cast<StallCause>(cause))).arg(total.count, 0, 'f', 0);
            const auto largest =
                std::ranges::max_element(total.lost_to, {}, [](const auto& entry) { return entry.second; });
            if (largest != total.lost_to.end() && 2 * largest->second > total.lost_ns) {
                text += qt(", mostly “%1”").arg(qt(largest->first).left(longest_name));
            }
            painter_.fillRect(QRectF(x, area_.top() + ((legend_height - swatch) / 2), swatch, swatch),
                              colour_of(static_cast<StallCause>(cause)));
            x += swatch + 5;
            painter_.drawText(QRectF(x, area_.top(), 0, legend_height), Qt::AlignVCenter | Qt::TextDontClip, text);
            x += painter_.fontMetrics().horizontalAdvance(text) + spacing;
        }
    }

    void paint_lanes() {
        const double line = painter_.fontMetrics().height();
        const auto stride = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(line / lane_height_))));
        for (const auto& [cpu, span] : extents_.watches) {
            const int lane = extents_.lanes.at(cpu);
            painter_.fillRect(QRectF(x_of(span.low), lanes_.top() + (lane * lane_height_),
                                     x_of(span.high) - x_of(span.low), lane_height_),
                              faded(palette_, lane % 2 == 0 ? 0.05 : 0.09));
        }
        for (const auto& [cpu, lane] : extents_.lanes) {
            const QRectF box(lanes_.left(), lanes_.top() + (lane * lane_height_), lanes_.width(), lane_height_);
            if (lane % stride == 0) {
                painter_.setPen(palette_.text().color());
                painter_.drawText(box.translated(-box.width() - 6, 0),
                                  Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, qt("CPU %1").arg(cpu));
            }
            paint_lengths(box, line);
        }
    }

    /// Where a lane is too low for a scale, its top edge is named once.
    void paint_lengths(const QRectF& lane, double line) {
        const auto write = [&](double y, const QString& text) {
            painter_.setPen(faded(palette_, 0.7));
            painter_.drawText(QRectF(lane.right() + 5, y, 0, 0), Qt::AlignVCenter | Qt::TextDontClip, text);
        };
        const int most = static_cast<int>(lane_height_ / (2 * line));
        if (most == 0) {
            if (lane.top() == lanes_.top()) {
                write(lane.top(), value_text(Scale::time, extents_.lengths.high));
            }
            return;
        }
        for (const Tick& tick : ticks_for(Scale::time, extents_.lengths, most)) {
            const double y = lane.bottom() - height_of(tick.value);
            if (y - lane.top() >= line / 2) {
                painter_.setPen(faded(palette_, 0.16));
                painter_.drawLine(QLineF(lane.left(), y, lane.right(), y));
                write(std::min(y, lane.bottom() - (line / 2)), tick.label);
            }
        }
    }

    void paint_times() {
        constexpr double room_for_a_time = 90;
        painter_.setPen(faded(palette_, 0.7));
        for (const Tick& tick :
             ticks_for(Scale::linear_time, times_, std::max(1, static_cast<int>(lanes_.width() / room_for_a_time)))) {
            const double x = x_of(tick.value);
            painter_.drawLine(QLineF(x, lanes_.bottom(), x, lanes_.bottom() + 4));
            painter_.drawText(QRectF(x, lanes_.bottom() + 4, 0, time_axis_height - 6),
                              Qt::AlignCenter | Qt::TextDontClip, tick.label);
        }
    }

    QPainter& painter_;
    const Extents& extents_;
    Range times_;
    QPalette palette_ = QApplication::palette();
    QRectF area_;
    QRectF lanes_;
    double lane_height_;
};

class Timeline final : public Explorer {
public:
    explicit Timeline(std::shared_ptr<const Document> document)
        : document_(std::move(document)), extents_(extents_of(document_->overview())) {
        constexpr double largest_zoom = 2000; // Further in, the axis's labels would not differ.
        least_size = 1 / largest_zoom;
        subject = qt("stalls");
    }

    [[nodiscard]] const Extents& extents() const { return extents_; }

    void paint(QPainter& painter, const QRect& whole) {
        area = lanes_in(whole);
        TimelinePainter(painter, whole, extents_, {.low = time_at(area.left()), .high = time_at(area.right())}).paint();
    }

    /// The longest stall within a few pixels.
    [[nodiscard]] Readout read_out(QPointF point) const override {
        constexpr double reach = 3;
        const double lane =
            std::floor((point.y() - area.top()) / area.height() * static_cast<double>(extents_.lanes.size()));
        Stall longest;
        double at_ns = 0;
        each_stall(extents_, {.low = time_at(point.x() - reach), .high = time_at(point.x() + reach)},
                   [&](const Stall& stall, double start_ns) {
                       if (stall.length > longest.length && extents_.lanes.contains(stall.cpu) &&
                           extents_.lanes.at(stall.cpu) == lane) {
                           longest = stall;
                           at_ns = start_ns;
                       }
                   });
        if (longest.length == Nanoseconds{}) {
            return {};
        }
        const QString culprit =
            longest.culprit.empty() ? QString() : QStringLiteral(", “%1”").arg(qt(longest.culprit.text()));
        return {
            .lines = {{.text = qt(fmt::format("CPU {} at {:.4f} s: a stall of {}", longest.cpu, at_ns / ns_in_a_second,
                                              format_time(static_cast<double>(longest.length.count()))))},
                      {.text = words_for(longest.cause) + culprit, .swatch = colour_of(longest.cause)}}};
    }

private:
    [[nodiscard]] double time_at(double x) const { return share_at({x, 0}).x() * extents_.end_ns; }

    std::shared_ptr<const Document> document_; ///< The extents point into it.
    Extents extents_;
};

} // namespace

Drawing timeline_drawing(const std::shared_ptr<const Document>& document) {
    constexpr int usual_height = 150;
    constexpr int least_lane_height = 6;
    constexpr int most_height = 1600;
    const auto timeline = std::make_shared<Timeline>(document);
    const Extents& extents = timeline->extents();
    if (extents.lanes.empty() || extents.end_ns <= 0) {
        return {};
    }
    const int for_lanes =
        std::clamp(least_lane_height * static_cast<int>(extents.lanes.size()), usual_height, most_height);
    return {.paint = [timeline](QPainter& painter, const QRect& area) { timeline->paint(painter, area); },
            .height = legend_height + for_lanes + time_axis_height,
            .slack = for_lanes / 4,
            .description = qt("Each CPU's stalls over time. The table has their counts and lengths."),
            .explorer = timeline};
}

} // namespace threadlat::gui
