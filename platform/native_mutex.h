#pragma once

#include <array>
#include <cstddef>

namespace threadlat::platform {

/// pthread_mutex or SRWLock. Not recursive; the thread that locks it must unlock it.
class NativeMutex {
public:
    NativeMutex();
    NativeMutex(const NativeMutex&) = delete;
    NativeMutex& operator=(const NativeMutex&) = delete;
    ~NativeMutex();

    void lock();
    void unlock();

private:
    // Held in place, so that the lock can share a cache line with what it guards, as it would in real code.
    alignas(void*) std::array<std::byte, 48> storage_{};
};

} // namespace threadlat::platform
