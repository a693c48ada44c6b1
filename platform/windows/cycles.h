#pragma once

#include "platform/scheduler.h"
#include "platform/windows/win32.h"

#include <algorithm>

namespace threadlat::platform {

/// Thread times move once a tick, which hides a shared CPU in a short slice. A thread's cycle count does not, but its
/// unit is not documented, so find it by spinning: the fastest of a few tries was not interrupted. Zero under Wine,
/// and on Arm, where the count follows the clock speed and so is no time.
inline double ns_per_cycle() {
    static const double scale = [] {
        double least = 0;
        const int attempts = emulating_processor().empty() ? 8 : 0;
        for (int attempt = 0; attempt < attempts; ++attempt) {
            ULONG64 before = 0;
            ULONG64 after = 0;
            const std::chrono::nanoseconds start = monotonic_now();
            QueryThreadCycleTime(GetCurrentThread(), &before);
            while (monotonic_now() < start + std::chrono::microseconds(200)) {
            }
            if (QueryThreadCycleTime(GetCurrentThread(), &after) == 0 || after <= before) {
                return 0.0;
            }
            const double tried =
                static_cast<double>((monotonic_now() - start).count()) / static_cast<double>(after - before);
            least = attempt == 0 ? tried : std::min(least, tried);
        }
        return least;
    }();
    return scale;
}

inline std::chrono::nanoseconds from_cycles(ULONG64 cycles) {
    return std::chrono::nanoseconds(static_cast<std::int64_t>(static_cast<double>(cycles) * ns_per_cycle()));
}

} // namespace threadlat::platform
