#pragma once

#include "core/engine/machine.h"
#include "core/engine/plan.h"
#include "core/files/columns.h"

namespace threadlat {

/// A request that has been checked against the machine, and is ready to run.
struct PreparedRun {
    Request request;
    RunHeader header;
    std::vector<Notice> warnings;
    Overheads overheads{};
    Nanoseconds estimate{};                  ///< Of all repeats.
    std::optional<Nanoseconds> time_limit{}; ///< No further repeat begins that would end later.
    /// In one side of a comparison, a disturbance may be the very change. So nothing is measured again for it.
    bool keeps_disturbed_slices = false;
    std::uint32_t expected_runs = 1;
    double expected_samples = 0;
    OwnSweeps own_sweeps{};
    std::optional<Notice> hint{}; ///< How to shorten the estimate.

    /// How long a worker may spend on measuring disturbed slices again, in a plan of this length.
    [[nodiscard]] Nanoseconds time_to_remeasure(Nanoseconds planned) const;
};

/// Throws UsageError.
PreparedRun prepare_run(const Facts& options, const Machine& machine, const Catalogue& catalogue);

/// A century, well inside what a count of nanoseconds can hold.
inline constexpr Nanoseconds longest_run = std::chrono::hours(24) * 36'500;

} // namespace threadlat
