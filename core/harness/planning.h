// What a suite knows and does when it turns a test into jobs.
#pragma once

#include "core/harness/job.h"
#include "core/harness/placement.h"

#include <map>

namespace threadlat {

enum class Preset : std::uint8_t { quick, standard, thorough };

/// What the user chose, as far as it shapes a test's jobs.
struct Choices {
    Preset preset = Preset::quick;
    bool names_cpus = false;
    std::optional<std::size_t> largest_map{};  ///< A scenario's limit on a serial map, which holds for named CPUs too.
    bool crowds = false;                       ///< Whether teams get the placement `crowded`.
    std::optional<std::uint32_t> parallel = 1; ///< How many jobs to measure at once. Empty for as many as fit.
    std::map<std::string_view, std::vector<SweepValue>> sweeps{}; ///< By option: as typed, or else the defaults.
};

struct JobList {
    std::vector<Job> jobs{};
    std::vector<std::pair<Job, Verdict>> skipped{};
    std::vector<Notice> warnings{};
};

class Planning {
public:
    Planning(const Choices& choices, const Topology& topology, const CpuList& cpus, JobList& list)
        : choices_(choices), cpus_(topology, cpus), list_(list) {}

    [[nodiscard]] const Choices& choices() const { return choices_; }
    [[nodiscard]] const RunCpus& cpus() const { return cpus_; }

    /// A copy of the job for each of the sweep's values. None if it has no default, and the user gave none.
    [[nodiscard]] std::vector<Job> swept(const Job& job, const Sweep& sweep) const;

    void make_room_for(std::size_t jobs) { list_.jobs.reserve(list_.jobs.size() + jobs); }
    /// Skips the job if its real-time threads could freeze a CPU.
    void add(Job job);
    void skip(Job job, Verdict why) { list_.skipped.emplace_back(std::move(job), std::move(why)); }
    /// Once, however many tests give it.
    void warn(Notice warning) { warn_once(list_.warnings, std::move(warning)); }

    /// Skips the job if the run has only one CPU.
    void add_on_two_cpus(Job job, Remedy remedy = by_option(options::cpus));

private:
    const Choices& choices_;
    RunCpus cpus_;
    JobList& list_;
};

} // namespace threadlat
