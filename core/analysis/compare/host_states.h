// A host moves a guest's CPUs between near and far cores, and runs other guests on their SMT siblings. Each of these
// gives a row two speeds. The worker's probes tell which state a run met, so that like can be compared with like.
#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/analysis/compare/series.h"
#include "core/stats/two_sample.h"

namespace threadlat {

struct Evening {
    Variance error = no_error;         ///< What the evening out may have put into the logarithm of the sides' ratio.
    std::vector<HostChange> lasting{}; ///< The changes of state that were left in.
};

/// Takes out of each value what the host's states explain, so that both sides have BASE's mix of them. A change of
/// state that lasted through a whole side is no accident of the moment, and stays in.
Evening even_out_host(std::vector<RunValue>& base, std::vector<RunValue>& next);

} // namespace threadlat
