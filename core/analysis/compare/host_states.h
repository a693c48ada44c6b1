// A host moves a guest's CPUs between near and far cores, and runs other guests on their SMT siblings. Each of these
// gives a row two speeds. The worker's probes tell which state a run met, so that like can be compared with like.
#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/analysis/compare/series.h"
#include "core/stats/two_sample.h"

namespace threadlat {

struct HostAdjustment {
    Variance error = no_error;         ///< What it may have put into the logarithm of the sides' ratio.
    std::vector<HostChange> lasting{}; ///< The changes of state that are too large to be accidents of the moment.
};

/// Takes out of each value what the host's states explain, and lets unsteady runs beside a busy sibling count for less.
/// BASE keeps its geometric mean. A state stays in if the sides have none in common. So does a sibling that was only
/// somewhat busier on one side, which adds to the error.
HostAdjustment even_out_host(std::vector<RunValue>& base, std::vector<RunValue>& next);

} // namespace threadlat
