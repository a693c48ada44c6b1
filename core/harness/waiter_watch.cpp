#include "core/harness/waiter_watch.h"

#include "core/text/unicode.h"
#include "platform/scheduler.h"
#include "platform/usage.h"

namespace threadlat {

IdleStays stays_between(const std::vector<platform::IdleState>& before, const std::vector<platform::IdleState>& after) {
    IdleStays stays;
    for (std::size_t state = 0; state < std::min(before.size(), after.size()); ++state) {
        if (const Nanoseconds gained = after[state].time - before[state].time; gained > Nanoseconds{}) {
            stays[printable(after[state].name)] += static_cast<double>(gained.count());
        }
    }
    return stays;
}

std::vector<platform::IdleState> IdleWatch::read() const {
    return cpu_ ? platform::idle_states(*cpu_) : std::vector<platform::IdleState>{};
}

CpuShareWatch::CpuShareWatch() : cpu_time_(platform::thread_cpu_time()), began_(platform::monotonic_now()) {}

Tally CpuShareWatch::tally() const {
    const Nanoseconds wall = platform::monotonic_now() - began_;
    const Nanoseconds used = platform::thread_cpu_time() - cpu_time_;
    return {.busy_ns = static_cast<double>(used.count()), .waiting_ns = static_cast<double>(wall.count())};
}

} // namespace threadlat
