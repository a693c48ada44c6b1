#pragma once

#include "core/engine/plan.h"

namespace threadlat {

/// Fills in a plan's jobs, what it must skip, and its warnings. A map's pairs come block by block.
void add_jobs(Plan& plan, const Request& request, const Topology& topology, const CpuList& cpus);

} // namespace threadlat
