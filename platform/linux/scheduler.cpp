#include "platform/scheduler.h"

#include "platform/address_wait.h"
#include "platform/linux/cpu_set.h"
#include "platform/linux/kernel_files.h"
#include "platform/linux/posix_time.h"

#include <cerrno>
#include <sched.h>
#include <sstream>

namespace threadlat::platform {
namespace {

CpuList cpus_that_are(const std::string& state) {
    CpuList cpus;
    std::istringstream ranges(first_line("/sys/devices/system/cpu/" + state));
    for (CpuId first = 0; ranges >> first; ranges.ignore()) {
        CpuId last = first;
        if (ranges.peek() == '-') {
            ranges.ignore() >> last;
        }
        for (CpuId cpu = first; cpu <= last; ++cpu) {
            cpus.push_back(cpu);
        }
    }
    return cpus.empty() ? inherited_cpus() : cpus;
}

} // namespace

void yield() { sched_yield(); }

CpuId current_cpu() { return static_cast<CpuId>(sched_getcpu()); }

CpuList online_cpus() { return cpus_that_are("online"); }

CpuList present_cpus() { return cpus_that_are("present"); }

CpuList inherited_cpus() {
    WideSet set{};
    sched_getaffinity(0, sizeof set, set.data());
    CpuList cpus;
    for (CpuId cpu = 0; cpu < set_capacity; ++cpu) {
        if (CPU_ISSET_S(cpu, sizeof set, set.data())) {
            cpus.push_back(cpu);
        }
    }
    return cpus;
}

bool run_on(const CpuList& cpus) {
    const WideSet set = set_of(cpus);
    return sched_setaffinity(0, sizeof set, set.data()) == 0;
}

std::int64_t time_slice_factor() { return 1; }

std::chrono::nanoseconds governor_period() {
    const std::filesystem::path all = "/sys/devices/system/cpu/cpufreq";
    const std::string governor = first_line(all / "policy0/scaling_governor");
    std::int64_t period_us = 0;
    for (const std::filesystem::path& folder : {all, all / "policy0"}) { // Its settings are in one of the two.
        std::ifstream(folder / governor / "sampling_rate") >> period_us;
    }
    return std::chrono::microseconds(period_us);
}

std::chrono::nanoseconds tick_offset(CpuId cpu, std::chrono::nanoseconds tick) {
    static const bool is_skewed = (" " + first_line("/proc/cmdline") + " ").find(" skew_tick=1 ") != std::string::npos;
    static const std::int64_t possible_cpus = std::ssize(cpus_that_are("possible"));
    return is_skewed ? tick / 2 / possible_cpus * cpu : std::chrono::nanoseconds{};
}

void idle_system_call() {
    WaitWord unwatched = 0;
    address_wake_one(unwatched);
}

std::chrono::nanoseconds monotonic_now() { return read_clock(CLOCK_MONOTONIC); }

void sleep_until(std::chrono::nanoseconds deadline) {
    const timespec when = to_timespec(deadline);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &when, nullptr) == EINTR) {
    }
}

void plain_sleep_until(std::chrono::nanoseconds deadline) { sleep_until(deadline); }

} // namespace threadlat::platform
