#pragma once

#include "core/files/export.h"

namespace threadlat {

/// The JSON of Google Benchmark, for its compare.py and for the dashboards that read it.
Export gbench_export();

} // namespace threadlat
