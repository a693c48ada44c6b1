#pragma once

#include "core/report/report.h"

namespace threadlat {

/// For a forum, a chat or a bug report.
std::string markdown_of(const Report& report);

} // namespace threadlat
