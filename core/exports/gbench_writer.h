// Google Benchmark's JSON, which dashboards such as Bencher read.
#pragma once

#include "core/files/columns.h"
#include "core/questions/overview.h"

namespace threadlat {

void write_gbench(const Overview& overview, const Sink& out);

/// That format has no place for them.
std::vector<Notice> warn_of_failed_rows(const Overview& overview);

} // namespace threadlat
