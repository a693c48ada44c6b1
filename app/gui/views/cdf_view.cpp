#include "app/gui/views/views.h"

#include "app/gui/session/wording.h"

#include <QApplication>

namespace threadlat::gui {
namespace {

Plot cdf_plot(const RowView::Source& source) {
    Plot plot = distribution_plot(source.entries, Scale::share);
    plot.caption = qt("cumulative distribution");
    plot.hint = qt(
        "Each curve gives the share of samples within a time, so further left is faster. Triangles mark the maxima.");
    return plot;
}

} // namespace

RowView cdf_view() {
    return {.id = views::cdf,
            .variants = [](const Shown&, const RowFilter&) { return std::vector<RowView::Variant>{{qt("CDF")}}; },
            .plot = cdf_plot,
            .is_pictured = [](const Metric&, std::size_t, Extent) { return true; }};
}

} // namespace threadlat::gui
