#include "platform/scheduler.h"

#include "platform/windows/affinity.h"
#include "platform/windows_facts.h"

namespace threadlat::platform {
namespace {

/// Read from the OS's own masks: groups can be unequal, and a group's active CPUs need not be its first ones.
std::vector<GroupMask> active_groups() {
    DWORD size = 0;
    GetLogicalProcessorInformationEx(RelationGroup, nullptr, &size);
    std::vector<std::uint64_t> buffer((size / 8) + 1);
    auto* record = reinterpret_cast<SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX*>(buffer.data());
    if (GetLogicalProcessorInformationEx(RelationGroup, record, &size) == 0) {
        throw_last_error("cannot list the processor groups");
    }
    std::vector<GroupMask> groups;
    groups.reserve(record->Group.ActiveGroupCount);
    const PROCESSOR_GROUP_INFO* info = record->Group.GroupInfo;
    for (WORD group = 0; group < record->Group.ActiveGroupCount; ++group) {
        groups.push_back({.group = group, .mask = info[group].ActiveProcessorMask});
    }
    return groups;
}

/// It lasts until the thread ends, so that closing it is no part of a sleep. It is no thread_local, since MinGW's GCC
/// can free one before its destructor runs.
HANDLE timer_of_this_thread() {
    constexpr DWORD high_resolution = 2; // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, from Windows 10 1803.
    static const DWORD slot = FlsAlloc([](void* timer) { CloseHandle(timer); });
    HANDLE timer = FlsGetValue(slot);
    if (timer == nullptr) {
        timer = CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS);
        if (timer == nullptr || FlsSetValue(slot, timer) == 0) {
            throw_last_error("cannot create a high-resolution timer");
        }
    }
    return timer;
}

} // namespace

void yield() { SwitchToThread(); }

CpuId current_cpu() {
    PROCESSOR_NUMBER number{};
    GetCurrentProcessorNumberEx(&number);
    return (number.Group * cpus_per_group) + number.Number;
}

CpuList online_cpus() { return cpus_in(active_groups()); }

CpuList present_cpus() { return online_cpus(); } // Windows takes no CPU offline.

CpuList inherited_cpus() { return default_cpus(active_groups(), process_mask()); }

bool run_on(const CpuList& cpus) {
    static const bool spans_groups = threads_span_groups(windows_version().dwBuildNumber);
    const std::optional<GroupMask> mask = affinity_for(cpus, spans_groups);
    if (!mask) {
        return choose_cpu_sets("SetThreadSelectedCpuSets", GetCurrentThread(), cpus);
    }
    const GROUP_AFFINITY affinity = native_affinity(*mask);
    return SetThreadGroupAffinity(GetCurrentThread(), &affinity, nullptr) != 0;
}

std::chrono::nanoseconds governor_period() { return {}; }

std::chrono::nanoseconds tick_offset(CpuId /*cpu*/, std::chrono::nanoseconds /*tick*/) { return {}; }

std::int64_t time_slice_factor() {
    constexpr std::int64_t long_over_short = 6;
    static const bool are_long = [] {
        DWORD separation = 0;
        DWORD size = sizeof separation;
        RegGetValueW(HKEY_LOCAL_MACHINE, LR"(SYSTEM\CurrentControlSet\Control\PriorityControl)",
                     L"Win32PrioritySeparation", RRF_RT_REG_DWORD, nullptr, &separation, &size);
        return has_long_time_slices(windows_version().wProductType != VER_NT_WORKSTATION, separation);
    }();
    return are_long ? long_over_short : 1;
}

void idle_system_call() { SwitchToThread(); } // WakeByAddress stays in user mode when nobody waits.

std::chrono::nanoseconds monotonic_now() {
    static const std::int64_t frequency = [] {
        LARGE_INTEGER value{};
        QueryPerformanceFrequency(&value);
        return value.QuadPart;
    }();
    LARGE_INTEGER count{};
    QueryPerformanceCounter(&count);
    return std::chrono::seconds(count.QuadPart / frequency) +
           std::chrono::nanoseconds(count.QuadPart % frequency * 1'000'000'000 / frequency);
}

void sleep_until(std::chrono::nanoseconds deadline) {
    HANDLE timer = timer_of_this_thread();
    // An absolute due time would follow the wall clock, so give a relative one, in units of 100 ns.
    for (auto now = monotonic_now(); now < deadline; now = monotonic_now()) {
        LARGE_INTEGER due{};
        due.QuadPart = -(((deadline - now).count() + 99) / 100);
        if (SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE) == 0) {
            throw_last_error("cannot set a timer");
        }
        WaitForSingleObject(timer, INFINITE);
    }
}

void plain_sleep_until(std::chrono::nanoseconds deadline) {
    for (auto now = monotonic_now(); now < deadline; now = monotonic_now()) { // Sleep can end up to a tick early.
        Sleep(static_cast<DWORD>(std::chrono::ceil<std::chrono::milliseconds>(deadline - now).count()));
    }
}

} // namespace threadlat::platform
