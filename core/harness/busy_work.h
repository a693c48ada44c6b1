#pragma once

#include "core/harness/work_chain.h"
#include "core/text/quantities.h"
#include "platform/clock.h"

#include <functional>

namespace threadlat {

/// What a step takes on this core right now. Takes some 20 µs.
double chain_step_ns(const platform::Clock& clock);

/// Brings the calling thread's core up to speed.
class Warmth {
public:
    /// Most systems raise the clock in steps up to this far apart, so a first call takes at least as long.
    static constexpr Nanoseconds settling_time = std::chrono::milliseconds(10);

    /// How long a core may show no gain and still speed up: longer than that where a governor looks less often.
    static Nanoseconds patience();

    /// What a step of work took, and when that was.
    struct Reading {
        double step_ns = 0;
        Nanoseconds at{};
    };

    /// The first call runs until the core's speed has stopped rising. Later ones end once it is back at its best.
    void warm(const platform::Clock& clock);
    void warm(const std::function<Reading()>& read, Nanoseconds longest_plateau);

    [[nodiscard]] bool known() const { return best_ns_ > 0; }
    [[nodiscard]] double best_ns() const { return best_ns_; }

private:
    double best_ns_ = 0;
    Reading held_down_{}; ///< Where a wait for the best last ended in vain, as under a limit on power.
};

} // namespace threadlat
