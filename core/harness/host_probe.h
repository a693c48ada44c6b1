// A host moves a guest's CPUs between near and far cores. That can double a figure, and the guest's OS does not tell
// of it. So the worker looks for itself.
#pragma once

#include "core/harness/bench.h"
#include "core/harness/job.h"

namespace threadlat {

/// Times a cache line between the job's first two CPUs. A job on one CPU gets no reading.
Tally probe_distance(const Bench& bench, const Job& job);

} // namespace threadlat
