// The kinds of picture. To add one, write its function in a file of its own, and name that in a list here. A suite says
// which it has by their ids.
#pragma once

#include "app/gui/views/picture.h"

namespace threadlat::gui {

/// A picture of some rows. A suite's tab offers each that the suite has.
struct RowView {
    struct Source {
        const Shown& shown;
        const RowFilter& filter;
        const std::vector<Entry>& entries;
        std::string variant{};
    };

    struct Variant {
        QString title;
        std::string id{}; ///< Needed only where there can be several.
    };

    ViewId::Known id;
    /// The ways in which it can show these rows; none if it cannot.
    std::vector<Variant> (*variants)(const Shown&, const RowFilter&) = nullptr;
    Plot (*plot)(const Source&) = nullptr;
    /// Whether `plot` and the report draw it unasked. The most telling metric has rank 0.
    bool (*is_pictured)(const Metric& metric, std::size_t rank, Extent) = nullptr;
};

RowView timeline_view();
RowView ranking_view();
RowView cdf_view();
RowView tail_view();
RowView sweep_view();
inline constexpr std::array row_views{timeline_view, ranking_view, cdf_view, tail_view, sweep_view};

/// Which pictures are wanted.
struct Wanted {
    TakesRow takes_row = takes_every_row;
    std::vector<Metric> metrics{}; ///< If there are any, they share a chart. Otherwise each suite's most telling.
    bool is_one_chart = false;     ///< Whether the suites share it too.
    bool takes_every_setting = false;
    std::optional<Range> range{}; ///< Of a map's colours or a chart's times, in ns.
    Extent extent = Extent::sheet;
    std::optional<ViewId::Known> view{}; ///< If set, only this one, whatever the extent.
    bool separate_scales = false;
};

/// Pictures of whole results.
struct PictureView {
    ViewId::Known id;
    std::vector<Picture> (*pictures)(const Shown&, const Wanted&) = nullptr;
};

PictureView card_view();
PictureView overview_view();
PictureView map_view();
PictureView groups_view();
PictureView tiers_view();
PictureView ladder_view();
inline constexpr std::array picture_views{card_view, overview_view, map_view, groups_view, tiers_view, ladder_view};

/// Those of the lists above.
std::vector<ViewId::Known> all_views();

std::vector<Picture> pictures_of(const Shown& shown, const Wanted& wanted);

/// The tests whose figures they draw.
std::set<std::string> tests_in(const std::vector<Picture>& pictures);

/// Those of the row views, suite by suite.
std::vector<Picture> suite_pictures(const Shown& shown, const Wanted& wanted);

/// In the order of the list.
std::vector<RowView> row_views_of(const Catalogue& catalogue, std::string_view suite);

/// The suites' metrics that have rows, the most telling first.
std::vector<Metric> metrics_of(const Shown& shown, const RowFilter& filter);

/// What the filter's metrics are, a sentence each, where it has one suite.
QString explain_metrics(const Shown& shown, const RowFilter& filter);

/// The maps' tests that are wanted.
std::vector<std::string> wanted_maps(const Shown& shown, const Wanted& wanted);

} // namespace threadlat::gui
