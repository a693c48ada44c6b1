#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace threadlat::platform {

/// A thread made by the OS's own call. Joins when destroyed. The body must not throw.
class NativeThread {
public:
    /// A `stack_bytes` of zero takes the system's default. Throws std::system_error.
    explicit NativeThread(std::function<void()> body, std::size_t stack_bytes = 0);
    NativeThread(const NativeThread&) = delete;
    NativeThread& operator=(const NativeThread&) = delete;
    ~NativeThread() { join(); }

    void join();

private:
    std::function<void()> body_;
    std::uintptr_t handle_ = 0;
};

} // namespace threadlat::platform
