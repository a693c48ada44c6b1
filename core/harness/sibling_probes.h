// What shows from one thread of a core that its SMT sibling is at work. Both readings are in steps of a chain that the
// sibling hardly slows, so the core's clock cancels out.
#pragma once

#include "platform/clock.h"

#include <array>
#include <cstddef>
#include <vector>

namespace threadlat {

/// Whether the sibling is busy. Sums that do not wait for each other fill the core, so they then take up to twice as
/// long.
double probe_smt(const platform::Clock& clock);

/// How much of the core's caches and TLB the sibling takes. That differs widely among busy siblings, and decides how
/// slow a path is that has not run for a while.
class CacheProbe {
public:
    CacheProbe();

    /// What it takes to read a page again after a pause.
    [[nodiscard]] double read(const platform::Clock& clock) const;

private:
    /// A page and a line long, so that the reads do not all fall into one set of a cache.
    struct Page {
        static constexpr std::size_t bytes = 4096 + 64;
        volatile std::size_t next = 0;
        std::array<std::byte, bytes - sizeof(std::size_t)> unused{};
    };

    void walk() const;

    std::vector<Page> pages_;
};

} // namespace threadlat
