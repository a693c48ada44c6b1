#pragma once

#include <QColor>
#include <QPalette>
#include <QString>
#include <string_view>

namespace threadlat::gui {

enum class Theme : std::uint8_t { system, light, dark };

void apply_theme(Theme theme);

/// The same for a test in every view, and legible on light and dark.
QColor colour_of_test(std::string_view id);
QColor nth_colour(std::size_t index);

/// Viridis (van der Walt and Smith), from 0 to 1: perceptually uniform, and safe for colour-blind readers.
QColor sequential_colour(double share);
/// Blue through white to red, from 0 to 1.
QColor diverging_colour(double share);

/// The text colour, faded towards the background.
QColor faded(const QPalette& palette, double strength);

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

} // namespace threadlat::gui
