#include "platform/clock.h"

#include "platform/linux/kernel_files.h"

namespace threadlat::platform {

bool cycle_counter_is_trusted() {
    // The kernel drops a counter from this list once it finds it unstable. A guest may prefer kvm-clock all the same.
    const std::string sources =
        " " + first_line("/sys/devices/system/clocksource/clocksource0/available_clocksource") + " ";
    return cycle_counter_is_invariant() &&
           (sources.find(" tsc ") != std::string::npos || sources.find(" arch_sys_counter ") != std::string::npos);
}

} // namespace threadlat::platform
