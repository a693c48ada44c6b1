// What the stalls of one CPU come to, over all the runs that count.
#pragma once

#include "core/analysis/measurement.h"

namespace threadlat {

// A CPU is quiet within both limits. An ordinary timer tick stays far below them, and one time slice of another program
// far above.
inline constexpr Nanoseconds longest_quiet_stall = std::chrono::microseconds(100);
inline constexpr double largest_quiet_loss = 0.001;

/// A culprit, or all the stalls of one cause whose culprit is not known.
struct StallSource {
    StallCause cause = StallCause::unknown;
    std::string culprit{};
    double lost_ns = 0;
};

struct StallSummary {
    const Measurement* row = nullptr;
    StallStretch whole{};
    std::vector<StallStretch> stretches{}; ///< In order of time. A CSV has one for each run.

    // A CSV has none of these.
    double spanned_ns = 0;
    std::vector<StallSource> sources{}; ///< The largest first.
    std::map<std::string, double> interrupts{};

    [[nodiscard]] double share_of(double lost_ns) const { return lost_ns / whole.watched_ns; }
    [[nodiscard]] double lost_share() const { return share_of(whole.lost_ns); }
    [[nodiscard]] bool is_quiet() const;
};

/// Empty unless the row is a watch that conclusions may rest on. One that was cut short still tells of the time that it
/// watched.
std::optional<StallSummary> stall_summary_of(const Measurement& row);

/// The steady time between the source's stalls, if there is one.
std::optional<double> period_of(const StallSummary& summary, const StallSource& source);

} // namespace threadlat
