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

/// The system's lock that spins for a while and then sleeps: glibc's adaptive mutex, or a CRITICAL_SECTION with a spin
/// count.
class NativeAdaptiveMutex {
public:
    NativeAdaptiveMutex();
    NativeAdaptiveMutex(const NativeAdaptiveMutex&) = delete;
    NativeAdaptiveMutex& operator=(const NativeAdaptiveMutex&) = delete;
    ~NativeAdaptiveMutex();

    void lock();
    void unlock();

private:
    alignas(void*) std::array<std::byte, 48> storage_{};
};

/// pthread_rwlock_t, or an SRWLock with its shared mode.
class NativeRwLock {
public:
    NativeRwLock();
    NativeRwLock(const NativeRwLock&) = delete;
    NativeRwLock& operator=(const NativeRwLock&) = delete;
    ~NativeRwLock();

    void lock();
    void unlock();
    void lock_shared();
    void unlock_shared();

private:
    alignas(void*) std::array<std::byte, 56> storage_{};
};

} // namespace threadlat::platform
