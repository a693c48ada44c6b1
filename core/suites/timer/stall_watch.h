#pragma once

#include "core/harness/bench.h"
#include "core/suites/timer/stall_causes.h"
#include "platform/usage.h"

namespace threadlat {

/// One thread's watch on its CPU. Times are on the monotonic clock.
class StallWatch {
public:
    /// Takes its memory now. The watch ends early if it sees more stalls than there is room for.
    StallWatch(const Bench& bench, std::size_t room);

    /// On the thread, which must be pinned.
    void watch(Nanoseconds span);

    [[nodiscard]] const std::vector<SeenStall>& seen() const { return seen_; }
    /// How many gaps were under the threshold, and yet long enough for an interrupt or a switch.
    [[nodiscard]] std::uint64_t short_gaps() const { return short_gaps_; }

    /// With its times, and no stalls counted.
    [[nodiscard]] const StallTotals& totals() const { return totals_; }

private:
    /// What the OS has counted for the thread.
    struct Counts {
        platform::Ticks read_at = 0;
        std::uint64_t preemptions = 0;
        Nanoseconds cpu_time{};
    };

    [[nodiscard]] Counts read_counts(platform::Ticks now) const;
    [[nodiscard]] platform::Ticks usual_time_to_read_counts() const;
    [[nodiscard]] Nanoseconds to_time(platform::Ticks ticks) const;
    [[nodiscard]] bool is_at_a_tick(platform::Ticks time) const;
    void note(platform::Ticks from, platform::Ticks to);

    platform::Clock clock_;
    bool has_counts_;
    std::size_t room_;
    Nanoseconds tick_ = platform::tick_accounting().tick;
    Nanoseconds tick_offset_{};
    platform::Ticks began_ = 0;
    std::uint64_t short_gaps_ = 0;
    Counts counts_;
    StallTotals totals_;
    std::vector<SeenStall> seen_;
};

} // namespace threadlat
