// What a slice of each suite would measure on a model machine. All of it is invented.
#pragma once

#include "tests/models/moment.h"

namespace threadlat::models {

/// `began` is the time since the start of the run.
Outcome model_slice(const Job& job, const Budget& budget, Nanoseconds began, Moment& moment);

/// Locks, counters and queues.
Outcome model_contention(const Job& job, const Budget& budget, Moment& moment);

} // namespace threadlat::models
