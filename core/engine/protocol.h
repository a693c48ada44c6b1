#pragma once

// What passes between the supervisor and its worker, besides records.
//
// The supervisor sends the run's header and an Orders line. The worker answers with that header as its own build
// would write it, and then with records and these marks. After `rest` it waits for a newline: the front end has drawn.
// After `overran` it waits for a line with the time on the monotonic clock, in ns, at which the supervisor last woke
// from a pause.

#include "core/engine/plan.h"

#include <set>

namespace threadlat {

inline constexpr std::string_view worker_flag = "--worker";

inline constexpr std::string_view plan_mark = "#plan "; ///< Then the digest of the worker's plan.
inline constexpr std::string_view step_mark = "#step "; ///< Then the step, the first job and the count of jobs.
inline constexpr std::string_view rest_mark = "#rest";
inline constexpr std::string_view done_mark = "#done";
inline constexpr std::string_view progress_mark = "#progress"; ///< The slice is slow, but its threads get on.
inline constexpr std::string_view repeat_mark = "#repeat";     ///< A disturbed slice is measured again.
inline constexpr std::string_view pause_mark = "#pause";       ///< The worker was paused.
inline constexpr std::string_view overran_mark = "#overran";   ///< The slice took long enough to hold a pause.

struct Orders {
    std::uint64_t seed = 0;
    bool raw = false;
    std::int64_t began_ns = 0; ///< The start of the run, on the monotonic clock.
    std::size_t first_step = 0;
    std::int64_t repeat_time_ns = 0; ///< How long the worker may spend on measuring disturbed slices again.
    bool singly = false; ///< Take the first step's jobs one by one, to find out which of them kills the worker.
    std::set<std::uint32_t> settled{}; ///< Jobs to leave out: they have failed or been skipped.
    std::set<std::uint32_t> stepped{}; ///< Jobs that have had the first step already.
};

std::string encode_orders(const Orders& orders);
Orders decode_orders(std::string_view line);

/// A slice for each of the job's rows. It takes the samples out of the outcome, which must have its `elapsed`.
std::vector<Slice> slices_of(const Job& job, Outcome& outcome, bool more);
/// The rows of a job that gives no figures.
std::vector<Slice> slices_without_figures(const Job& job, const Verdict& verdict);

} // namespace threadlat
