#include "platform/memory.h"

#include "platform/handle.h"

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

} // namespace threadlat::platform
