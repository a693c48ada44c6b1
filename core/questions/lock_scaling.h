#pragma once

#include "core/questions/answer.h"

namespace threadlat {

/// With how many threads std::mutex does most, and what it loses where its team first spans a further L3 group or
/// socket. Empty unless it was measured with three counts that have a CPU for each thread.
std::optional<Answer> find_lock_scaling(const Measurements& measurements);

} // namespace threadlat
