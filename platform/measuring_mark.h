// How two copies of threadlat on one machine learn of each other. The mark is no file, and ends with its process.
#pragma once

#include "platform/handle.h"

namespace threadlat::platform {

/// Says that this process is measuring, until the result is destroyed. Several can hold the mark at once.
[[nodiscard]] Handle mark_as_measuring();

/// Whether any process holds the mark, this one included.
bool is_anyone_measuring();

} // namespace threadlat::platform
