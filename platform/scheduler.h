#pragma once

#include "platform/cpu.h"

#include <chrono>

namespace threadlat::platform {

void yield();

/// The CPU that the calling thread is on.
CpuId current_cpu();

CpuList online_cpus();

/// Those that are online, and those that could be brought online.
CpuList present_cpus();

/// The CPUs that this process was started on. Ask before any thread is pinned.
CpuList inherited_cpus();

/// Confines the calling thread. False if the OS refuses. Windows 10 cannot run a thread in several processor
/// groups, so there such a list is cut to the group of its first CPU.
[[nodiscard]] bool run_on(const CpuList& cpus);

/// Pins the calling thread, and confirms it by asking the OS where the thread is.
[[nodiscard]] inline bool pin_to(CpuId cpu) {
    if (!run_on({cpu})) {
        return false;
    }
    if (current_cpu() != cpu) {
        yield(); // Windows may move a thread only when it is next scheduled.
    }
    return current_cpu() == cpu;
}

/// How many times longer than on a desktop a busy thread may keep its CPU while others wait: 6 on Windows Server.
/// Whatever waits for the scheduler is timed for a desktop, and multiplied by this.
std::int64_t time_slice_factor();

/// How often the governor looks at the load to set the clock. Zero where the CPU or the scheduler does that.
std::chrono::nanoseconds governor_period();

/// How long after a whole multiple of the tick this CPU's timer fires. Linux spreads them under skew_tick=1.
std::chrono::nanoseconds tick_offset(CpuId cpu, std::chrono::nanoseconds tick);

/// Enters the kernel and comes back with nothing done, as an unlock does that finds nobody to wake.
void idle_system_call();

/// The OS's monotonic clock.
std::chrono::nanoseconds monotonic_now();

/// Sleeps to a deadline on monotonic_now(), with the finest timer that needs no privilege.
void sleep_until(std::chrono::nanoseconds deadline);

/// As Sleep and std::this_thread::sleep_for do it. On Windows that ends at a tick of the system's timer.
void plain_sleep_until(std::chrono::nanoseconds deadline);

inline void sleep_for(std::chrono::nanoseconds span) { sleep_until(monotonic_now() + span); }

} // namespace threadlat::platform
