#include "core/harness/planning.h"

#include <algorithm>

namespace threadlat {

namespace {

/// A real-time thread that spins keeps every ordinary one off its CPU, and a slice has eight to sixteen gaps.
constexpr Nanoseconds longest_realtime_gap = std::chrono::milliseconds(10);

std::optional<Verdict> danger_of_priority(const Job& job) {
    if (!job.key.is_realtime()) {
        return std::nullopt;
    }
    if (job.key.setting.word(sweeps::placement) == placements::same_cpu) {
        return Verdict{.status = Status::skipped,
                       .reason = reasons::unsafe_priority,
                       .note = "Two real-time threads would spin on one CPU, where one can block the other for good.",
                       .remedy = by_option(sweeps::placement.option, placements::close_pair)};
    }
    if (job.key.setting.duration(sweeps::gap) > longest_realtime_gap) {
        return Verdict{.status = Status::skipped,
                       .reason = reasons::unsafe_priority,
                       .note = "A real-time thread would spin through each gap, and freeze its CPU for too long.",
                       .remedy = by_option(sweeps::gap.option, format_duration(longest_realtime_gap))};
    }
    if (job.key.threads() >= job.cpus.size() && job.key.setting.duration(sweeps::spin) > longest_realtime_gap) {
        return Verdict{.status = Status::skipped,
                       .reason = reasons::unsafe_priority,
                       .note = "A real-time worker would keep the others off its CPU for as long as it spins.",
                       .remedy = by_option(sweeps::spin.option, format_duration(longest_realtime_gap))};
    }
    return std::nullopt;
}

} // namespace

std::vector<Job> Planning::swept(const Job& job, const Sweep& sweep) const {
    std::vector<Job> jobs;
    for (const SweepValue& value : choices_.sweeps.at(sweep.option)) {
        jobs.emplace_back(job).key.setting.set(sweep, value);
    }
    return jobs;
}

void Planning::add(Job job) {
    if (auto danger = danger_of_priority(job)) {
        skip(std::move(job), std::move(*danger));
    } else {
        list_.jobs.push_back(std::move(job));
    }
}

void Planning::add_on_two_cpus(Job job, Remedy remedy) {
    if (cpus_.compact().size() > 1) {
        add(std::move(job));
        return;
    }
    skip(std::move(job), {.status = Status::skipped,
                          .reason = reasons::needs_two_cpus,
                          .note = "This needs two CPUs, and the run has one.",
                          .remedy = remedy});
}

} // namespace threadlat
