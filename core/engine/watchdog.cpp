#include "core/engine/watchdog.h"

#include "platform/pause.h"
#include "platform/scheduler.h"
#include "platform/usage.h"

#include <algorithm>
#include <utility>

namespace threadlat {
namespace {

Nanoseconds queue_time() { return platform::thread_queue_time().value_or(Nanoseconds{}); }

} // namespace

void PollTimer::restart() {
    queued_ = queue_time();
    suspended_ = platform::time_suspended();
    awake_at_ = platform::monotonic_now();
}

PollInterval PollTimer::lap() {
    const Nanoseconds now = platform::monotonic_now();
    const Nanoseconds suspended = platform::time_suspended();
    PollInterval poll{.elapsed = now - std::exchange(awake_at_, now),
                      .suspended = suspended - std::exchange(suspended_, suspended)};
    if (poll.overslept()) { // Only then, since this reads a file while the worker measures.
        const Nanoseconds queued = queue_time();
        poll.queued = queued - std::exchange(queued_, queued);
    }
    return poll;
}

void Watchdog::start(Nanoseconds patience, Nanoseconds overtime, Nanoseconds usual_time) {
    *this = {};
    patience_ = patience;
    overtime_ = overtime;
    usual_time_ = usual_time;
}

void Watchdog::saw_progress() {
    silent_ = {};
    is_convoy_ = is_convoy_ || waited_ > usual_time_;
}

void Watchdog::count(const PollInterval& poll) {
    // Whatever kept the supervisor from waking on time may have kept the worker from running.
    const Nanoseconds counted = std::min<Nanoseconds>(poll.elapsed, longest_poll);
    waited_ += counted;
    silent_ += counted;
    late_wakes_ += poll.overslept() ? 1 : 0;
    saw_suspend_ = saw_suspend_ || poll.held_suspend();
}

Watchdog::State Watchdog::state() const {
    // On an overcommitted host a convoy can spread into the kernel's own locks, and stop its threads for minutes.
    // Silence is then no evidence of a hang. A supervisor that wakes late again and again is the sign of such a host.
    constexpr int most_late_wakes_from_pauses = 3;
    if (silent_ > patience_) {
        return is_convoy_ || late_wakes_ > most_late_wakes_from_pauses ? State::too_slow : State::hung;
    }
    return waited_ > patience_ + overtime_ ? State::too_slow : State::waiting;
}

} // namespace threadlat
