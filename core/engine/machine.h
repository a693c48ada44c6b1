#pragma once

#include "core/engine/overheads.h"
#include "core/engine/request.h"
#include "core/topology/discovery.h"

namespace threadlat {

/// The machine in front of us. Look before any thread is pinned.
struct Machine {
    Topology topology{};
    CpuList inherited{};
    CpuList online{};
    CpuId last_present = 0; ///< Which may be offline.
    Facts facts{};
    Overheads overheads{};
    std::vector<Notice> warnings{};
};

/// Throws std::runtime_error if hwloc has been told to describe some other machine.
Machine inspect_machine(Visits visits = Visits::if_all_cpus_are_inherited);

Notice flat_topology_warning();

/// A warning if another run is under way. Ask before starting one.
std::vector<Notice> warn_of_other_runs();

/// Fills in how this program was built and how it is scheduled. The worker has the last word on both: it drops a
/// real-time policy, and on Windows the window is built with another standard library.
void describe_process(RunHeader& header, const Request& request);

/// The CPUs that a request gets. Throws UsageError for one that cannot be used, unless it lies inside a range.
CpuList choose_cpus(const Request& request, const Machine& machine, std::vector<Notice>& warnings);

} // namespace threadlat
