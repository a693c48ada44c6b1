#pragma once

#include "platform/cpu.h"

#include <chrono>
#include <optional>

namespace threadlat::platform {

/// What the calling thread has used since it started.
struct ThreadUsage {
    std::chrono::nanoseconds user{};
    std::chrono::nanoseconds kernel{};
    std::uint64_t switches = 0;
};

ThreadUsage thread_usage();

/// How often the calling thread has gone to sleep. Windows counts preemptions too.
std::uint64_t thread_sleeps();

/// The calling thread's CPU time, good to cpu_time_step().
std::chrono::nanoseconds thread_cpu_time();
std::chrono::nanoseconds cpu_time_step();

/// The OS splits CPU time into user and kernel by looking once every tick.
std::chrono::nanoseconds accounting_tick();

/// Sleeps once to see whether the switch counts move. Under Wine they do not.
bool switches_are_counted();

/// Running totals for a set of CPUs, to be compared before and after a run.
struct SystemLoad {
    std::chrono::nanoseconds wall{};
    std::optional<std::chrono::nanoseconds> idle;
    std::chrono::nanoseconds stolen{};
    std::chrono::nanoseconds own{};      ///< This process's CPU time.
    std::uint64_t throttled_periods = 0; ///< How often a CPU quota has stopped this process's group.
};

SystemLoad system_load(const CpuList& cpus);

} // namespace threadlat::platform
