// Which CPUs stand for a machine that is too large to map whole.
#pragma once

#include "core/harness/placement.h"

namespace threadlat {

/// At most so many of the run's CPUs. They have each relation between two CPUs that the machine has, and each kind of
/// core. Beyond that they are one CPU of every core, or where that is too many, of the cores of whole L3 groups.
CpuList sample_of(const RunCpus& cpus, std::size_t most);

} // namespace threadlat
