#include "app/gui/views/views.h"

#include "app/gui/plots/suite_facts.h"

#include <algorithm>

namespace threadlat::gui {

std::vector<ViewId::Known> all_views() {
    std::vector<ViewId::Known> ids;
    const auto id_of = [](const auto make_view) { return make_view().id; };
    std::ranges::transform(picture_views, std::back_inserter(ids), id_of);
    std::ranges::transform(row_views, std::back_inserter(ids), id_of);
    return ids;
}

std::vector<Picture> pictures_of(const Shown& shown, const Wanted& wanted) {
    std::vector<Picture> pictures;
    for (const auto make_view : picture_views) {
        if (const PictureView view = make_view(); wanted.view.value_or(view.id) == view.id) {
            std::ranges::move(view.pictures(shown, wanted), std::back_inserter(pictures));
        }
    }
    std::ranges::move(suite_pictures(shown, wanted), std::back_inserter(pictures));
    std::erase_if(pictures, [](const Picture& picture) { return picture.drawing.empty(); });
    return pictures;
}

std::set<std::string> tests_in(const std::vector<Picture>& pictures) {
    std::set<std::string> tests;
    for (const Picture& picture : pictures) {
        tests.insert(picture.tests.begin(), picture.tests.end());
    }
    return tests;
}

std::vector<RowView> row_views_of(const Catalogue& catalogue, std::string_view suite) {
    const std::vector<ViewId::Known> ids = views_of(catalogue, suite);
    std::vector<RowView> chosen;
    for (const auto make_view : row_views) {
        if (const RowView view = make_view(); std::ranges::count(ids, view.id) != 0) {
            chosen.push_back(view);
        }
    }
    return chosen;
}

} // namespace threadlat::gui
