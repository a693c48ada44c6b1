#include "platform/usage.h"

#include "platform/interference.h"
#include "platform/processor_groups.h"
#include "platform/scheduler.h"
#include "platform/windows/cycles.h"
#include "platform/windows/win32.h"

#include <algorithm>
#include <array>

namespace threadlat::platform {
namespace {

using std::chrono::nanoseconds;

nanoseconds to_duration(FILETIME time) {
    return nanoseconds(static_cast<std::int64_t>((std::uint64_t{time.dwHighDateTime} << 32U) | time.dwLowDateTime) *
                       100);
}

template <typename Query> ThreadUsage times_of(Query query, HANDLE subject) {
    FILETIME created{};
    FILETIME ended{};
    FILETIME kernel{};
    FILETIME user{};
    query(subject, &created, &ended, &kernel, &user);
    return {.user = to_duration(user), .kernel = to_duration(kernel)};
}

/// `query` fills in a count of cycles for each CPU of a processor group. Empty where cycles are no times.
template <typename Query> std::map<CpuId, nanoseconds> times_of_each_cpu(Query query) {
    std::map<CpuId, nanoseconds> times;
    const WORD groups = ns_per_cycle() > 0 ? GetActiveProcessorGroupCount() : 0;
    for (WORD group = 0; group < groups; ++group) {
        std::vector<ULONG64> cycles(GetActiveProcessorCount(group));
        auto bytes = static_cast<ULONG>(cycles.size() * sizeof(ULONG64));
        if (query(group, &bytes, cycles.data()) == 0) {
            continue;
        }
        for (CpuId index = 0; index < cycles.size(); ++index) {
            times[(group * cpus_per_group) + index] = from_cycles(cycles[index]);
        }
    }
    return times;
}

} // namespace

ThreadUsage thread_usage() {
    ThreadUsage usage = times_of(GetThreadTimes, GetCurrentThread());
    usage.cpu = thread_cpu_time();
    usage.switches = thread_sleeps();
    return usage;
}

std::uint64_t thread_sleeps() {
    // The documented way lists every thread of the system, which takes milliseconds. This class gives the same record
    // for one thread. It is undocumented, so switches_are_counted() tests it before any figure depends on it.
    constexpr int thread_system_thread_information = 40;
    struct alignas(8) {
        std::array<std::uint32_t, 16> times_ids_and_priorities;
        std::uint32_t context_switches;
        std::array<std::uint32_t, 3> state;
    } record{};
    static auto* const query =
        system_function<LONG NTAPI(HANDLE, int, void*, ULONG, ULONG*)>(L"ntdll.dll", "NtQueryInformationThread");
    static const bool works = query != nullptr && query(GetCurrentThread(), thread_system_thread_information, &record,
                                                        sizeof record, nullptr) == 0;
    if (works) {
        query(GetCurrentThread(), thread_system_thread_information, &record, sizeof record, nullptr);
    }
    return record.context_switches;
}

std::uint64_t thread_preemptions() { return thread_sleeps(); }

std::map<CpuId, Interference> read_interference() {
    static auto* const get_cycles =
        system_function<BOOL WINAPI(USHORT, ULONG64*, ULONG*)>(L"kernel32.dll", "GetProcessorSystemCycleTime");
    const auto query = [](WORD group, ULONG* bytes, ULONG64* cycles) {
        return get_cycles != nullptr ? get_cycles(group, cycles, bytes) : FALSE;
    };
    std::map<CpuId, Interference> all;
    for (const auto& [cpu, time] : times_of_each_cpu(query)) {
        all[cpu].in_interrupts = time;
    }
    return all;
}

std::optional<nanoseconds> thread_queue_time() { return std::nullopt; }

nanoseconds thread_cpu_time() {
    if (ULONG64 cycles = 0; ns_per_cycle() > 0 && QueryThreadCycleTime(GetCurrentThread(), &cycles) != 0) {
        return from_cycles(cycles);
    }
    const ThreadUsage usage = times_of(GetThreadTimes, GetCurrentThread());
    return usage.user + usage.kernel;
}

nanoseconds process_cpu_time() {
    if (ULONG64 cycles = 0; ns_per_cycle() > 0 && QueryProcessCycleTime(GetCurrentProcess(), &cycles) != 0) {
        return from_cycles(cycles);
    }
    const ThreadUsage usage = times_of(GetProcessTimes, GetCurrentProcess());
    return usage.user + usage.kernel;
}

nanoseconds cpu_time_step() { return ns_per_cycle() > 0 ? std::chrono::microseconds(1) : tick_accounting().tick; }

TickAccounting tick_accounting() { return {.tick = std::chrono::microseconds(15'625)}; }

IdleTimes idle_times() {
    // A processor's count moves when it leaves the idle thread, so one that is idle now can be a little behind.
    IdleTimes times{.of_cpu = times_of_each_cpu(QueryIdleProcessorCycleTimeEx),
                    .step = std::chrono::milliseconds(1),
                    .read_at = monotonic_now(),
                    .counted = monotonic_now()};
    for (const auto& [cpu, taken] : read_interference()) {
        if (times.of_cpu.contains(cpu)) {
            times.of_cpu[cpu] += taken.in_interrupts;
        }
    }
    return times;
}

SystemLoad system_load(const CpuList& cpus) {
    const ThreadUsage own = times_of(GetProcessTimes, GetCurrentProcess());
    SystemLoad load{
        .wall = monotonic_now(), .idle = std::nullopt, .counted = monotonic_now(), .own = own.user + own.kernel};
    const IdleTimes times = idle_times();
    for (const CpuId cpu : cpus) {
        if (times.of_cpu.contains(cpu)) {
            load.idle = load.idle.value_or(nanoseconds{}) + times.of_cpu.at(cpu);
        }
    }
    // Wine has only the total of one processor group, which describes the set only when that is the whole machine.
    const bool is_whole_machine = GetActiveProcessorGroupCount() == 1 && cpus.size() == online_cpus().size();
    if (FILETIME idle{}; !load.idle && is_whole_machine && GetSystemTimes(&idle, nullptr, nullptr) != 0) {
        load.idle = to_duration(idle);
    }
    return load;
}

std::uint64_t throttled_periods() { return 0; } // A job object can limit the CPU rate, but does not count that.

} // namespace threadlat::platform
