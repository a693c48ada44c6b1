#include "platform/programs.h"

#include "platform/windows/cycles.h"

#include <mutex>
#include <span>

namespace threadlat::platform {
namespace {

/// How a SYSTEM_PROCESS_INFORMATION starts. The SDK calls the times reserved.
struct ProcessRecord {
    ULONG next_offset;
    ULONG threads;
    std::int64_t private_working_set;
    ULONG hard_faults;
    ULONG most_threads;
    ULONG64 cycles;
    std::int64_t created;
    std::int64_t user_time;
    std::int64_t kernel_time;
    USHORT name_bytes;
    USHORT name_capacity;
    const wchar_t* name;
    LONG base_priority;
    std::uintptr_t id;
};

/// It needs no handle, so it has the system's processes too, which OpenProcess refuses. Empty if Windows refuses.
std::vector<std::uint64_t> list_processes() {
    constexpr int system_process_information = 5;
    constexpr int most_tries = 8;
    static auto* const query =
        system_function<LONG NTAPI(int, void*, ULONG, ULONG*)>(L"ntdll.dll", "NtQuerySystemInformation");
    thread_local ULONG needed = 0;
    for (int tries = 0; tries < most_tries; ++tries) {
        std::vector<std::uint64_t> list(needed / 4); // Twice the last size, since threads come and go.
        if (query(system_process_information, list.data(), static_cast<ULONG>(std::span(list).size_bytes()), &needed) ==
            0) {
            return list;
        }
    }
    return {};
}

/// From the last list. MinGW's GCC can free a thread_local before its destructor runs, so all threads share this.
std::mutex names_mutex;
std::map<TaskId, std::string> listed_names;

} // namespace

std::map<TaskId, std::chrono::nanoseconds> cpu_times_of_processes(std::size_t most) {
    constexpr std::chrono::nanoseconds time_unit(100);
    constexpr TaskId idle_process = 0;
    const std::vector<std::uint64_t> list = list_processes();
    std::map<TaskId, std::chrono::nanoseconds> times;
    const std::scoped_lock lock(names_mutex);
    listed_names.clear();
    const auto* next = list.empty() ? nullptr : reinterpret_cast<const std::byte*>(list.data());
    while (next != nullptr && times.size() < most) {
        const auto& process = *reinterpret_cast<const ProcessRecord*>(next);
        if (const auto id = static_cast<TaskId>(process.id); id != idle_process && id != GetCurrentProcessId()) {
            times[id] = ns_per_cycle() > 0 ? from_cycles(process.cycles)
                                           : (process.user_time + process.kernel_time) * time_unit;
            listed_names[id] = narrow({process.name, process.name_bytes / sizeof(wchar_t)});
        }
        next = process.next_offset != 0 ? next + process.next_offset : nullptr;
    }
    return times;
}

std::optional<Threads> threads_of(TaskId /*process*/, std::size_t /*most*/) { return std::nullopt; }

std::string name_of_process(TaskId process) {
    const std::scoped_lock lock(names_mutex);
    return listed_names[process];
}

} // namespace threadlat::platform
