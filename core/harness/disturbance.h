#pragma once

// The one rule for a disturbed slice: too much of the measured CPUs' time went to something that is not ours.
// The evidence depends on the threads of a CPU. For one that never slept, it is wall time less its CPU time. For one
// that slept, it is its time on the run queue. For any, it is wall time less their CPU time and the CPU's idle time.
// The first two can take in the exit from an idle state, or the thread's own interrupts, so the third must confirm
// them.

#include "core/model/row.h"
#include "core/text/quantities.h"

#include <span>

namespace threadlat {

inline constexpr double largest_foreign_share = 0.1;

/// What became of the time of a thread that had a CPU to itself.
struct ThreadAccount {
    Nanoseconds wall{};
    Nanoseconds cpu{};
    bool never_slept = false;
    std::uint64_t sleeps = 0;
    Nanoseconds queued{}; ///< Runnable and waiting. Zero where the OS does not tell.
};

/// What became of the time of the CPU, or the several, on which some of our threads ran.
struct CpuAccount {
    Nanoseconds capacity{}; ///< The wall time, times the CPUs.
    Nanoseconds own{};
    std::optional<Nanoseconds> idle{};
    Nanoseconds rounding{}; ///< How much too low `own` and `idle` together may read.
    std::optional<ThreadAccount> only_thread{};
};

/// The share of that time that surely went to something else.
double foreign_share(const CpuAccount& account);

/// `suspect` if that share is too large. `stolen_share` is the part of it that a virtual machine's host is known to
/// have taken.
Verdict check_foreign_share(double share, double stolen_share = 0);

/// What a team lost on one of its CPUs.
struct CpuLoss {
    double share = 0;
    double stolen_share = 0;
};

/// For one or two CPUs, it is the verdict of the worst. Among many CPUs one is nearly always a little disturbed, so a
/// wider team must also have lost as much of its whole time as such a pair has, or else half of one CPU's.
Verdict check_team(std::span<const CpuLoss> losses);

/// Whether a thread can sleep while it is watched. One that cannot is cheaper to watch, and can be on any system.
enum class Sleeps : std::uint8_t { never, maybe };

/// Keeps the account of the thread that made it.
class ThreadWatch {
public:
    ThreadWatch(Sleeps sleeps, bool os_counts_sleeps);

    /// Forgets what went before, such as a warm-up.
    void restart() { start_ = read(); }
    [[nodiscard]] ThreadAccount account() const;

private:
    [[nodiscard]] ThreadAccount read() const;

    Sleeps sleeps_;
    bool os_counts_sleeps_;
    ThreadAccount start_;
};

} // namespace threadlat
