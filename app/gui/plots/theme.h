#pragma once

#include "app/gui/session/wording.h"

#include <QColor>
#include <QPalette>
#include <QString>
#include <string_view>

namespace threadlat::gui {

enum class Theme : std::uint8_t { system, light, dark };

void apply_theme(Theme theme);

/// Legible on light and dark.
QColor nth_colour(std::size_t index);

/// Viridis (van der Walt and Smith), from 0 to 1: perceptually uniform, and safe for colour-blind readers.
QColor sequential_colour(double share);
/// Blue through white to red, from 0 to 1.
QColor diverging_colour(double share);

/// For what the user has pointed at or picked. No curve or cell has it.
inline QColor picked_colour() { return {0xff, 0x40, 0x81}; }

/// The text colour, faded towards the background.
QColor faded(const QPalette& palette, double strength);

} // namespace threadlat::gui
