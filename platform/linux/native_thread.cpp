#include "platform/native_thread.h"

#include <pthread.h>
#include <system_error>
#include <utility>

namespace threadlat::platform {

NativeThread::NativeThread(std::function<void()> body, std::size_t stack_bytes) : body_(std::move(body)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_bytes != 0) {
        pthread_attr_setstacksize(&attributes, stack_bytes);
    }
    const auto enter = [](void* self) -> void* {
        static_cast<NativeThread*>(self)->body_();
        return nullptr;
    };
    pthread_t thread{};
    const int error = pthread_create(&thread, stack_bytes != 0 ? &attributes : nullptr, enter, this);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start a thread");
    }
    handle_ = thread;
}

void NativeThread::join() {
    if (handle_ != 0) {
        pthread_join(std::exchange(handle_, 0), nullptr);
    }
}

} // namespace threadlat::platform
