#include "app/gui/plots/topology_drawing.h"

#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/analysis/maps/core_groups.h"
#include "core/report/report.h"
#include "core/text/words.h"
#include "core/wording/display.h"

#include <fmt/format.h>

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <map>

namespace threadlat::gui {
namespace {

constexpr double box_padding = 6;
constexpr double box_title_height = 32;
constexpr double largest_tile = 80;

/// A group of cores.
struct Box {
    QString title;
    QString details; ///< Its cache, its memory node and its socket.
    std::size_t speed = 0;
    CpuGroups cores;
};

std::vector<Box> boxes_of(const Topology& topology) {
    const Layout layout(topology);
    const CpuList order = layout.in_order(topology.cpus);
    std::vector<CoreGroup> groups = groups_of(topology);
    std::ranges::sort(groups, {},
                      [&order](const CoreGroup& group) { return std::ranges::find_first_of(order, group.cpus); });
    std::vector<Box> boxes;
    for (const CoreGroup& group : groups) {
        const auto numbers_in = [&](Level level, std::string_view noun) {
            CpuList numbers;
            for (const CpuId cpu : group.cpus) {
                const int number = layout.group_of(cpu, level);
                if (number >= 0 && std::ranges::count(numbers, static_cast<CpuId>(number)) == 0) {
                    numbers.push_back(static_cast<CpuId>(number));
                }
            }
            return numbers.empty() ? "" : fmt::format("{} {}", noun, format_cpus(numbers));
        };
        const bool has_sockets = topology.groups(Level::package).size() > 1;
        boxes.push_back({.title = qt(with_dots({group.name, group.name.ends_with(group.kind) ? "" : group.kind,
                                                has_sockets ? numbers_in(Level::package, "socket") : ""})),
                         .details = qt(with_dots({group.l3_bytes ? "L3 " + format_megabytes(*group.l3_bytes) : "",
                                                  numbers_in(Level::numa, "node")})),
                         .speed = group.speed,
                         .cores = layout.cores_of(group.cpus)});
    }
    return boxes;
}

/// Of `count` things in a room, the columns that make each largest. `size_in` gives that from one thing's room.
template <typename SizeIn>
std::pair<int, double> best_columns(int count, QSizeF room, bool prefers_wide, SizeIn size_in) {
    std::pair<int, double> best{1, std::numeric_limits<double>::lowest()};
    for (int columns = 1; columns <= count; ++columns) {
        const int rows = (count + columns - 1) / columns;
        if (const double size = size_in(QSizeF(room.width() / columns, room.height() / rows));
            size > best.second || (size == best.second && count % columns == 0 && prefers_wide)) {
            best = {columns, size};
        }
    }
    return best;
}

class TopologyExplorer final : public Explorer {
public:
    TopologyExplorer(Topology topology, CpuList chosen)
        : topology_(std::move(topology)), chosen_(std::move(chosen)), boxes_(boxes_of(topology_)) {}

    void paint(QPainter& painter, const QRect& whole) {
        constexpr double least_box_width = 120; // For its words.
        const auto most_cores = static_cast<int>(
            std::ranges::max(boxes_, {}, [](const Box& box) { return box.cores.size(); }).cores.size());
        const QMarginsF margins(2 * box_padding, box_title_height + box_padding, box_padding, 2 * box_padding);
        const auto tiles_in = [&](QSizeF box) {
            return best_columns(most_cores, box.shrunkBy(margins), true,
                                [](QSizeF tile) { return std::min({tile.width(), tile.height(), largest_tile}); });
        };
        const auto count = static_cast<int>(boxes_.size());
        const int columns = best_columns(count, whole.size(), false, [&](QSizeF box) {
                                return tiles_in(box).second * (box.width() < least_box_width ? 0.5 : 1);
                            }).first;
        const int rows = (count + columns - 1) / columns;
        QSizeF size(whole.width() / static_cast<double>(columns), whole.height() / static_cast<double>(rows));
        const auto [abreast, tile] = tiles_in(size);
        const int rows_of_tiles = (most_cores + abreast - 1) / abreast;
        size.setHeight((tile * rows_of_tiles) + margins.top() + margins.bottom());
        tiles_.clear();
        painter.setRenderHint(QPainter::Antialiasing);
        for (int place = 0; const Box& box : boxes_) {
            const int row = place / columns;
            const QRectF frame(whole.topLeft() + QPointF((place++ % columns) * size.width(), row * size.height()),
                               size);
            paint_box(painter, box,
                      frame.adjusted(box_padding / 2, box_padding / 2, -box_padding / 2, -box_padding / 2));
            paint_cores(painter, box, frame.marginsRemoved(margins).topLeft() - QPointF(box_padding / 2, 0), abreast,
                        std::max(tile, 4.0));
        }
        area = whole;
        step = tiles_.begin()->second.size();
    }

