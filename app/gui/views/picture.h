#pragma once

// Pictures to post: a plot under its title, with the machine and the method. The window's views and `threadlat plot`
// both come here, and both draw with the code that paints the screen.

#include "app/gui/plots/axis_ticks.h"
#include "app/gui/plots/heatmap_painter.h"

#include <QPainter>

namespace threadlat::gui {

inline constexpr int usual_picture_width = 1000;
inline constexpr int picture_margin = 20;

struct Picture {
    QString title{};
    QString machine{};
    QString method{};
    std::vector<Curve> legend{};
    Drawing drawing{};
    int width = usual_picture_width;
    std::set<std::string> tests{}; ///< Those whose figures it draws. A card names none.
};

/// The picture with its captions and margins, at its own width.
Drawing framed(const Picture& picture);

/// Which pictures are wanted: the main ones, or also the views and metrics that only a report has room for.
enum class Extent : std::uint8_t { sheet, report };

using TakesTest = std::function<bool(const std::string&)>;
inline bool takes_every_test(const std::string& /*test*/) { return true; }

/// With nothing to draw yet. Its caption has the method, the machine, and any doubts about the rows that are drawn.
Picture titled(const Shown& shown, const QString& title, const QString& method,
               const std::function<bool(const RowKey&)>& is_drawn);

/// A sentence that names the reasons for which drawn rows are suspect, or lack some runs; empty if none does.
QString doubts_about(const Shown& shown, const std::function<bool(const RowKey&)>& is_drawn);

/// A few words for each warning that limits what the figures mean.
QString limits_of(const Shown& shown);

/// Whether a heatmap draws the row. A bare matrix stands for any test.
bool is_in_map(const Shown& shown, const MapChoice& choice, const RowKey& key);

Picture chart_picture(const Shown& shown, const RowFilter& filter, const Plot& plot,
                      std::optional<Range> range = std::nullopt);
Picture heatmap_picture(const Shown& shown, const MapChoice& choice, const MapZoom& zoom = {});
/// Its drawing is empty if no map has tiers.
Picture tiers_picture(const Shown& shown, const std::string& test);
Picture ladder_picture(const Shown& shown);

} // namespace threadlat::gui
