#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace threadlat::platform {

/// Fresh address space. Pages are backed on first touch, near the CPU that touches them.
class Reservation {
public:
    /// Throws std::system_error.
    explicit Reservation(std::size_t bytes);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    /// Makes a page-aligned range usable. Threads may commit overlapping ranges at once.
    [[nodiscard]] bool commit(std::size_t offset, std::size_t bytes) const;

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    std::byte* data_ = nullptr;
    std::size_t size_;
};

/// How many more bytes this process can touch before the system swaps or a limit ends it. Empty if the OS does not
/// tell.
std::optional<std::uint64_t> available_memory();

} // namespace threadlat::platform
