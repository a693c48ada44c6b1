#include "platform/memory.h"

#include "platform/windows/win32.h"

namespace threadlat::platform {

Reservation::Reservation(std::size_t bytes)
    : data_(static_cast<std::byte*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS))), size_(bytes) {
    if (data_ == nullptr) {
        throw_last_error("cannot reserve memory");
    }
}

Reservation::~Reservation() { VirtualFree(data_, 0, MEM_RELEASE); }

bool Reservation::commit(std::size_t offset, std::size_t bytes) const {
    return VirtualAlloc(data_ + offset, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

std::optional<std::uint64_t> available_memory() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    return GlobalMemoryStatusEx(&status) != 0 ? std::optional<std::uint64_t>(status.ullAvailPhys) : std::nullopt;
}

} // namespace threadlat::platform
