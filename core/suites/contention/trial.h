#pragma once

#include "core/harness/suite.h"
#include "core/suites/contention/contended.h"

namespace threadlat {

/// The most operations between two readings of the clock.
inline constexpr std::uint64_t largest_batch = 16'384;

struct Subject {
    enum class Kind : std::uint8_t {
        lock_free,
        lock,
        users_lock, ///< Which may serve its waiters in order without saying so.
    };

    Kind kind = Kind::lock_free;
    MakeContended make = nullptr;
    bool has_shared_mode = false;

    [[nodiscard]] bool is_lock() const { return kind != Kind::lock_free; }
};

/// How many go untimed between two that are timed, where so many are expected in the span, and there is room for so
/// many samples.
std::uint64_t acquisitions_between_waits(double acquisitions, Nanoseconds span, std::uint64_t room);

Outcome measure_contention(const Bench& bench, const Job& job, const Budget& budget, const Subject& subject);

} // namespace threadlat
