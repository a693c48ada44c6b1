// A CPU's idle states, from the files that Documentation/admin-guide/pm/cpuidle.rst in the Linux kernel describes.
#pragma once

#include "platform/cpu.h"

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace threadlat::platform {

struct IdleState {
    std::string name;
    std::chrono::microseconds time{}; ///< Since the machine started. A stay is added when it ends.
    bool is_enabled = true;
    std::chrono::microseconds residency{}; ///< The least idle time for which the kernel chooses it.
};

/// From the shallowest to the deepest. `cpus_folder` stands for /sys/devices/system/cpu.
std::vector<IdleState> idle_states_in(const std::filesystem::path& cpus_folder, CpuId cpu);

/// Those of this machine. None on Windows, or without an idle driver.
std::vector<IdleState> idle_states(CpuId cpu);

} // namespace threadlat::platform
