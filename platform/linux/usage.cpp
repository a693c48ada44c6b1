#include "platform/usage.h"

#include "platform/linux/kernel_files.h"
#include "platform/scheduler.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <sstream>
#include <sys/resource.h>
#include <unistd.h>

namespace threadlat::platform {
namespace {

using std::chrono::nanoseconds;

nanoseconds to_duration(timeval time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

nanoseconds to_duration(timespec time) { return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec); }

nanoseconds read_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return to_duration(time);
}

/// Summed over this process's control group and its ancestors, in either version of cgroups.
std::uint64_t throttled_periods() {
    std::uint64_t total = 0;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string number, controllers, group;
         std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
            continue;
        }
        const auto root = std::filesystem::path("/sys/fs/cgroup") / controllers;
        for (auto folder = std::filesystem::path(group).relative_path();; folder = folder.parent_path()) {
            total += std::strtoull(keyed_value(root / folder / "cpu.stat", "nr_throttled").c_str(), nullptr, 10);
            if (folder.empty()) {
                break;
            }
        }
    }
    return total;
}

} // namespace

ThreadUsage thread_usage() {
    thread_cpu_time(); // Brings the kernel's total up to date; getrusage alone can lag by a tick.
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return {.user = to_duration(usage.ru_utime),
            .kernel = to_duration(usage.ru_stime),
            .switches = static_cast<std::uint64_t>(usage.ru_nvcsw + usage.ru_nivcsw)};
}

std::uint64_t thread_sleeps() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return static_cast<std::uint64_t>(usage.ru_nvcsw);
}

nanoseconds thread_cpu_time() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

nanoseconds cpu_time_step() { return std::chrono::microseconds(1); }

nanoseconds accounting_tick() {
    timespec step{};
    clock_getres(CLOCK_MONOTONIC_COARSE, &step);
    return to_duration(step);
}

SystemLoad system_load(const CpuList& cpus) {
    SystemLoad load{.wall = monotonic_now(),
                    .idle = std::nullopt,
                    .own = read_clock(CLOCK_PROCESS_CPUTIME_ID),
                    .throttled_periods = throttled_periods()};
    const nanoseconds unit = nanoseconds(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
    std::ifstream stat("/proc/stat");
    for (std::string line; std::getline(stat, line) && line.starts_with("cpu");) {
        std::istringstream fields(line.substr(3));
        CpuId cpu = 0;
        if (fields.peek() == ' ' || !(fields >> cpu) || std::ranges::find(cpus, cpu) == cpus.end()) {
            continue;
        }
        std::array<std::int64_t, 8> time{}; // user, nice, system, idle, iowait, irq, softirq, steal
        for (auto& field : time) {
            fields >> field;
        }
        load.idle = load.idle.value_or(nanoseconds{}) + (time[3] + time[4]) * unit;
        load.stolen += time[7] * unit;
    }
    return load;
}

} // namespace threadlat::platform
