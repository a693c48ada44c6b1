// Results as HTML. All that comes from a file is escaped.
#pragma once

#include "app/gui/exports/picture_files.h"
#include "app/gui/views/views.h"

namespace threadlat::gui {

/// Joins a sentence and its remedy.
using Wording = QString (*)(const std::string&, const Remedy&);

/// The tables and bullets among them. The other blocks are on the card.
QString html_of(const std::vector<Block>& blocks, Wording word);

/// Every finding and warning, and for two documents their differences.
std::vector<Block> notes_of(const Shown& shown);

Table environment_of(const Shown& shown);

/// One file that needs no other: the first picture, which is the card, the contents, and then everything.
QString report_html(const Shown& shown, const Wanted& wanted, const std::vector<Picture>& pictures,
                    const Framing& framing);

} // namespace threadlat::gui
