// What one probe of a guest's host read in each run of two sides.
#pragma once

#include "core/analysis/compare/series.h"
#include "core/stats/covariates.h"

#include <functional>

namespace threadlat {

/// Fewer runs say nothing of a host's state.
inline constexpr std::ptrdiff_t least_runs_in_a_state = 3;

class ProbeReadings {
public:
    ProbeReadings(Figure probe, const std::vector<RunValue>& base, const std::vector<RunValue>& next);

    /// False if too many runs of a side lack a reading. Then nothing else may be asked.
    [[nodiscard]] bool are_enough() const;

    /// Only those that were taken.
    [[nodiscard]] const TwoSides& taken() const { return taken_; }

    /// Whether each side has readings both below and above the other's median.
    [[nodiscard]] bool overlap() const;

    using Scale = std::function<double(double reading)>;

    /// Each run's reading, on this scale. A run that was not probed has its side's mean.
    [[nodiscard]] TwoSides on_scale(const Scale& scale) const;
    [[nodiscard]] TwoSides logarithms() const;

private:
    TwoSides of_each_run_; ///< Zero where there is none.
    TwoSides taken_;
};

} // namespace threadlat