    [[nodiscard]] Readout read_out(QPointF point) const override {
        const auto found =
            std::ranges::find_if(tiles_, [point](const auto& tile) { return tile.second.contains(point); });
        if (found == tiles_.end()) {
            return {};
        }
        const CpuId cpu = found->first;
        Readout readout{
            .lines = {{.text = qt("CPU %1").arg(cpu)}}, .outline = found->second, .target = {static_cast<int>(cpu)}};
        for (const Level level : {Level::core, Level::l2, Level::l3, Level::numa, Level::package}) {
            for (const CpuList& group : topology_.groups(level)) {
                if (std::ranges::binary_search(group, cpu)) {
                    readout.lines.push_back(
                        {.text = qt(fmt::format("its {}: CPUs {}", group_noun(topology_, level), format_cpus(group)))});
                }
            }
        }
        return readout;
    }

private:
    static void paint_box(QPainter& painter, const Box& box, const QRectF& frame) {
        const QPalette palette = QApplication::palette();
        painter.setPen(Qt::NoPen);
        painter.setBrush(faded(palette, 0.06));
        painter.drawRoundedRect(frame, box_padding, box_padding);
        QRectF line(frame.left() + box_padding, frame.top() + 3, frame.width() - box_padding,
                    (box_title_height - 2) / 2);
        for (const bool is_title : {true, false}) {
            painter.setFont(picture_font(usual_font_pixels - 2, is_title));
            painter.setPen(faded(palette, is_title ? 1 : 0.7));
            painter.drawText(line, Qt::AlignVCenter,
                             QFontMetricsF(painter.font())
                                 .elidedText(is_title ? box.title : box.details, Qt::ElideRight, line.width()));
            line.translate(0, line.height());
        }
    }

    void paint_cores(QPainter& painter, const Box& box, QPointF corner, int abreast, double side) {
        constexpr int least_pixels = 8;
        const bool is_fastest = box.speed == std::ranges::max_element(boxes_, {}, &Box::speed)->speed;
        for (int place = 0; const CpuList& core : box.cores) {
            const int row = place / abreast;
            QRectF part(corner + QPointF(place++ % abreast, row) * side,
                        QSizeF(0.9 * side, 0.9 * side / static_cast<double>(core.size())));
            const auto pixels =
                static_cast<int>(std::min({part.height() - 2, side / 2.3, double{usual_font_pixels + 1}}));
            for (const CpuId cpu : core) {
                const bool is_chosen = std::ranges::count(chosen_, cpu) != 0;
                const QColor colour = nth_colour(is_fastest ? colours::blue : colours::green);
                painter.fillRect(part.adjusted(0, 0, 0, -0.7),
                                 is_chosen ? colour : faded(QApplication::palette(), 0.3));
                if (pixels >= least_pixels) {
                    painter.setFont(picture_font(pixels));
                    painter.setPen(Qt::white);
                    painter.drawText(part, Qt::AlignCenter, QString::number(cpu));
                }
                tiles_[cpu] = part;
                part.translate(0, part.height());
            }
        }
    }

    Topology topology_;
    CpuList chosen_;
    std::vector<Box> boxes_;
    std::map<CpuId, QRectF> tiles_; ///< As last painted.
};

} // namespace

Drawing topology_drawing(const Topology& topology, const CpuList& chosen) {
    if (topology.cpus.empty()) {
        return {};
    }
    const auto explorer = std::make_shared<TopologyExplorer>(topology, chosen);
    return {.paint = [explorer](QPainter& painter, const QRect& area) { explorer->paint(painter, area); },
            .description = qt(describe(topology)),
            .explorer = explorer};
}

} // namespace threadlat::gui
