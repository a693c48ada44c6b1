// Which of a file's runs belong together.
#pragma once

#include "core/model/results.h"

#include <vector>

namespace threadlat {

struct DistinctRun {
    const Run* run = nullptr;
    Reason apart{};          ///< Empty if it is pooled with the others.
    std::size_t place = 0;   ///< In the order of time.
    std::size_t sitting = 0; ///< Runs that follow each other with no break share one.
};

/// Each run once, from the earliest to the latest, in whichever order the file has them. The machine and the kernel
/// that most runs have are pooled, and the rest are set apart. Adds a warning for a repeated run and for one set apart.
std::vector<DistinctRun> distinct_runs(const Results& results, std::vector<Notice>& warnings);

} // namespace threadlat
