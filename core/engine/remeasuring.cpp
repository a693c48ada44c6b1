#include "core/engine/remeasuring.h"

#include "core/engine/plan.h"

#include <algorithm>

namespace threadlat {
namespace {

constexpr int most_further_tries = 2;
/// A tool that limits CPU use by stopping the process again and again would pause every try.
constexpr int most_tries_with_pauses = 4;

/// A container's manager can reset a process's affinity, and a thread can fail to start, just once.
bool may_have_met_an_accident(const Outcome& outcome) {
    return outcome.verdict.reason == reasons::pin_failed || outcome.verdict.reason == reasons::resource_limit;
}

/// A try that held a pause is worth nothing. Even its failure may be only a connection that timed out.
Attempt without_pause(std::span<const Job> jobs, const Remeasurer::Try& attempt, bool is_repeat) {
    Attempt last = attempt(jobs, is_repeat);
    for (int tries = 1; last.paused && tries < most_tries_with_pauses; ++tries) {
        last = attempt(jobs, false);
    }
    if (last.paused) {
        for (Outcome& outcome : last.outcomes) {
            outcome.verdict.worsen({.status = Status::suspect,
                                    .reason = reasons::paused,
                                    .note = "The process was paused each time that it measured this, so the figures "
                                            "include a pause. Let it run without stopping it."});
        }
    }
    return last;
}

} // namespace

bool Remeasurer::is_worth_repeating(const Job& job, const Outcome& outcome) const {
    const bool could_mend_it = outcome.verdict.has_figures() && !flagged_.contains(&job);
    return outcome.disturbance.status != Status::ok && could_mend_it &&
           with_rest(outcome.elapsed.value()) <= allowance_;
}

std::vector<Remeasurer::Kept> Remeasurer::measure(std::span<const Job> jobs, const Try& attempt) {
    Attempt first = without_pause(jobs, attempt, false);
    if (std::ranges::any_of(first.outcomes, may_have_met_an_accident)) {
        first = without_pause(jobs, attempt, false);
    }
    std::vector<Kept> all;
    all.reserve(jobs.size());
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        Kept& kept = all.emplace_back(Kept{.outcome = std::move(first.outcomes[index])});
        for (int repeats = 0; repeats < most_further_tries && is_worth_repeating(jobs[index], kept.outcome);
             ++repeats) {
            Attempt again = without_pause(jobs.subspan(index, 1), attempt, true);
            allowance_ -= with_rest(again.wall);
            kept.discarded_time += kept.outcome.elapsed.value();
            kept.outcome = std::move(again.outcomes.front());
        }
        if (kept.outcome.disturbance.status != Status::ok) {
            flagged_.insert(&jobs[index]);
            // Of two doubts the first is kept, and a disturbance is often the cause of the other.
            const Verdict own = std::exchange(kept.outcome.verdict, kept.outcome.disturbance);
            kept.outcome.verdict.worsen(own);
        }
    }
    return all;
}

} // namespace threadlat
