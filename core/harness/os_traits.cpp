#include "core/harness/os_traits.h"

#include "platform/idle_states.h"
#include "platform/names.h"
#include "platform/scheduler.h"

namespace threadlat {

OsTraits& os_traits() {
    static OsTraits traits = [] {
        const std::vector<platform::IdleState> states = platform::idle_states(0);
        return OsTraits{.time_slice_factor = platform::time_slice_factor(),
                        .ticks = platform::tick_accounting(),
                        .deepest_residency = states.empty() ? Nanoseconds{} : states.back().residency,
                        .governor_period = platform::governor_period(),
                        .timer_step = platform::names::is_windows ? platform::tick_accounting().tick : Nanoseconds{},
                        .interrupts_cpu_zero = platform::names::is_windows};
    }();
    return traits;
}

} // namespace threadlat
