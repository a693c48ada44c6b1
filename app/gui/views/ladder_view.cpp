#include "app/gui/views/views.h"

#include "app/gui/plots/ladder.h"
#include "app/gui/session/wording.h"

#include <QApplication>

namespace threadlat::gui {
namespace {

std::vector<Picture> ladder_pictures(const Shown& shown, const Wanted& wanted) {
    if (!wanted.view && wanted.extent != Extent::report) {
        return {};
    }
    return {ladder_picture(shown)};
}

} // namespace

Picture ladder_picture(const Shown& shown) {
    Picture picture =
        titled({shown.front()}, qt("The cost ladder"),
               qt("The medians of the contention tests, by what their evidence shows them to pay for."),
               [](const RowKey& key) { return key.suite() == "contention" && key.metric == metrics::op; });
    picture.drawing = ladder_drawing(shown.front()->overview().ladder);
    picture.drawing.height *= 2;
    return picture;
}

PictureView ladder_view() { return {.id = views::ladder, .pictures = ladder_pictures}; }

} // namespace threadlat::gui
