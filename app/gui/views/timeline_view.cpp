#include "app/gui/views/views.h"

#include "app/gui/plots/theme.h"
#include "app/gui/plots/timeline.h"
#include "app/gui/session/wording.h"
#include "core/wording/plain_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace threadlat::gui {
namespace {

/// One for each document that has stalls, named by its place.
std::vector<RowView::Variant> timeline_variants(const Shown& shown, const RowFilter& filter) {
    std::vector<RowView::Variant> variants;
    for (std::size_t place = 0; place < shown.size() && filter.has(metrics::length); ++place) {
        if (shown[place]->results().has_stall_logs()) {
            variants.push_back(
                {.title = with_run(shown, place, qt("Timeline").toStdString()), .id = std::to_string(place)});
        }
    }
    return variants;
}

/// Settings take turns on one lane, and our own load must not pass for another program.
QString remark_on_settings(const Measurements& measurements) {
    std::set<std::string> conditions;
    for (const Measurement& row : measurements.rows) {
        if (row.key.metric == metrics::length) {
            conditions.insert(plain_conditions(row.key));
        }
    }
    const QString share = conditions.size() > 1 ? qt("Parts of this run were") : qt("This run was");
    conditions.erase("");
    const std::string all = fmt::format("{}", fmt::join(conditions, "; "));
    return conditions.empty() ? QString() : qt(" %1 measured %2.").arg(share, qt(all));
}

Plot timeline_plot(const RowView::Source& source) {
    const std::size_t place = std::stoul(source.variant);
    return {.caption = with_run(source.shown, place, qt("over time").toStdString()),
            .hint = qt("A mark's height is a stall's length, and its colour the likely cause. A CPU is watched "
                       "where its lane is shaded, but for short rests.") +
                    remark_on_settings(source.shown[place]->overview()),
            .drawing = timeline_drawing(source.shown[place]),
            .tests = {std::string(stalls_test)}};
}

} // namespace

RowView timeline_view() {
    return {.id = views::timeline,
            .variants = timeline_variants,
            .plot = timeline_plot,
            .is_pictured = [](const Metric&, std::size_t, Extent) { return true; }};
}

} // namespace threadlat::gui
