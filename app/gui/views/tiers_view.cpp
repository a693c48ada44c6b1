#include "app/gui/views/views.h"

#include "app/gui/plots/bars.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/analysis/maps/tier_matching.h"

namespace threadlat::gui {
namespace {

/// SMT siblings have one colour in every machine, the nearest distinct cores the next, and so on outwards.
void add_tiers(BarChart& chart, const TieredMap& map, const QString& name) {
    constexpr std::array by_tier{colours::grey, colours::blue, colours::orange, colours::red, colours::purple};
    for (std::size_t tier = 0; tier < map.tiers.size(); ++tier) {
        const std::size_t place = tier + (map.tiers.front().joins_siblings() ? 0 : 1);
        const double ns = map.tiers[tier].median_ns;
        chart.bars.push_back({.label = name.toStdString(),
                              .value = ns,
                              .text = format_time(ns) + " " + tier_title(map, tier),
                              .colour = by_tier[std::min(place, by_tier.size() - 1)]});
    }
}

std::vector<Picture> tiers_pictures(const Shown& shown, const Wanted& wanted) {
    std::vector<Picture> pictures;
    if (wanted.view || (wanted.extent == Extent::report && shown.size() > 1)) {
        for (const std::string& test : wanted_maps(shown, wanted)) {
            pictures.push_back(tiers_picture(shown, test));
        }
    }
    return pictures;
}

} // namespace

Picture tiers_picture(const Shown& shown, const std::string& test) {
    BarChart chart{.axis = BarAxis::linear};
    for (std::size_t place = 0; place < shown.size(); ++place) {
        if (const auto own = map_test_in(*shown[place], test)) {
            add_tiers(chart, shown[place]->map(*own), shown.name_at(place));
        }
    }
    Picture picture = titled(
        shown, qt("Core-to-core latency, tier by tier"),
        qt("Half a round trip between two CPUs, and shorter is faster. Each bar is the median over a tier's pairs."),
        rows_of_map(shown, test));
    picture.tests = {test};
    picture.drawing = bars_drawing(chart);
    return picture;
}

PictureView tiers_view() { return {.id = views::tiers, .pictures = tiers_pictures}; }

} // namespace threadlat::gui
