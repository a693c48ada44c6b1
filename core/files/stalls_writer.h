#pragma once

#include "core/files/export.h"

namespace threadlat {

Export stalls_export();

} // namespace threadlat
