#include "app/gui/views/views.h"

#include "app/gui/plots/bars.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/analysis/maps/tier_matching.h"

namespace threadlat::gui {
namespace {

/// SMT siblings have one colour in every machine, the nearest distinct cores the next, and so on outwards.
BarGroup tiers_of(const TieredMap& map, const QString& name) {
    constexpr std::array<std::size_t, 5> colours{11, 0, 1, 4, 3}; // Grey, blue, orange, red and purple.
    BarGroup group{.label = name};
    const std::size_t first_colour = map.tiers.front().joins_siblings() ? 0 : 1;
    for (std::size_t tier = 0; tier < map.tiers.size(); ++tier) {
        const double ns = map.tiers[tier].median_ns;
        group.bars.push_back({.ns = ns,
                              .colour = nth_colour(colours[std::min(first_colour + tier, colours.size() - 1)]),
                              .text = qt(format_time(ns) + " " + tier_title(map, tier))});
    }
    return group;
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
    std::vector<BarGroup> groups;
    for (const auto& document : shown) {
        if (const auto own = map_test_in(*document, test); own && !document->map(*own).tiers.empty()) {
            groups.push_back(tiers_of(document->map(*own), name_among(shown, *document)));
        }
    }
    Picture picture = titled(
        shown, qt("Core-to-core latency, tier by tier"),
        qt("Half a round trip between two CPUs, and shorter is faster. Each bar is the median over a tier's pairs."),
        [&](const RowKey& key) { return is_in_map(shown, {.test = test}, key); });
    picture.tests = {test};
    picture.drawing = bars_drawing(std::move(groups), BarAxis::linear);
    picture.drawing.height += picture.drawing.height / 2;
    return picture;
}

PictureView tiers_view() { return {.id = views::tiers, .pictures = tiers_pictures}; }

} // namespace threadlat::gui
