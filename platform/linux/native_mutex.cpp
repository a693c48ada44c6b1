#include "platform/native_mutex.h"

#include <pthread.h>

namespace threadlat::platform {
namespace {

template <std::size_t Size> pthread_mutex_t* mutex_in(std::array<std::byte, Size>& storage) {
    static_assert(sizeof(pthread_mutex_t) <= Size);
    return reinterpret_cast<pthread_mutex_t*>(storage.data());
}

template <std::size_t Size> pthread_rwlock_t* rwlock_in(std::array<std::byte, Size>& storage) {
    static_assert(sizeof(pthread_rwlock_t) <= Size);
    return reinterpret_cast<pthread_rwlock_t*>(storage.data());
}

} // namespace

NativeMutex::NativeMutex() { pthread_mutex_init(mutex_in(storage_), nullptr); }

NativeMutex::~NativeMutex() { pthread_mutex_destroy(mutex_in(storage_)); }

void NativeMutex::lock() { pthread_mutex_lock(mutex_in(storage_)); }

void NativeMutex::unlock() { pthread_mutex_unlock(mutex_in(storage_)); }

NativeAdaptiveMutex::NativeAdaptiveMutex() {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ADAPTIVE_NP);
    pthread_mutex_init(mutex_in(storage_), &attributes);
    pthread_mutexattr_destroy(&attributes);
}
NativeAdaptiveMutex::~NativeAdaptiveMutex() { pthread_mutex_destroy(mutex_in(storage_)); }
void NativeAdaptiveMutex::lock() { pthread_mutex_lock(mutex_in(storage_)); }
void NativeAdaptiveMutex::unlock() { pthread_mutex_unlock(mutex_in(storage_)); }

NativeRwLock::NativeRwLock() { pthread_rwlock_init(rwlock_in(storage_), nullptr); }
NativeRwLock::~NativeRwLock() { pthread_rwlock_destroy(rwlock_in(storage_)); }
void NativeRwLock::lock() { pthread_rwlock_wrlock(rwlock_in(storage_)); }
void NativeRwLock::unlock() { pthread_rwlock_unlock(rwlock_in(storage_)); }
void NativeRwLock::lock_shared() { pthread_rwlock_rdlock(rwlock_in(storage_)); }
void NativeRwLock::unlock_shared() { pthread_rwlock_unlock(rwlock_in(storage_)); }

} // namespace threadlat::platform
