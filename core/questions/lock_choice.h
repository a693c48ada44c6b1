// How the locks of one setting stand against each other, and which to use.
#pragma once

#include "core/questions/ranking.h"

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
    std::optional<double> longest_wait_ns{}; ///< Each run had one as long.
};

/// The operations a second of all the row's threads, if each takes so long over one.
double throughput_of(const Measurement& row, double op_ns);
inline double throughput_of(const Measurement& row) { return throughput_of(row, row.ns()); }

/// With the highest throughput first.
std::vector<LockStanding> standings_of(const Measurements& measurements, const Ranking& ranking);

/// A smaller gain comes and goes from one program to the next.
inline constexpr double least_gain_of_a_lock = 1.1;

struct LockChoice {
    enum class Gain : std::uint8_t { none, throughput, cpu_time };

    LockStanding lock;
    Gain gain = Gain::none; ///< In what it is surely better than the usual one.
    LockStanding usual;     ///< std::mutex, or else the fastest that was left.
};

/// First it drops the locks that collapse when crowded, and then those that starve a thread, unless none would be left.
/// Then it keeps the usual lock, unless another is surely better by a tenth, in throughput or else in CPU time.
LockChoice choose_lock(std::vector<LockStanding> locks);

} // namespace threadlat
