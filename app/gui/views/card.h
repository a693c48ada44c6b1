// The card: a report as one picture that needs no glossary.
#pragma once

#include "app/gui/views/picture.h"

namespace threadlat::gui {

/// A report of what is shown. A click on one of its plots picks the place of that block.
Picture card_of(const Shown& shown, const Report& report);

/// Of a run that is measuring, if there is one, since that cannot be compared yet. Otherwise the report of them all.
Picture card_of(const Shown& shown);

/// The one that card_of() draws.
Report report_on(const Shown& shown);

} // namespace threadlat::gui
