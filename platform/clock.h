#pragma once

#include "platform/cpu.h"
#include "platform/scheduler.h"

#include <chrono>
#include <functional>
#include <limits>
#include <optional>

namespace threadlat::platform {

using Ticks = std::int64_t;

/// The measuring clock: the cycle counter where it can be trusted, else the OS's monotonic clock.
struct Clock {
    bool uses_counter = false;
    double ns_per_tick = 1;
    double step_ns = 0; ///< The smallest difference that two readings can show.
    double read_ns = 0; ///< What one reading costs.

    [[nodiscard]] Ticks now() const {
        return uses_counter ? static_cast<Ticks>(read_cycle_counter()) : monotonic_now().count();
    }
    [[nodiscard]] double to_ns(Ticks ticks) const { return static_cast<double>(ticks) * ns_per_tick; }
    [[nodiscard]] Ticks to_ticks(std::chrono::nanoseconds span) const {
        return static_cast<Ticks>(static_cast<double>(span.count()) / ns_per_tick);
    }
    void spin_for(Ticks span) const {
        for (const Ticks end = now() + span; now() < end;) {
        }
    }
};

/// Whether the counter is invariant and the OS keeps its own time by it.
bool cycle_counter_is_trusted();

/// Takes about 2 ms.
Clock calibrate_clock(bool use_counter);

/// The step of a clock in its own ticks. A counter can claim 2.4 GHz and still move in steps of 10 ns.
double measure_step(const std::function<Ticks()>& now);

/// Where one CPU's clock can lie relative to another's.
struct OffsetBounds {
    Ticks low = std::numeric_limits<Ticks>::min();
    Ticks high = std::numeric_limits<Ticks>::max();

    [[nodiscard]] bool allows_zero() const { return low <= 0 && high >= 0; }
};

/// `a` stamps t1, `b` t2, `a` t3, so b's offset lies in [t2 - t3, t2 - t1]; this intersects many rounds. Empty if
/// either CPU cannot be used.
std::optional<OffsetBounds> bound_offset(CpuId a, CpuId b, const std::function<Ticks()>& now);

} // namespace threadlat::platform
