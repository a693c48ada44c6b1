#pragma once

#include <cstdint>
#include <string>
#include <system_error>
#include <utility>

namespace threadlat::platform {

/// Owns a file descriptor or a Windows HANDLE.
class Handle {
public:
    using Raw = std::intptr_t;

    Handle() = default;
    explicit Handle(Raw raw) : raw_(raw) {}
    Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, -1)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Handle();

    [[nodiscard]] Raw raw() const { return raw_; }
    [[nodiscard]] Raw release() { return std::exchange(raw_, -1); }
    explicit operator bool() const { return raw_ != -1; }

private:
    Raw raw_ = -1;
};

/// Throws std::system_error for the calling thread's last OS error. Portable causes compare equal to std::errc.
[[noreturn]] void throw_last_error(const std::string& action);

} // namespace threadlat::platform
