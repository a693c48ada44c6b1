#pragma once

// Turns the operations of several threads into a distribution over short windows of time. No thread watches the
// others: each notes its own batches, and the counts are added up afterwards.

#include "core/harness/os_traits.h"
#include "core/harness/team_jobs.h"

#include <algorithm>
#include <span>

namespace threadlat {

/// How long a window is, unless that would be too many of them or hold too few operations.
inline constexpr Nanoseconds usual_window = std::chrono::microseconds(100);

/// Under load a thread has its CPU only every other time slice, and a window must hold several of those. Otherwise the
/// median would be that of the running or of the waiting, by chance.
Nanoseconds window_under_load();

/// With more threads than CPUs, a convoy needs this long to form and show.
inline Nanoseconds convoy_time() { return os_traits().time_slice_factor * std::chrono::milliseconds(500); }

/// Where none can form, it is enough that each thread has several time slices.
inline Nanoseconds sharing_time() { return os_traits().time_slice_factor * std::chrono::milliseconds(20); }

struct WindowGrid {
    Nanoseconds span{};
    std::size_t windows = 0;
};

WindowGrid window_grid(const Job& job, const Budget& budget, Teamwork teamwork);

/// Flags a trial that is oversubscribed, and too short for a convoy to form.
Verdict check_convoy_time(const Job& job, const Budget& budget);

/// Flags a pass that held fewer operations than threads. Its waiters outlast it, and are then served early because the
/// others leave. Two threads are exempt: each waits for one holder only.
Verdict check_turns(const Job& job, double ops);

/// One thread's operations in each window.
class WindowCounts {
public:
    WindowCounts(const platform::Clock& clock, const WindowGrid& grid);

    void start_at(platform::Ticks start) { start_ = start; }
    [[nodiscard]] platform::Ticks span() const { return span_; }
    [[nodiscard]] platform::Ticks end() const { return start_ + span_; }

    /// Spreads a batch evenly over its time. A lone operation counts where it ends: most of a slow one's time is
    /// waiting, and counting that would credit all waiters with progress. What falls outside the grid is left out.
    void note(platform::Ticks from, platform::Ticks to, std::uint64_t ops);

    struct Window {
        double ops = 0;
        double reach = 0; ///< Where the last of them ended, in windows from the start.
    };
    [[nodiscard]] const std::vector<Window>& windows() const { return windows_; }
    /// Where the last operation before the start ended: zero or less.
    [[nodiscard]] std::optional<double> reach_before() const { return reach_before_; }

private:
    platform::Ticks start_ = 0;
    platform::Ticks span_;
    double windows_per_tick_;
    std::vector<Window> windows_;
    std::optional<double> reach_before_;
};

/// A sample is the number of threads times a window, divided by all their operations in it. Windows are joined where
/// they would hold under ten operations on average. A sample ends where its last operation did: with fixed edges, a
/// few slow operations could give only values a tenth apart.
Series per_operation_series(std::span<const WindowCounts> threads, const WindowGrid& grid);

/// Keeps a batch at about 10 µs, so that reading the clock after it costs next to nothing.
class BatchSize {
public:
    BatchSize(const platform::Clock& clock, std::uint64_t most)
        : target_(clock.to_ticks(std::chrono::microseconds(10))), most_(most) {}

    [[nodiscard]] std::uint64_t get() const { return size_; }
    void took(platform::Ticks time) {
        if (time < target_) {
            size_ = std::min(size_ * 2, most_);
        } else if (time > 4 * target_) {
            size_ = std::max<std::uint64_t>(1, size_ / static_cast<std::uint64_t>(time / (2 * target_)));
        }
    }

private:
    platform::Ticks target_;
    std::uint64_t most_;
    std::uint64_t size_ = 1;
};

} // namespace threadlat
