#pragma once

// How the supervisor tells a hang from a convoy that is only slow, and both from a pause.

#include "core/text/quantities.h"
#include "platform/scheduler.h"

namespace threadlat {

/// The supervisor sleeps no longer than this at a time. Most slices are shorter, so it seldom wakes during one.
inline constexpr std::chrono::milliseconds longest_poll{250};

/// Waking later than this is a pause. It is longer than a wait for a CPU, and than the 100 ms for which a CPU quota
/// stops a process unless its period was changed.
inline Nanoseconds shortest_pause() { return platform::time_slice_factor() * std::chrono::milliseconds(200); }

/// What passed while the supervisor slept once.
struct PollInterval {
    Nanoseconds elapsed{};   ///< On the monotonic clock.
    Nanoseconds queued{};    ///< Of that, at most so much was spent waiting for a CPU.
    Nanoseconds suspended{}; ///< Which Linux leaves out of that clock.

    [[nodiscard]] bool overslept() const { return elapsed - queued > longest_poll + shortest_pause(); }
    [[nodiscard]] bool held_suspend() const { return suspended > shortest_pause(); }
    [[nodiscard]] bool held_pause() const { return overslept() || held_suspend(); }
};

/// Times the calling thread's polls.
class PollTimer {
public:
    PollTimer() { restart(); }

    /// After work of the caller's own, which can take any time.
    void restart();
    /// What has passed since the last call.
    PollInterval lap();

private:
    Nanoseconds awake_at_{};
    Nanoseconds queued_{};
    Nanoseconds suspended_{};
};

class Watchdog {
public:
    enum class State : std::uint8_t { waiting, hung, too_slow };

    /// A slice has hung once it has shown no progress for `patience`. One that does may take `overtime` longer.
    /// A sound slice is over within `usual_time`.
    void start(Nanoseconds patience, Nanoseconds overtime, Nanoseconds usual_time = Nanoseconds::max());
    void saw_progress();
    void count(const PollInterval& poll);

    [[nodiscard]] State state() const;
    [[nodiscard]] Nanoseconds patience() const { return patience_; }
    [[nodiscard]] Nanoseconds waited() const { return waited_; }
    /// Whether the machine was suspended during the slice. That can set the cycle counter back, and a thread that
    /// waits for it then seems to hang.
    [[nodiscard]] bool saw_suspend() const { return saw_suspend_; }

private:
    Nanoseconds patience_{};
    Nanoseconds overtime_{};
    Nanoseconds usual_time_{};
    Nanoseconds waited_{};
    Nanoseconds silent_{};
    int late_wakes_ = 0;
    bool is_convoy_ = false; ///< Whether it still made progress when it should long have been over.
    bool saw_suspend_ = false;
};

} // namespace threadlat
