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

/// Makes each value what it would be on a host like BASE's. What the sides have no readings in common for stays in.
/// So do differences too small to be states. What those might explain adds to the error.
HostAdjustment even_out_host(std::vector<RunValue>& base, std::vector<RunValue>& next);

} // namespace threadlat
