#include "platform/usage.h"

#include "platform/interference.h"
#include "platform/linux/control_groups.h"
#include "platform/linux/kernel_files.h"
#include "platform/linux/posix_time.h"
#include "platform/scheduler.h"

#include <algorithm>
#include <sstream>
#include <sys/resource.h>
#include <unistd.h>

namespace threadlat::platform {
namespace {

using std::chrono::nanoseconds;

nanoseconds from_timeval(timeval time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

nanoseconds proc_stat_unit() { return nanoseconds(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK); }

struct CpuTimes {
    CpuId cpu = 0;
    nanoseconds idle{};
    nanoseconds interrupts{};
    nanoseconds stolen{};
    nanoseconds counted{};
};

std::vector<CpuTimes> read_proc_stat() {
    const nanoseconds unit = proc_stat_unit();
    std::vector<CpuTimes> all;
    std::ifstream stat("/proc/stat");
    for (std::string line; std::getline(stat, line) && line.starts_with("cpu");) {
        std::istringstream fields(line.substr(3));
        CpuId cpu = 0;
        if (fields.peek() == ' ' || !(fields >> cpu)) { // The first line is the sum.
            continue;
        }
        struct {
            std::int64_t user, nice, system, idle, iowait, irq, softirq, steal;
        } in{};
        fields >> in.user >> in.nice >> in.system >> in.idle >> in.iowait >> in.irq >> in.softirq >> in.steal;
        all.push_back({.cpu = cpu,
                       .idle = (in.idle + in.iowait) * unit,
                       .interrupts = (in.irq + in.softirq) * unit,
                       .stolen = in.steal * unit,
                       .counted = (in.user + in.nice + in.system + in.idle + in.iowait + in.irq + in.softirq) * unit});
    }
    return all;
}

std::uint64_t count_in(const std::filesystem::path& file, std::string_view key) {
    return std::strtoull(keyed_value(file, key).c_str(), nullptr, 10);
}

/// The cpu.stat of each control group that sets this process a quota, in either version of cgroups.
std::vector<std::filesystem::path> find_quota_files() {
    std::vector<std::filesystem::path> files;
    for (const auto& [folder, is_version_1] : control_groups("cpu")) {
        const std::string quota = first_line(folder / (is_version_1 ? "cpu.cfs_quota_us" : "cpu.max"));
        if (std::strtoll(quota.c_str(), nullptr, 10) > 0) { // No quota reads "max" or -1.
            files.push_back(folder / "cpu.stat");
        }
    }
    return files;
}

} // namespace

ThreadUsage thread_usage() {
    const nanoseconds cpu =
        thread_cpu_time(); // Brings the kernel's total up to date; getrusage alone can lag by a tick.
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return {.user = from_timeval(usage.ru_utime),
            .kernel = from_timeval(usage.ru_stime),
            .cpu = cpu,
            .switches = static_cast<std::uint64_t>(usage.ru_nvcsw + usage.ru_nivcsw),
            .sleeps = static_cast<std::uint64_t>(usage.ru_nvcsw)};
}

std::uint64_t thread_sleeps() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return static_cast<std::uint64_t>(usage.ru_nvcsw);
}

std::uint64_t thread_preemptions() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return static_cast<std::uint64_t>(usage.ru_nivcsw);
}

std::optional<nanoseconds> thread_queue_time() {
    std::int64_t running = 0;
    std::int64_t queued = 0;
    std::ifstream file("/proc/thread-self/schedstat");
    return file >> running >> queued ? std::optional(nanoseconds(queued)) : std::nullopt;
}

nanoseconds thread_cpu_time() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

nanoseconds process_cpu_time() { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

nanoseconds cpu_time_step() { return std::chrono::microseconds(1); }

TickAccounting tick_accounting() {
    timespec step{};
    clock_getres(CLOCK_MONOTONIC_COARSE, &step);
    return {.tick = to_duration(step), .guesses_unseen_time = true};
}

IdleTimes idle_times() {
    IdleTimes times{.step = proc_stat_unit(), .read_at = monotonic_now()};
    for (const CpuTimes& each : read_proc_stat()) {
        times.of_cpu[each.cpu] = each.idle + each.interrupts;
        times.stolen[each.cpu] = each.stolen;
        times.counted += each.counted;
    }
    return times;
}

std::uint64_t throttled_periods() {
    static const std::vector<std::filesystem::path> files = find_quota_files();
    std::uint64_t total = 0;
    for (const std::filesystem::path& file : files) {
        total += count_in(file, "nr_throttled");
    }
    return total;
}

std::map<CpuId, Interference> read_interference() {
    std::ifstream table("/proc/interrupts");
    std::map<CpuId, Interference> all = parse_interrupts(table);
    for (const CpuTimes& each : read_proc_stat()) {
        all[each.cpu].stolen = each.stolen;
    }
    return all;
}

SystemLoad system_load(const CpuList& cpus) {
    SystemLoad load{.wall = monotonic_now(),
                    .idle = std::nullopt,
                    .own = process_cpu_time(),
                    .throttled_periods = throttled_periods()};
    for (const CpuTimes& each : read_proc_stat()) {
        if (std::ranges::find(cpus, each.cpu) != cpus.end()) {
            load.idle = load.idle.value_or(nanoseconds{}) + each.idle;
            load.stolen += each.stolen;
            load.counted += each.counted;
        }
    }
    return load;
}

} // namespace threadlat::platform
