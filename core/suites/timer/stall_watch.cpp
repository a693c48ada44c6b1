#include "core/suites/timer/stall_watch.h"

#include "core/harness/team.h"
#include "platform/interference.h"

#include <algorithm>

namespace threadlat {

using platform::Ticks;

StallWatch::StallWatch(const Bench& bench, std::size_t room)
    : clock_(bench.clock), has_counts_(bench.counts_switches), room_(room), totals_{.threshold = bench.stall_threshold},
      seen_(room) {
    seen_.clear(); // Its pages have been touched, so no page fault will pass for a stall.
}

Nanoseconds StallWatch::to_time(Ticks ticks) const { return Nanoseconds(std::llround(clock_.to_ns(ticks))); }

StallWatch::Counts StallWatch::read_counts(Ticks now) const {
    if (!has_counts_) {
        return {.read_at = now};
    }
    // Reading the CPU clock can end the thread's turn. Coming second, it leaves that switch for the next reading.
    const std::uint64_t preemptions = platform::thread_preemptions();
    return {.read_at = now, .preemptions = preemptions, .cpu_time = platform::thread_cpu_time()};
}

Ticks StallWatch::usual_time_to_read_counts() const {
    constexpr int tries = 8;
    Ticks least = std::numeric_limits<Ticks>::max();
    for (int attempt = 0; attempt < tries; ++attempt) {
        const Counts counts = read_counts(clock_.now());
        least = std::min(least, clock_.now() - counts.read_at);
    }
    return least;
}

/// Linux ticks at whole multiples of its tick on the monotonic clock, with an offset for each CPU.
bool StallWatch::is_at_a_tick(Ticks time) const {
    constexpr Nanoseconds tolerance = std::chrono::microseconds(10);
    const Nanoseconds monotonic = platform::monotonic_now() - to_time(clock_.now() - time);
    return (monotonic - tick_offset_ + tolerance) % tick_ < 2 * tolerance;
}

void StallWatch::note(Ticks from, Ticks to) {
    const Counts before = std::exchange(counts_, read_counts(to));
    const Nanoseconds lag = to_time(to - before.read_at) - (counts_.cpu_time - before.cpu_time);
    seen_.push_back({.at = totals_.from + to_time(from - began_),
                     .length = to_time(to - from),
                     .was_switched = counts_.preemptions != before.preemptions,
                     .cpu_clock_lag = has_counts_ ? lag : Nanoseconds{},
                     .began_at_a_tick = is_at_a_tick(from)});
}

void StallWatch::watch(Nanoseconds span) {
    // After a stall the caches are cold, and reading the counts takes many times as long as usual.
    constexpr Ticks largest_slowdown = 20;
    constexpr Nanoseconds least_allowance = std::chrono::microseconds(20);
    const platform::Clock clock = clock_;
    const Ticks threshold = clock.to_ticks(totals_.threshold);
    constexpr Nanoseconds shortest_switch = std::chrono::microseconds(1);
    const Ticks short_gap = clock.to_ticks(shortest_switch + Nanoseconds(std::llround(clock.read_ns + clock.step_ns)));
    tick_offset_ = platform::tick_offset(platform::current_cpu(), tick_);
    clock.spin_for(clock.to_ticks(warm_up_time));
    const Ticks longest_reading =
        threshold + std::max(largest_slowdown * usual_time_to_read_counts(), clock.to_ticks(least_allowance));

    counts_ = read_counts(clock.now());
    totals_.from = platform::monotonic_now();
    began_ = clock.now();
    const Ticks end = began_ + clock.to_ticks(span);
    Ticks last = began_;
    Ticks blind = 0;
    while (last < end && seen_.size() < room_) {
        Ticks now = clock.now();
        // The scheduler likes to switch at a system call, so a reading of the counts that takes far too long is a stall
        // as well. Any other is blind time.
        bool has_stalled = now - last > threshold;
        if (!has_stalled && now - last > short_gap) { // Or the next stall would be blamed on what made this gap.
            ++short_gaps_;
            counts_ = read_counts(now);
            last = now;
            now = clock.now();
            has_stalled = now - last > longest_reading;
            blind += has_stalled ? 0 : now - last;
        }
        while (has_stalled && seen_.size() < room_) {
            note(last, now);
            last = now;
            now = clock.now();
            has_stalled = now - last > longest_reading;
            if (!has_stalled) {
                blind += now - last;
            }
        }
        last = now;
    }
    totals_.until = totals_.from + to_time(last - began_);
    totals_.watched = to_time(last - began_ - blind);
}

} // namespace threadlat
