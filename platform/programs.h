// How much the other programs have run, as far as a user without privileges can see.
#pragma once

#include "platform/cpu.h"

#include <chrono>
#include <map>
#include <optional>
#include <string>

namespace threadlat::platform {

using TaskId = std::uint32_t;

/// The CPU time of each process but this one, and of at most so many. It reads no file, so it is quick.
std::map<TaskId, std::chrono::nanoseconds> cpu_times_of_processes(std::size_t most = 32'768);

struct ThreadTotals {
    std::chrono::nanoseconds cpu_time{};
    std::uint64_t turns = 0; ///< How often it was given a CPU.
    CpuId last_cpu = 0;
};

using Threads = std::map<TaskId, ThreadTotals>;

/// Empty if the process has more than `most` threads, or the OS does not tell. Windows does not.
std::optional<Threads> threads_of(TaskId process, std::size_t most);

/// The short name of one that was just listed, with no path and no arguments. The program chose it, so it
/// can hold any bytes. It may be empty once the process has ended.
std::string name_of_process(TaskId process);

} // namespace threadlat::platform
