#pragma once

#include "core/files/export.h"
#include "core/questions/card.h"

namespace threadlat {

/// For a forum, a chat or a bug report. It ends with the machine and the limits of each of the `sources`.
std::string markdown_of(const Card& card, const std::vector<const Overview*>& sources);

Export markdown_export();

} // namespace threadlat
