#pragma once

#include "app/gui/plots/drawing.h"
#include "app/gui/session/shown.h"

namespace threadlat::gui {

/// A lane for each CPU that was watched, with a mark for each stall. Several runs are laid end to end. Empty if the
/// document has no record of stalls.
Drawing timeline_drawing(const std::shared_ptr<const Document>& document);

} // namespace threadlat::gui
