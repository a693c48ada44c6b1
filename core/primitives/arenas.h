#pragma once

// Bump allocators over reserved address space, which they commit as they grow. Nothing is ever freed. A claim only
// has to be unique, so it is relaxed.

#include "core/primitives/padded.h"
#include "platform/memory.h"

#include <atomic>
#include <cstdint>

namespace threadlat {

class ArenaSpace {
public:
    explicit ArenaSpace(std::size_t bytes) : memory_((bytes + chunk - 1) / chunk * chunk) {}

    [[nodiscard]] std::byte* base() const { return memory_.data(); }

    /// Makes sure that all below `end` can be used. False when the space or the system's memory has run out.
    bool cover(std::size_t end) {
        // Acquire: pairs with the exchange in grow(), so that the pages are committed before they are handed out.
        if (committed_.value.load(std::memory_order_acquire) >= end) [[likely]] {
            return true;
        }
        return grow(end);
    }

private:
    /// Out of line, so that a timed loop keeps its values in registers.
    bool grow(std::size_t end);
    static constexpr std::size_t chunk = std::size_t{1} << 20U;

    platform::Reservation memory_;
    Padded<std::atomic<std::size_t>> committed_;
};

/// Checks that there is room, then claims it by compare-and-swap. A thread that loses the race starts again.
class CasArena : public ArenaSpace {
public:
    using ArenaSpace::ArenaSpace;

    std::byte* allocate(std::size_t bytes) {
        std::size_t start = used_.value.load(std::memory_order_relaxed);
        do {
            if (!cover(start + bytes)) {
                return nullptr;
            }
        } while (!used_.value.compare_exchange_weak(start, start + bytes, std::memory_order_relaxed));
        return base() + start;
    }

private:
    Padded<std::atomic<std::size_t>> used_;
};

/// Claims first, by fetch_add, and checks for room afterwards. No thread ever has to retry.
class AddArena : public ArenaSpace {
public:
    using ArenaSpace::ArenaSpace;

    std::byte* allocate(std::size_t bytes) {
        const std::size_t start = used_.value.fetch_add(bytes, std::memory_order_relaxed);
        return cover(start + bytes) ? base() + start : nullptr;
    }

private:
    Padded<std::atomic<std::size_t>> used_;
};

} // namespace threadlat
