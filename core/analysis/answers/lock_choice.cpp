#include "core/analysis/answers/lock_choice.h"

#include <algorithm>

namespace threadlat {
namespace {

// How far behind the best a lock may be, and still tie with it.
constexpr double tie_of_throughputs = 1.05;
constexpr double tie_of_cpu_times = 1.1;
constexpr double tie_when_crowded = 1.1;
constexpr double tie_of_tails = 1 + tie_margin_of_tails;

using Crowding = LockStanding::Crowding;

bool is_crowded(const RowKey& key, std::size_t cpus) { return cpus != 0 && key.threads() > cpus; }

/// The row with the fewest threads that are still more than the CPUs. Null if this row has too many itself.
const Measurement* crowded_row_of(const Measurements& measurements, const RowKey& key) {
    const std::size_t cpus = measurements.header().cpus.size();
    const auto is_it = [&](const Measurement& row) {
        return row.key.test == key.test && is_crowded(row.key, cpus) &&
               row.key.without(sweeps::threads) == key.without(sweeps::threads);
    };
    const auto found = std::ranges::find_if(measurements.rows, is_it);
    return found == measurements.rows.end() || is_crowded(key, cpus) ? nullptr : &*found;
}

const Measurement* waits_of(const Measurements& measurements, RowKey key) {
    key.metric = metrics::wait;
    return measurements.find_sound(key);
}

/// The median over the runs, since any one wait may hold a stall of the whole machine.
std::optional<double> typical_longest_wait(const Measurement* waits) {
    std::vector<double> longest;
    for (const RunRow& one : waits != nullptr ? waits->runs.used : std::vector<RunRow>{}) {
        if (const auto ns = one.row->figures[Figure::max]) {
            longest.push_back(*ns);
        }
    }
    return longest.empty() ? std::nullopt : std::optional(quantile_of(longest, 0.5));
}

/// A thread starved if it got far less than its share, or waited while each of the others had very many turns.
bool has_starved_a_thread(const Measurements& measurements, const Measurement& row) {
    constexpr double least_fairness = 0.8;
    constexpr double most_turns_missed = 100;
    constexpr double longest_interruption_ns = 1e6;
    constexpr double several_time_slices_ns = 50e6;
    const bool shares_cpus = is_crowded(row.key, measurements.header().cpus.size()) || row.key.is_under_load();
    const double excusable_ns = shares_cpus ? several_time_slices_ns : longest_interruption_ns;
    return row.figures[Figure::fairness].value_or(1) < least_fairness ||
           typical_longest_wait(waits_of(measurements, row.key)) > std::max(excusable_ns, most_turns_missed * row.ns());
}

/// As far as the crowded row shows by itself.
Crowding crowding_of(const Measurements& measurements, const Measurement& crowded) {
    if (crowded.verdict.reason == reasons::too_slow || crowded.verdict.reason == reasons::timeout) {
        return Crowding::collapses;
    }
    if (!crowded.is_sound()) {
        return Crowding::in_doubt;
    }
    return has_starved_a_thread(measurements, crowded) ? Crowding::starves : Crowding::holds_up;
}

/// Keeps the locks that pass, unless none does.
template <typename Passes> void prefer(std::vector<LockStanding>& locks, Passes passes) {
    if (std::ranges::any_of(locks, passes)) {
        std::erase_if(locks, std::not_fn(passes));
    }
}

/// Keeps those whose cost is within a factor of the least, unless some have none.
template <typename CostOf> void prefer_least(std::vector<LockStanding>& locks, double tie, CostOf cost_of) {
    if (const std::optional<double> least = cost_of(std::ranges::min(locks, {}, cost_of))) {
        prefer(locks, [&](const LockStanding& lock) { return cost_of(lock) <= tie * *least; });
    }
}

} // namespace

double throughput_of(const Measurement& row, double op_ns) {
    return 1e9 * static_cast<double>(row.key.threads().value_or(1)) / op_ns;
}

std::vector<LockStanding> standings_of(const Measurements& measurements, const Ranking& ranking) {
    std::vector<LockStanding> locks;
    double best_when_crowded = 0;
    for (const Standing& standing : ranking) {
        LockStanding& lock = locks.emplace_back(standing);
        lock.waits = waits_of(measurements, standing.row->key);
        lock.longest_wait_ns = typical_longest_wait(lock.waits);
        lock.starves = has_starved_a_thread(measurements, *standing.row);
        const Measurement* crowded = crowded_row_of(measurements, standing.row->key);
        lock.when_crowded = crowded != nullptr ? crowding_of(measurements, *crowded) : Crowding::holds_up;
        if (crowded != nullptr && crowded->is_sound()) {
            lock.crowded = crowded;
            best_when_crowded = std::max(best_when_crowded, throughput_of(*crowded));
        }
    }
    // More threads can slow every lock. One collapses if it loses half, and another lock does twice as well.
    for (LockStanding& lock : locks) {
        if (lock.crowded != nullptr &&
            2 * throughput_of(*lock.crowded) < std::min(throughput_of(*lock.row), best_when_crowded)) {
            lock.when_crowded = Crowding::collapses;
        }
    }
    return locks;
}

LockStanding choose_lock(std::vector<LockStanding> locks) {
    prefer_least(locks, tie_of_throughputs, [](const LockStanding& lock) { return std::optional(lock.ns); });
    prefer(locks, [](const LockStanding& lock) { return lock.when_crowded != Crowding::collapses; });
    prefer(locks, [](const LockStanding& lock) { return lock.when_crowded == Crowding::holds_up; });
    prefer(locks, [](const LockStanding& lock) { return !lock.starves; });
    prefer_least(locks, tie_of_cpu_times,
                 [](const LockStanding& lock) { return lock.row->figures[Figure::cpu_per_op]; });
    prefer_least(locks, tie_when_crowded, [](const LockStanding& lock) {
        return lock.crowded != nullptr ? std::optional(lock.crowded->ns()) : std::nullopt;
    });
    prefer_least(locks, tie_of_tails, [](const LockStanding& lock) {
        return lock.waits != nullptr ? lock.waits->figures[Figure::p99] : std::nullopt;
    });
    prefer(locks, [](const LockStanding& lock) { return lock.row->key.test == usual_lock; });
    return locks.front();
}

} // namespace threadlat
