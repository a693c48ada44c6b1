#include "core/questions/lock_choice.h"

#include "core/text/quantities.h"

#include <algorithm>

namespace threadlat {
namespace {

using Crowding = LockStanding::Crowding;

/// The row with the fewest threads that are still more than the CPUs. Null if this row has too many itself.
const Measurement* crowded_row_of(const Measurements& measurements, const RowKey& key) {
    const std::size_t cpus = measurements.header().cpus.size();
    const std::vector<const Measurement*> teams = measurements.teams_like(key);
    const auto found =
        std::ranges::find_if(teams, [cpus](const Measurement* row) { return row->key.is_crowded(cpus); });
    return found == teams.end() || key.is_crowded(cpus) ? nullptr : *found;
}

const Measurement* waits_of(const Measurements& measurements, RowKey key) {
    key.metric = metrics::wait;
    return measurements.find_sound(key);
}

/// The least over the runs. Another program can hold a thread up in any run, but a lock that starves does so in each.
std::optional<double> recurring_longest_wait(const Measurement* waits) {
    std::vector<double> longest;
    for (const RunRow& one : waits != nullptr ? waits->runs.used : std::vector<RunRow>{}) {
        if (const auto ns = one.row->figures[Figure::max]) {
            longest.push_back(*ns);
        }
    }
    return longest.empty() ? std::nullopt : std::optional(std::ranges::min(longest));
}

/// A thread that shares its CPU can wait out the holder's time slice and then another's. Linux records no time slice,
/// since its own varies, and is a few milliseconds.
double several_time_slices_ns(const RunHeader& header) {
    constexpr double least_ns = 50e6;
    constexpr double several = 3;
    const std::string recorded = fact_in(header.machine, "time_slice");
    return std::max(least_ns, several * to_number(recorded.substr(0, recorded.find(" ns"))).value_or(0));
}

/// A thread starved if it got far less than its share, or waited while each of the others had very many turns.
bool has_starved_a_thread(const Measurements& measurements, const Measurement& row) {
    constexpr double least_fairness = 0.8;
    constexpr double most_turns_missed = 100;
    constexpr double longest_interruption_ns = 1e6;
    const bool shares_cpus = row.key.is_crowded(measurements.header().cpus.size()) || row.key.is_under_load();
    const double excusable_ns = shares_cpus ? several_time_slices_ns(measurements.header()) : longest_interruption_ns;
    return row.figures[Figure::fairness].value_or(1) < least_fairness ||
           recurring_longest_wait(waits_of(measurements, row.key)) >
               std::max(excusable_ns, most_turns_missed * row.ns());
}

/// `elapsed` is shared between a lock's two rows, and includes the second pass. So it is a little less than the first.
double trial_time_of(const Measurement& row) {
    return row.figures[Figure::elapsed].value_or(std::numeric_limits<double>::max());
}

/// As far as the crowded row shows by itself.
Crowding crowding_of(const Measurements& measurements, const Measurement& crowded) {
    const Reason& reason = crowded.verdict.reason;
    const bool made_under_a_round =
        reason == reasons::no_samples || (reason == reasons::short_trial && crowded.ns() > trial_time_of(crowded));
    if (reason == reasons::too_slow || reason == reasons::timeout || made_under_a_round) {
        return Crowding::collapses;
    }
    if (!crowded.is_usable()) {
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

/// Whether the one's whole interval lies a tenth below the other's.
bool is_surely_lower(const LockStanding& one, const LockStanding& other, Figure figure) {
    return one.row->figures[figure] && other.row->figures[figure] &&
           least_gain_of_a_lock * interval_of(*one.row, figure).high < interval_of(*other.row, figure).low;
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
        lock.longest_wait_ns = recurring_longest_wait(lock.waits);
        lock.starves = has_starved_a_thread(measurements, *standing.row);
        const Measurement* crowded = crowded_row_of(measurements, standing.row->key);
        lock.when_crowded = crowded != nullptr ? crowding_of(measurements, *crowded) : Crowding::holds_up;
        if (crowded != nullptr && crowded->is_usable()) {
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

LockChoice choose_lock(std::vector<LockStanding> locks) {
    prefer(locks, [](const LockStanding& lock) { return lock.when_crowded != Crowding::collapses; });
    prefer(locks, [](const LockStanding& lock) { return !lock.starves; });
    const auto mutex =
        std::ranges::find(locks, usual_lock, [](const LockStanding& lock) { return lock.row->key.test; });
    const LockStanding usual = mutex != locks.end() ? *mutex : locks.front();

    for (const LockStanding& lock : locks) { // The fastest first.
        if (least_gain_of_a_lock * lock.interval.high < usual.interval.low) {
            return {.lock = lock, .gain = LockChoice::Gain::throughput, .usual = usual};
        }
    }
    std::erase_if(locks, [&usual](const LockStanding& lock) {
        return lock.ns > least_gain_of_a_lock * usual.ns || !is_surely_lower(lock, usual, Figure::cpu_per_op);
    });
    if (locks.empty()) {
        return {.lock = usual, .usual = usual};
    }
    const auto cpu_time_of = [](const LockStanding& lock) { return lock.row->figures[Figure::cpu_per_op]; };
    return {.lock = std::ranges::min(locks, {}, cpu_time_of), .gain = LockChoice::Gain::cpu_time, .usual = usual};
}

} // namespace threadlat
