// Putting drawings together. A height is that which is needed at the given width; with more width, no more is needed.
#pragma once

#include "app/gui/plots/drawing.h"

#include <QStringList>

namespace threadlat::gui {

struct TextStyle {
    int pixels = usual_font_pixels;
    bool is_bold = false;
    double strength = 1;
    int indent = 0;
    QString marker{}; ///< In the indent.
};

/// With each unit of time kept beside its number.
QString unbreakable(QString text);

/// Broken into lines at that width. Empty texts are left out.
Drawing paragraphs(QStringList texts, const TextStyle& style, int width);

/// One below the other, without those that are empty.
Drawing stacked(std::vector<Drawing> parts, int gap);

/// Two abreast. Four stand in one row where the room is wide and low.
Drawing in_a_grid(std::vector<Drawing> parts);

inline constexpr int gap_in_a_grid = 18;

} // namespace threadlat::gui
