// A stall is a gap, longer than a threshold, between two readings of the clock by a thread that does nothing else.
#pragma once

#include "core/model/row_key.h"

#include <map>

namespace threadlat {

inline constexpr Nanoseconds usual_stall_threshold = std::chrono::microseconds(10);

inline constexpr std::string_view stalls_test = "timer.stalls";

/// A likely cause. docs/method.md gives the evidence for each.
enum class StallCause : std::uint8_t { preempted, host, interrupt, unknown };
inline constexpr std::array<std::string_view, 4> stall_cause_names{"preempted", "host", "interrupt", "unknown"};

inline std::string_view name_of(StallCause cause) { return stall_cause_names[static_cast<std::size_t>(cause)]; }

/// The culprit of what the threads of --load take.
inline constexpr std::string_view own_load = "threadlat's load";
/// The culprit of stalls that begin at a tick of the scheduler's timer.
inline constexpr std::string_view timer_tick = "timer tick";
inline constexpr std::string_view windows_drivers = "DPCs and interrupts";
/// Joins the names of programs of which any may be the culprit.
inline constexpr std::string_view between_candidates = " or ";

struct Stall {
    Nanoseconds at{}; ///< When it began, from the start of the run.
    Nanoseconds length{};
    CpuId cpu = 0;
    StallCause cause = StallCause::unknown;
    Word culprit{}; ///< The program or interrupt that most likely took the CPU; empty if that is not known.

    bool operator==(const Stall&) const = default;
};

/// Exact totals of one row's stalls, whether or not each is kept.
struct StallTotals {
    struct OfCause {
        double count = 0;
        double lost_ns = 0;
        std::map<std::string, double> lost_to{}; ///< The part of it that each of the largest culprits took.
    };

    Nanoseconds threshold{};
    Nanoseconds from{}; ///< From the start of the run.
    Nanoseconds until{};
    Nanoseconds watched{}; ///< The part of that time in which a stall would have been seen.
    std::array<OfCause, stall_cause_names.size()> by_cause{};
    std::map<std::string, double> interrupts{}; ///< How many came from each of the busiest sources.

    void count(const Stall& stall);
    /// `later` must not begin before this does.
    void add(const StallTotals& later);
    [[nodiscard]] OfCause of_all_causes() const;
};

/// What one slice saw on one CPU, besides its histogram.
struct StallLog {
    RowKey key{};
    StallTotals totals{};
    std::vector<Stall> stalls{};
};

/// Keeps the longest stalls that it is given, in bounded memory. Of equals it keeps the earlier.
class LongestStalls {
public:
    static constexpr std::size_t most = 100'000;

    /// Returns whether the stall is kept, for now.
    bool add(const Stall& stall);

    [[nodiscard]] const std::vector<Stall>& in_any_order() const { return heap_; }
    [[nodiscard]] std::vector<Stall> in_order_of_time() const;

private:
    std::vector<Stall> heap_; ///< With the shortest on top.
};

/// The stalls of a part of one row's watch. The parts differ by as much as chance can move the whole.
struct StallStretch {
    double watched_ns = 0;
    double count = 0;
    double lost_ns = 0;
    double preempted_ns = 0;
    double worst_ns = 0;

    StallStretch& operator+=(const StallStretch& more);
};

/// A run's stalls.
struct Stalls {
    std::map<RowKey, StallTotals> totals{};
    std::map<RowKey, std::vector<StallStretch>> stretches{}; ///< In order of time. A day has a few hundred.
    LongestStalls longest{};

    void add(const StallLog& log);
    [[nodiscard]] double count() const;
};

} // namespace threadlat
