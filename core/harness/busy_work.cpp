#include "core/harness/busy_work.h"

#include "core/harness/os_traits.h"

#include <algorithm>

namespace threadlat {

double chain_step_ns(const platform::Clock& clock) {
    constexpr std::uint64_t steps = 4096;
    volatile std::uint64_t value = 3; // Ties the chain between the two readings.
    platform::Ticks least = std::numeric_limits<platform::Ticks>::max();
    for (int attempt = 0; attempt < 3; ++attempt) {
        const platform::Ticks start = clock.now();
        value = work_chain(value, steps);
        least = std::min(least, clock.now() - start);
    }
    return std::max(clock.to_ns(least), 1.0) / steps;
}

Nanoseconds Warmth::patience() { return settling_time + os_traits().governor_period; }

void Warmth::warm(const platform::Clock& clock) {
    warm([&clock] { return Reading{.step_ns = chain_step_ns(clock), .at = platform::monotonic_now()}; }, patience());
}

void Warmth::warm(const std::function<Reading()>& read, Nanoseconds longest_plateau) {
    constexpr double tolerance = 1.03;
    constexpr std::int64_t most_plateaus = 10;
    // A core that is held down is waited for only now and then, so that a map's many blocks do not each pay for it.
    constexpr std::int64_t plateaus_between_waits = 100;

    Reading now = read();
    const bool was_held_down =
        held_down_.step_ns > 0 && now.at < held_down_.at + (plateaus_between_waits * longest_plateau);
    const double wanted_ns = was_held_down ? held_down_.step_ns : best_ns_;
    const Nanoseconds deadline = now.at + (most_plateaus * longest_plateau);
    Reading last_gain = now;
    while (now.step_ns > wanted_ns * tolerance && now.at < std::min(last_gain.at + longest_plateau, deadline)) {
        now = read();
        last_gain = now.step_ns * tolerance < last_gain.step_ns ? now : last_gain;
    }

    const double reached_ns = std::min(now.step_ns, last_gain.step_ns);
    if (!known() || reached_ns <= best_ns_ * tolerance) {
        best_ns_ = known() && reached_ns * tolerance >= best_ns_ ? best_ns_ : reached_ns;
        held_down_ = {};
    } else if (reached_ns > wanted_ns * tolerance) {
        held_down_ = {.step_ns = reached_ns, .at = now.at};
    }
}

} // namespace threadlat
