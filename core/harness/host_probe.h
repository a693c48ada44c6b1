// A host moves a guest's CPUs between near and far cores, and runs other guests on their SMT siblings. Either can
// double a figure, and neither shows in what the guest's OS tells. So the worker looks for itself.
#pragma once

#include "core/harness/bench.h"
#include "core/harness/job.h"
#include "core/harness/sibling_probes.h"

namespace threadlat {

class HostProbe {
public:
    /// One reading of the distance between the job's first two CPUs, and of each one's SMT sibling. A job on one CPU
    /// gets only that of its sibling. It takes about a millisecond.
    [[nodiscard]] Tally read(const Bench& bench, const Job& job) const;

private:
    std::array<CacheProbe, 2> caches_;
};

} // namespace threadlat
