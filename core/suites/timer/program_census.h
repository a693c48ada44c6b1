// Which other programs ran during a slice, and where. It is taken only while no CPU is watched.
#pragma once

#include "core/harness/bench.h"
#include "core/suites/timer/stall_causes.h"
#include "platform/programs.h"

namespace threadlat {

/// Asking a process for its CPU time is cheap, and reading its threads is not. So it reads only the threads of
/// processes that have run, and only for a bounded time.
class ProgramCensus {
public:
    explicit ProgramCensus(const Bench& /*bench*/) {}

    /// What has run since the last call. A program that has ended meanwhile is not among them.
    std::vector<ProgramRun> take();

private:
    struct Process {
        Nanoseconds cpu_time{};
        std::optional<platform::Threads> threads{}; ///< Empty if they were not read when it had last run.
    };

    std::map<platform::TaskId, Process> known_;
};

} // namespace threadlat
