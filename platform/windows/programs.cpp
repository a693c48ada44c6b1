#include "platform/programs.h"

#include "platform/windows/cycles.h"

#include <psapi.h>

namespace threadlat::platform {
namespace {

/// Empty for a process that has ended, or that this user may not look at.
Handle open_to_ask(TaskId process) {
    HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process);
    return handle != nullptr ? own_handle(handle, "cannot open a process") : Handle();
}

} // namespace

std::map<TaskId, std::chrono::nanoseconds> cpu_times_of_processes(std::size_t most) {
    std::vector<DWORD> ids(most);
    DWORD bytes = 0;
    if (ns_per_cycle() == 0 || K32EnumProcesses(ids.data(), static_cast<DWORD>(most * sizeof(DWORD)), &bytes) == 0) {
        return {};
    }
    ids.resize(bytes / sizeof(DWORD));
    std::erase(ids, GetCurrentProcessId());
    std::map<TaskId, std::chrono::nanoseconds> times;
    for (const DWORD id : ids) {
        const Handle process = open_to_ask(id);
        if (ULONG64 cycles = 0; process && QueryProcessCycleTime(native(process), &cycles) != 0) {
            times[id] = from_cycles(cycles);
        }
    }
    return times;
}

std::optional<Threads> threads_of(TaskId /*process*/, std::size_t /*most*/) { return std::nullopt; }

std::string name_of_process(TaskId process) {
    constexpr DWORD longest_path = 32'768;
    std::wstring path(longest_path, L'\0');
    DWORD length = longest_path;
    const Handle handle = open_to_ask(process);
    if (!handle || QueryFullProcessImageNameW(native(handle), 0, path.data(), &length) == 0) {
        return {};
    }
    path.resize(length);
    return narrow(path.substr(path.rfind(L'\\') + 1));
}

} // namespace threadlat::platform
