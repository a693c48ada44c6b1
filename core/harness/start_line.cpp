#include "core/harness/start_line.h"

#include "core/harness/os_traits.h"

#include <algorithm>
#include <functional>
#include <set>

namespace threadlat {

Nanoseconds lead_time(const Job& job, Nanoseconds trial_time) {
    // Several of the scheduler's ticks, in which a fair lock's convoy forms.
    constexpr Nanoseconds oversubscribed_lead = std::chrono::milliseconds(34);
    const Nanoseconds usual =
        job.shares_cpus() ? os_traits().time_slice_factor * oversubscribed_lead : Warmth::settling_time;
    constexpr std::int64_t leads_in_a_short_trial = 4;
    return trial_time >= usual ? usual : std::max(warm_up_time, trial_time / leads_in_a_short_trial);
}

StartLine::StartLine(const platform::Clock& clock, std::size_t threads, Nanoseconds lead)
    : lead_(clock.to_ticks(lead)), missing_(threads) {}

void StartLine::arrive(const std::function<platform::Ticks()>& now) {
    if (--missing_ == 0) {
        start_ = now() + lead_;
        late_ = now() > start();
    }
}

Verdict StartLine::verdict() const {
    if (!late_) {
        return {};
    }
    return {.status = Status::suspect,
            .reason = reasons::short_trial,
            .note = "A thread was kept from its CPU as timing began. Use fewer threads, or close other programs.",
            .remedy = by_option(sweeps::threads.option)};
}

Verdict run_from_start_line(const Bench& bench, const WatchedTeam& team, StartLine& line,
                            const std::function<void(Member&)>& work) {
    // The first thread on each CPU warms its core.
    std::vector<Warmth*> warmths;
    std::set<CpuId> taken;
    for (const CpuList& affinity : team.affinities) {
        const bool is_first = taken.insert(affinity.front()).second;
        warmths.push_back(is_first ? &bench.warmth[affinity.front()] : nullptr);
    }
    Verdict verdict = run_watched(bench, team, [&](Member& member) {
        if (Warmth* warmth = warmths[member.index()]) {
            warmth->warm(bench.clock);
        }
        line.arrive([&bench] { return bench.clock.now(); });
        work(member);
    });
    verdict.worsen(line.verdict());
    return verdict;
}

} // namespace threadlat
