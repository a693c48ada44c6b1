#include "app/gui/views/views.h"

#include "app/gui/plots/bars.h"
#include "app/gui/session/wording.h"
#include "core/model/cost_level.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat::gui {

Picture ladder_picture(const std::shared_ptr<const Document>& document) {
    Picture picture =
        titled({document}, qt("The cost ladder"),
               qt("The medians of the contention tests, by what their evidence shows them to pay for. A "
                  "point is the middle test of its level, and its whisker spans the others."),
               [](const RowKey& key) { return key.suite() == "contention" && key.metric == metrics::op; });
    BarChart chart{.axis = BarAxis::logarithmic};
    for (const Rung& rung : document->overview().ladder) {
        chart.bars.push_back(
            {.label = fmt::format("{}  {}", rung.level, cost_level_names.at(static_cast<std::size_t>(rung.level))),
             .value = rung.typical_ns,
             .text = format_time(rung.least_ns) + (rung.rows > 1 ? " – " + format_time(rung.most_ns) : ""),
             .whisker = Interval{.low = rung.least_ns, .high = rung.most_ns},
             .colour = colours::green});
    }
    picture.drawing = bars_drawing(chart);
    return picture;
}

PictureView ladder_view() {
    return {.id = views::ladder, .pictures = [](const Shown& shown, const Wanted& wanted) {
                std::vector<Picture> pictures;
                if (wanted.view || wanted.extent == Extent::report) {
                    std::ranges::transform(shown, std::back_inserter(pictures), ladder_picture);
                }
                return pictures;
            }};
}

} // namespace threadlat::gui
