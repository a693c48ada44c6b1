#pragma once

#include "platform/cpu.h"

#include <chrono>
#include <map>
#include <optional>

namespace threadlat::platform {

/// What the calling thread has used since it started.
struct ThreadUsage {
    std::chrono::nanoseconds user{};
    std::chrono::nanoseconds kernel{};
    std::chrono::nanoseconds cpu{}; ///< As thread_cpu_time(), which on Windows is finer than the two above.
    std::uint64_t switches = 0;
    std::uint64_t sleeps = 0; ///< The switches that the thread chose. Zero on Windows, which does not tell.
};

ThreadUsage thread_usage();

/// How often the calling thread has gone to sleep. Windows counts preemptions too.
std::uint64_t thread_sleeps();

/// How long the calling thread has been runnable and waiting for a CPU. Only Linux tells.
std::optional<std::chrono::nanoseconds> thread_queue_time();

/// The CPU time of the calling thread, and of all threads that the process has had. Good to cpu_time_step().
std::chrono::nanoseconds thread_cpu_time();
std::chrono::nanoseconds process_cpu_time();
std::chrono::nanoseconds cpu_time_step();

/// The OS splits CPU time into user and kernel by looking once every tick.
struct TickAccounting {
    std::chrono::nanoseconds tick{};
    /// Linux knows a thread's CPU time exactly, and calls all of it user time if no tick ever met the thread. Windows
    /// counts only the ticks, so a thread that none met adds nothing.
    bool guesses_unseen_time = false;
};

TickAccounting tick_accounting();

/// Sleeps once to see whether the switch counts move. Under Wine they do not.
bool switches_are_counted();

/// For each CPU that the OS tells of, how long it has run no thread: it was idle, or served interrupts.
struct IdleTimes {
    std::map<CpuId, std::chrono::nanoseconds> of_cpu{};
    std::map<CpuId, std::chrono::nanoseconds> stolen{}; ///< By the host of a virtual machine. Only Linux tells.
    std::chrono::nanoseconds step{};                    ///< The difference of two readings can be wrong by this much.
    std::chrono::nanoseconds read_at{};                 ///< On the monotonic clock.
    std::chrono::nanoseconds counted{};                 ///< All the time that the OS has counted, idle or not.
};
IdleTimes idle_times();

/// The sum over these CPUs. Empty if the OS does not tell of each, or if its counters stand still, as gVisor's do.
std::optional<std::chrono::nanoseconds> idle_between(const IdleTimes& before, const IdleTimes& after,
                                                     const CpuList& cpus);

/// Running totals for a set of CPUs, to be compared before and after a run.
struct SystemLoad {
    std::chrono::nanoseconds wall{};
    std::optional<std::chrono::nanoseconds> idle;
    std::chrono::nanoseconds counted{}; ///< As in IdleTimes.
    std::chrono::nanoseconds stolen{};
    std::chrono::nanoseconds own{};      ///< This process's CPU time.
    std::uint64_t throttled_periods = 0; ///< How often a CPU quota has stopped this process's group.
};
SystemLoad system_load(const CpuList& cpus);

/// How often a CPU quota has stopped this process's group. It costs nothing where there is no quota.
std::uint64_t throttled_periods();

} // namespace threadlat::platform
