// The load of --load: one busy thread of ordinary priority on each of the run's CPUs.
#pragma once

#include "core/harness/suite.h"

namespace threadlat {

/// The size of all the `memory` load's buffers together. Zero stands for a cache of unknown size.
std::uint64_t memory_load_bytes(std::uint64_t last_level_cache_bytes, std::optional<std::uint64_t> available_bytes);

/// `suspect` if so much of the buffers fits into the caches that they would not load the memory.
Verdict check_load_size(std::uint64_t buffer_bytes, std::uint64_t last_level_cache_bytes);

/// `suspect` if the process, with its load and its measuring threads, kept the CPUs too little busy.
Verdict check_load_ran(Nanoseconds cpu_time, Nanoseconds capacity);

/// Measures a slice of jobs that have one setting, beside the load that it names. The load has ended when this returns.
std::vector<Outcome> measure_beside_load(Bench& bench, std::span<const Job> jobs, const Budget& budget);

/// What starting and ending the load adds to each slice.
Cost cost_of_load(const RunSize& size);

} // namespace threadlat
