#include "app/gui/views/views.h"

#include "app/gui/session/wording.h"

#include <QApplication>

namespace threadlat::gui {
namespace {

Plot tail_plot(const RowView::Source& source) {
    Plot plot = distribution_plot(source.entries, Scale::tail);
    plot.caption = qt("tail");
    plot.hint =
        qt("Each step up is ten times rarer, so a curve that bends right has a long tail. Triangles mark the maxima.");
    return plot;
}

} // namespace

RowView tail_view() {
    return {.id = views::tail,
            .variants = [](const Shown&, const RowFilter&) { return std::vector<RowView::Variant>{{qt("Tail")}}; },
            .plot = tail_plot,
            .is_pictured = [](const Metric& metric, std::size_t,
                              Extent extent) { return extent == Extent::report && metric == metrics::latency; }};
}

} // namespace threadlat::gui
