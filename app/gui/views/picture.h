#pragma once

// Pictures to post: a plot under its title, with the machine and the method. The window's views and `threadlat plot`
// both come here, and both draw with the code that paints the screen.

#include "app/gui/plots/axis_ticks.h"
#include "app/gui/plots/heatmap.h"

#include <QPainter>

namespace threadlat::gui {

inline constexpr int usual_picture_width = 1000;
inline constexpr int picture_margin = 20;

struct Picture {
    QString title{};
    QString subject{};
    QStringList small_print{};
    Drawing drawing{};
    int width = usual_picture_width;
    std::set<std::string> tests{}; ///< Those whose figures it draws. A card names none.
};

/// The picture with its captions and margins, at its own width.
Drawing framed(const Picture& picture);

/// Which pictures are wanted: the main ones, or also the views and metrics that only a report has room for.
enum class Extent : std::uint8_t { sheet, report };

/// With nothing to draw yet. Its small print has the method, the machine, and any doubts about the rows that are drawn.
Picture titled(const Shown& shown, const QString& title, const QString& method, const TakesRow& is_drawn);

/// The rows that a heatmap of this test draws. A bare matrix stands for any test.
TakesRow rows_of_map(const Shown& shown, const std::string& test);

Picture chart_picture(const Shown& shown, const RowFilter& filter, const Plot& plot);
Picture heatmap_picture(const Shown& shown, const MapChoice& choice);

// Their drawings are empty if there are no tiers, or no cost levels.
Picture tiers_picture(const Shown& shown, const std::string& test);
Picture ladder_picture(const std::shared_ptr<const Document>& document);

} // namespace threadlat::gui
