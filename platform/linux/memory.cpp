#include "platform/memory.h"

#include "platform/handle.h"
#include "platform/linux/control_groups.h"
#include "platform/linux/kernel_files.h"

#include <algorithm>
#include <cstdlib>
#include <sys/mman.h>

namespace threadlat::platform {

Reservation::Reservation(std::size_t bytes) : size_(bytes) {
    void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        throw_last_error("cannot reserve memory");
    }
    data_ = static_cast<std::byte*>(start);
}

Reservation::~Reservation() { munmap(data_, size_); }

bool Reservation::commit(std::size_t offset, std::size_t bytes) const {
    return mprotect(data_ + offset, bytes, PROT_READ | PROT_WRITE) == 0;
}

std::optional<std::uint64_t> available_memory() {
    constexpr std::uint64_t kilobyte = 1024;
    const auto number_in = [](const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); };
    std::uint64_t least = kilobyte * number_in(keyed_value("/proc/meminfo", "MemAvailable"));
    for (const auto& [folder, is_version_1] : control_groups("memory")) {
        const std::uint64_t limit =
            number_in(first_line(folder / (is_version_1 ? "memory.limit_in_bytes" : "memory.max")));
        // Not the group's whole usage, which includes a file cache that the kernel would give up.
        const std::uint64_t used =
            number_in(keyed_value(folder / "memory.stat", is_version_1 ? "total_rss " : "anon "));
        if (limit > used) { // No limit reads "max".
            least = std::min(least, limit - used);
        }
    }
    return least > 0 ? std::optional(least) : std::nullopt;
}

} // namespace threadlat::platform
