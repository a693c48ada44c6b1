#pragma once

#include "core/engine/plan.h"

namespace threadlat {

/// A map is measured in blocks of this many CPUs against as many, whose cores stay warm meanwhile.
inline constexpr std::size_t block_side = 4;

/// Fills in a plan's jobs, what it must skip, and its warnings. A map's pairs come block by block.
void add_jobs(Plan& plan, const Request& request, const Topology& topology, const CpuList& cpus);

} // namespace threadlat
