#include "platform/native_mutex.h"

#include <pthread.h>

namespace threadlat::platform {
namespace {

template <std::size_t Size> pthread_mutex_t* mutex_in(std::array<std::byte, Size>& storage) {
    static_assert(sizeof(pthread_mutex_t) <= Size);
    return reinterpret_cast<pthread_mutex_t*>(storage.data());
}

} // namespace

NativeMutex::NativeMutex() { pthread_mutex_init(mutex_in(storage_), nullptr); }

NativeMutex::~NativeMutex() { pthread_mutex_destroy(mutex_in(storage_)); }

void NativeMutex::lock() { pthread_mutex_lock(mutex_in(storage_)); }

void NativeMutex::unlock() { pthread_mutex_unlock(mutex_in(storage_)); }

} // namespace threadlat::platform
