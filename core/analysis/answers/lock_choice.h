// How the locks of one setting stand against each other, and which to use.
#pragma once

#include "core/analysis/answers/ranking.h"

namespace threadlat {

inline constexpr std::string_view usual_lock = "contention.std-mutex";

struct LockStanding : Standing {
    explicit LockStanding(const Standing& standing) : Standing(standing) {}

    /// What it does with more threads than CPUs. Where that was not asked, it is taken to hold up.
    enum class Crowding : std::uint8_t { holds_up, starves, collapses, in_doubt };

    const Measurement* waits = nullptr;   ///< Null if they were not measured soundly.
    const Measurement* crowded = nullptr; ///< The same lock with more threads than CPUs, likewise.
    Crowding when_crowded = Crowding::holds_up;
    bool starves = false;
    std::optional<double> longest_wait_ns{}; ///< In a typical run.
};

/// The operations a second of all the row's threads, if each takes so long over one.
double throughput_of(const Measurement& row, double op_ns);
inline double throughput_of(const Measurement& row) { return throughput_of(row, row.ns()); }

/// With the highest throughput first.
std::vector<LockStanding> standings_of(const Measurements& measurements, const Ranking& ranking);

/// Of the locks that tie on throughput, it prefers in turn those that hold up when crowded, that starve no thread, that
/// use less CPU time, that do more when crowded, and that have shorter waits. If std::mutex is still among them, it is
/// that.
LockStanding choose_lock(std::vector<LockStanding> locks);

} // namespace threadlat
