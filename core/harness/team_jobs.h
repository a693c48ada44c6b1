// The jobs and the timing of tests in which a team of threads runs for a fixed time.
#pragma once

#include "core/harness/suite.h"

namespace threadlat {

/// What a team's threads do with each other.
enum class Teamwork : std::uint8_t {
    independent,  ///< None waits for another.
    passes_items, ///< They have a second pass, for single latencies.
    takes_turns,  ///< The same, and each may wait for all the others, as at a lock.
};

/// A copy of the job for so many threads, with its CPUs.
Job team_of(Job job, std::size_t threads, const Planning& planning);

struct ThreadCounts {
    std::size_t fewest = 1;
    bool shows_convoys = false; ///< Whether even the quick preset has a team with two threads to a CPU.
};

/// A copy of the job for each of --threads' values. Without those, the counts double up to the widest team.
std::vector<Job> teams_of(const Job& job, const Planning& planning, const ThreadCounts& counts);

/// `quick_time` is the quick preset's budget where each thread has a CPU.
Timing team_timing(const Job& job, const RunSize& size, Teamwork teamwork, Nanoseconds quick_time);

/// On an overcommitted host all the busy CPUs can queue for one lock in the kernel, and each turn there waits for every
/// other virtual CPU to have had its own. No thread makes progress meanwhile.
Nanoseconds silence_on_a_crowded_host(std::int64_t busy_cpus);

/// A team's second pass lasts this part of its first.
inline constexpr std::int64_t second_pass_divisor = 4;

} // namespace threadlat
