// Pictures as PNG and SVG.
#pragma once

#include "app/gui/views/picture.h"

namespace threadlat::gui {

/// What the user asks of a file, besides its pictures.
struct Framing {
    QString title{};             ///< In place of one picture's, or above several.
    QString credit{};            ///< Under them all.
    std::optional<QSize> size{}; ///< In pixels.
};

/// Several go on one sheet, two abreast.
QImage to_image(const std::vector<Picture>& pictures, const Framing& framing = {});
QByteArray to_svg(const std::vector<Picture>& pictures, const Framing& framing = {});

/// As PNG or SVG, by the name's ending. Throws std::runtime_error, and leaves an older file as it was.
void save_pictures(const std::vector<Picture>& pictures, const std::string& path, const Framing& framing = {});

void save_bytes(const QByteArray& bytes, const std::string& path);

} // namespace threadlat::gui
