// What a plan and a warm-up must know of the OS. The supervisor and the worker each ask it, and get the same.
#pragma once

#include "core/text/quantities.h"
#include "platform/usage.h"

namespace threadlat {

struct OsTraits {
    std::int64_t time_slice_factor = 1; ///< As platform::time_slice_factor.
    platform::TickAccounting ticks{};
    Nanoseconds deepest_residency{}; ///< Of the idle states, enabled or not. Zero where the OS does not tell.
    Nanoseconds governor_period{};
    /// A plain sleep ends at a multiple of this. Where that is not zero, no sleep is as short as a nap of the harness.
    Nanoseconds timer_step{};
    bool interrupts_cpu_zero = false; ///< Most devices' interrupts go there.
};

/// This system's. A test may put another's in their place, to plan as that one would.
OsTraits& os_traits();

} // namespace threadlat
