#pragma once

// When the worker measures a slice again: after a pause, an accident or a disturbance.

#include "core/harness/suite.h"

#include <set>

namespace threadlat {

/// One try at a slice.
struct Attempt {
    std::vector<Outcome> outcomes; ///< Each has its `elapsed`.
    Nanoseconds wall{};
    bool paused = false;
};

class Remeasurer {
public:
    /// Measures these of a slice's jobs once. `is_repeat` says that the last try was disturbed.
    using Try = std::function<Attempt(std::span<const Job>, bool is_repeat)>;

    struct Kept {
        Outcome outcome;              ///< Its verdict includes any disturbance that is left.
        Nanoseconds discarded_time{}; ///< What the disturbed tries took.
    };

    /// Repeats of disturbed slices may take so long in all, with their share of the rests.
    explicit Remeasurer(Nanoseconds allowance) : allowance_(allowance) {}

    /// One for each job.
    std::vector<Kept> measure(std::span<const Job> jobs, const Try& attempt);

private:
    [[nodiscard]] bool is_worth_repeating(const Job& job, const Outcome& outcome) const;

    Nanoseconds allowance_;
    std::set<const Job*> flagged_; ///< Their rows are suspect already, whatever their later slices give.
};

} // namespace threadlat
