#include "platform/windows/affinity.h"

#include <algorithm>

namespace threadlat::platform {

bool choose_cpu_sets(const char* setter, HANDLE subject, const CpuList& cpus) {
    struct CpuSet { // How a SYSTEM_CPU_SET_INFORMATION starts. MinGW 10 declares none of this.
        DWORD size;
        DWORD type;
        DWORD id;
        WORD group;
        BYTE index;
    };
    auto* list = system_function<BOOL WINAPI(void*, ULONG, ULONG*, HANDLE, ULONG)>(L"kernel32.dll",
                                                                                   "GetSystemCpuSetInformation");
    auto* choose = system_function<BOOL WINAPI(HANDLE, const ULONG*, ULONG)>(L"kernel32.dll", setter);
    if (list == nullptr || choose == nullptr) {
        return false;
    }
    ULONG size = 0;
    list(nullptr, 0, &size, GetCurrentProcess(), 0);
    std::vector<std::uint64_t> buffer((size / 8) + 1);
    auto* bytes = reinterpret_cast<std::byte*>(buffer.data());
    if (list(bytes, size, &size, GetCurrentProcess(), 0) == 0) {
        return false;
    }
    std::vector<ULONG> ids;
    for (ULONG offset = 0; offset < size;) {
        const auto* set = reinterpret_cast<const CpuSet*>(bytes + offset);
        const CpuId cpu = (set->group * cpus_per_group) + set->index;
        if (set->type == 0 && std::ranges::find(cpus, cpu) != cpus.end()) {
            ids.push_back(set->id);
        }
        offset += set->size;
    }
    // An empty list would free the subject, and so pass for success.
    return ids.size() == cpus.size() &&
           choose(subject, ids.empty() ? nullptr : ids.data(), static_cast<ULONG>(ids.size())) != 0;
}

} // namespace threadlat::platform
