#include "app/gui/views/views.h"

#include "app/gui/plots/heatmap_drawing.h"
#include "app/gui/plots/heatmap_painter.h"
#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/wording/plain_names.h"

#include <QApplication>
#include <algorithm>

namespace threadlat::gui {
namespace {

std::vector<Picture> map_pictures(const Shown& shown, const Wanted& wanted) {
    std::vector<Picture> pictures;
    for (const std::string& test : wanted_maps(shown, wanted)) {
        const bool is_folded = wanted.view == views::groups;
        pictures.push_back(heatmap_picture(
            shown,
            {.test = test, .is_folded = is_folded, .separate_scales = wanted.separate_scales, .range = wanted.range}));
        if (!is_folded && has_difference_map(shown, test)) {
            pictures.push_back(heatmap_picture(shown, {.test = test, .difference = true}));
        }
    }
    return pictures;
}

/// The room in which so many maps fill a grid that is about square.
QSize room_for(const std::vector<Heatmap>& heatmaps) {
    constexpr int for_a_small_map = 480;
    constexpr int for_a_large_map = 860;
    constexpr QSize tile(450, 470);
    constexpr std::size_t most_cpus_in_a_small_map = 8;
    if (heatmaps.size() == 1) {
        return {usual_picture_width, heatmaps[0].size() > most_cpus_in_a_small_map ? for_a_large_map : for_a_small_map};
    }
    const auto count = static_cast<int>(heatmaps.size());
    const int columns = count <= 3 ? std::max(count, 1) : static_cast<int>(std::ceil(std::sqrt(count)));
    const int rows = (count + columns - 1) / columns;
    return {usual_picture_width + ((columns - 2) * tile.width()), rows * tile.height()};
}

} // namespace

std::vector<std::string> wanted_maps(const Shown& shown, const Wanted& wanted) {
    const auto first = std::ranges::find_if(shown, [](const auto& document) { return !document->map_tests().empty(); });
    std::vector<std::string> tests = first == shown.end() ? std::vector<std::string>{} : (*first)->map_tests();
    std::erase_if(tests, [&wanted](const std::string& test) {
        const auto is_wanted = [&wanted](std::string_view id) {
            return wanted.takes_row({.test = std::string(id), .metric = metrics::latency});
        };
        return !is_wanted(test) && (test != imported_map_test || !is_wanted(usual_map_test));
    });
    return tests;
}

TakesRow rows_of_map(const Shown& shown, const std::string& test) {
    return [shown, test](const RowKey& key) {
        return std::ranges::any_of(shown,
                                   [&](const auto& document) { return map_test_in(*document, test) == key.test; });
    };
}

Picture heatmap_picture(const Shown& shown, const MapChoice& choice) {
    std::vector<Heatmap> heatmaps = heatmaps_of(shown, choice);
    const bool imported = choice.test == imported_map_test;
    Picture picture = titled(shown,
                             imported ? qt("Core-to-core latency")
                                      : qt("Core-to-core latency, by %1").arg(qt(name_of_test(shown, choice.test))),
                             imported ? qt("From an imported matrix, taken to be in ns.")
                                      : explain(shown.front()->catalogue(), map_suite, metrics::latency),
                             rows_of_map(shown, choice.test));
    if (choice.difference) {
        picture.title += qt(": the second over the first");
    }
    if (choice.is_folded) {
        picture.small_print.prepend(
            qt("A cell is the median between two groups, or between the distinct cores of one."));
    }
    const QSize room = room_for(heatmaps);
    picture.tests = {choice.test};
    picture.width = room.width();
    picture.drawing = heatmap_drawing(std::move(heatmaps), room.height());
    return picture;
}

PictureView map_view() { return {.id = views::map, .pictures = map_pictures}; }

PictureView groups_view() {
    return {.id = views::groups, .pictures = [](const Shown& shown, const Wanted& wanted) {
                return wanted.view ? map_pictures(shown, wanted) : std::vector<Picture>{};
            }};
}

} // namespace threadlat::gui
