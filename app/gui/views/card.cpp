#include "app/gui/views/card.h"

#include "app/gui/session/wording.h"
#include "app/gui/views/blocks.h"
#include "app/gui/views/views.h"

namespace threadlat::gui {
namespace {

Picture side_by_side_card(const Shown& shown, const Card& card) {
    constexpr std::size_t most_charts_above_maps = 2;
    constexpr std::size_t most_maps = 4;
    constexpr int heatmap_height = 290;
    const bool has_room_for_maps = card.charts.size() <= most_charts_above_maps && shown.size() <= most_maps;
    Picture picture = titled(shown, qt(card.question), {}, [](const RowKey&) { return true; });
    picture.drawing = stacked({{decision_box(card)},
                               {charts_of(card), true},
                               {has_room_for_maps ? small_heatmaps(shown, heatmap_height) : Drawing{}, true}});
    return picture;
}

} // namespace

PictureView card_view() {
    return {.id = views::card, .pictures = [](const Shown& shown, const Wanted& wanted) {
                return wanted.view || wanted.extent == Extent::report ? std::vector{card_of(shown)}
                                                                      : std::vector<Picture>{};
            }};
}

Picture card_of(const Shown& shown) {
    // A run that is still measuring cannot be compared yet.
    const auto live = std::ranges::find_if(shown, &Document::is_live);
    if (shown.size() == 1 || live != shown.end()) {
        return run_card(live != shown.end() ? *live : shown.front());
    }
    const Card card = card_for(shown);
    return card.kind == Card::Kind::change ? comparison_card(shown, card) : side_by_side_card(shown, card);
}

} // namespace threadlat::gui
