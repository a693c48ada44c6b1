#include "core/engine/plan.h"

#include "core/harness/background_load.h"
#include "core/harness/os_traits.h"
#include "core/text/errors.h"

#include <cmath>
#include <fmt/format.h>
#include <random>
#include <set>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

// A plan is held in memory, by the supervisor and by the worker. These keep it to a few hundred megabytes.
constexpr std::uint64_t most_settings = 200'000;
constexpr std::uint64_t most_steps = 4'000'000;

/// Short enough that curves grow smoothly, and that a disturbance spoils little.
constexpr Nanoseconds usual_slice = 50ms;
/// A thread that shares its CPU with the load gets half of it.
constexpr std::int64_t slowdown_under_load = 2;

/// A step, and where it falls in the run, from 0 to 1.
using PlacedStep = std::pair<double, Step>;

std::int64_t scale_of(Preset preset) {
    constexpr std::array<std::int64_t, preset_names.size()> scales{1, 5, 20};
    return scales[static_cast<std::size_t>(preset)];
}

Budget budget_of(const Timing& timing, const Request& request) {
    if (!request.samples || !timing.counts_samples) {
        return request.time ? Budget{.time = *request.time} : timing.preset;
    }
    // A convoy can take a million times longer over a sample than the rest, so a count of samples has a cap on time.
    constexpr std::int64_t largest_slowdown = 8;
    constexpr Nanoseconds least_cap = 2s;
    const Nanoseconds usual = timing.sample * static_cast<std::int64_t>(*request.samples);
    const Nanoseconds cap =
        timing.whole_trial ? std::max(usual, *timing.whole_trial) : std::max(largest_slowdown * usual, least_cap);
    return {.time = request.time.value_or(cap), .samples = *request.samples};
}

Nanoseconds expected_time(const Timing& timing, const Budget& budget) { return timing.time_for(budget, timing.sample); }

std::uint64_t slice_count(const Timing& timing, const Budget& budget, std::uint64_t least) {
    const Nanoseconds expected = expected_time(timing, budget);
    const std::int64_t of_usual_length = (expected + usual_slice - 1ns) / usual_slice;
    const std::int64_t most = expected / std::max(timing.shortest_slice, 1ns);
    const auto wanted = static_cast<std::uint64_t>(std::min(of_usual_length, most));
    return std::min(std::max(wanted, least), budget.samples);
}

/// How many of these jobs are measured together with the first: its block, or as much of it as fits between two rests.
std::uint32_t block_size(std::span<const Job> jobs, Nanoseconds each) {
    const Job& lead = jobs.front();
    const auto belongs = [&lead](const Job& job) {
        return lead.block && job.test == lead.test && job.block == lead.block && job.key.setting == lead.key.setting;
    };
    const auto fits = [&](std::uint32_t count) { return lead.at_once > 1 || each * count <= measuring_stretch / 2; };
    std::uint32_t count = 1;
    while (count < jobs.size() && belongs(jobs[count]) && fits(count + 1)) {
        ++count;
    }
    return count;
}

std::uint64_t part_of(std::uint64_t whole, std::uint64_t part, std::uint64_t parts) {
    if (whole == Budget::unlimited) {
        return whole;
    }
    return (whole / parts) + (part < whole % parts ? 1 : 0);
}

/// Above 0 and below 1. The standard's distributions differ between libraries, and the window and the worker may have
/// different ones.
double random_share(std::mt19937_64& random) {
    constexpr std::uint64_t steps = 4096;
    return static_cast<double>(1 + (random() % (steps - 1))) / steps;
}

std::map<std::string_view, std::int64_t> count_jobs_by_suite(const std::vector<Job>& jobs) {
    std::map<std::string_view, std::int64_t> counts;
    const Test* test = nullptr;
    std::int64_t* count = nullptr;
    for (const Job& job : jobs) {
        if (count == nullptr || job.test != test) { // Not for each of a large map's pairs.
            test = job.test;
            count = &counts[job.key.suite()];
        }
        *count += job.shares_cpus() ? 0 : 1;
    }
    return counts;
}

Timing timing_of(const Job& job, const RunSize& size) {
    Timing timing = job.test->timing(job, size);
    if (job.key.is_under_load()) {
        constexpr std::int64_t ticks_in_a_slice = 12; // Starting and ending the load takes several.
        timing.shortest_slice = std::max(timing.shortest_slice, ticks_in_a_slice * os_traits().ticks.tick);
        timing.each_slice += cost_of_load(size);
        timing.sample_here = Cost{.fixed = slowdown_under_load * timing.sample};
    }
    return timing;
}

/// Load and priority are the same for every suite that takes them, so no suite has to sweep them itself.
std::vector<Job> under_each_condition(const Test& test, const Suite& suite, const Planning& planning) {
    std::vector<Job> jobs{{.test = &test, .key = {.test = test.id}}};
    for (const Sweep* condition : {&sweeps::load, &sweeps::priority}) {
        if (std::ranges::count(suite.sweeps, condition) == 0) {
            continue;
        }
        for (const Job& job : std::exchange(jobs, {})) {
            std::ranges::move(planning.swept(job, *condition), std::back_inserter(jobs));
        }
    }
    return jobs;
}

const Suite& suite_with(const Test& test, const Request& request) {
    return **std::ranges::find(request.suites, suite_of(test.id), &Suite::id);
}

/// Refuses before any job is made. A map's pairs have a limit of their own.
void check_size(const Request& request) {
    double settings = 0;
    for (const Test* test : request.tests) {
        double of_test = 1;
        for (const Sweep* sweep : suite_with(*test, request).sweeps) {
            const bool applies = std::ranges::count(test->ignored_options, sweep->option) == 0;
            const std::size_t values = request.choices.sweeps.at(sweep->option).size();
            of_test *= applies && values > 1 ? static_cast<double>(values) : 1;
        }
        settings += of_test;
    }
    if (settings > most_settings) {
        throw UsageError(fmt::format("this run has {:.0f} measurements, and the limit is {}: give its options fewer "
                                     "values, or choose fewer tests",
                                     settings, most_settings));
    }
}

/// A job, or a block of jobs, with its whole budget and the number of slices that it is cut into.
struct Stint {
    Step whole;
    std::uint64_t slices = 1;
};

/// Of the jobs from `first_job` on.
std::vector<Stint> stints_of(Plan& plan, std::uint32_t first_job, const Request& request, std::size_t cpus) {
    const auto jobs_by_suite = count_jobs_by_suite(plan.jobs);
    std::vector<Stint> stints;
    for (std::uint32_t first = first_job; first < plan.jobs.size(); first += stints.back().whole.job_count) {
        const Job& job = plan.jobs[first];
        const RunSize size{.scale = scale_of(request.choices.preset),
                           .cpus = static_cast<std::int64_t>(cpus),
                           .jobs_in_suite = std::max<std::int64_t>(1, jobs_by_suite.at(job.key.suite()))};
        const Job* before = first > first_job ? &plan.jobs[first - 1] : nullptr;
        const bool continues_blocks = job.block && before != nullptr && before->block && before->test == job.test &&
                                      before->key.setting == job.key.setting;
        if (!continues_blocks) {
            plan.timings.push_back(timing_of(job, size));
        }
        const Timing& timing = plan.timings.back();
        const Budget budget = budget_of(timing, request);
        const std::uint64_t slices = slice_count(timing, budget, request.least_slices);
        const Nanoseconds each = expected_time(timing, budget) / static_cast<std::int64_t>(slices);
        stints.push_back({.whole = {.test = job.test,
                                    .first_job = first,
                                    .job_count = block_size(std::span(plan.jobs).subspan(first), each),
                                    .timing = static_cast<std::uint32_t>(plan.timings.size() - 1),
                                    .budget = budget},
                          .slices = slices});
    }
    return stints;
}

/// Two parts can have a job in common, once the user's options have overridden theirs. The first keeps it.
void add_jobs_of(const Request& part, const Topology& topology, const CpuList& cpus, Plan& plan) {
    JobList own;
    Planning planning(part.choices, topology, cpus, own);
    for (const Test* test : part.tests) {
        for (Job& job : under_each_condition(*test, suite_with(*test, part), planning)) {
            job.only_metric = part.only_metric;
            job.warm_up_rounds = part.warm_up_rounds;
            test->add_jobs(job, planning);
        }
    }
    if (plan.jobs.empty() && plan.skipped.empty()) { // A large map's jobs are too many to sort or to move one by one.
        static_cast<JobList&>(plan) = std::move(own);
        return;
    }
    std::set<RowKey> planned;
    const auto note = [&](const Job& job) {
        if (std::ranges::count(part.tests, job.test) != 0) {
            planned.insert(job.key);
        }
    };
    std::ranges::for_each(plan.jobs, note);
    std::ranges::for_each(plan.skipped, note, &std::pair<Job, Verdict>::first);
    std::ranges::copy_if(own.jobs, std::back_inserter(plan.jobs),
                         [&](const Job& job) { return !planned.contains(job.key); });
    std::ranges::copy_if(own.skipped, std::back_inserter(plan.skipped),
                         [&](const auto& one) { return !planned.contains(one.first.key); });
    for (Notice& warning : own.warnings) {
        warn_once(plan.warnings, std::move(warning));
    }
}

void check_length(const std::vector<Stint>& stints) {
    std::uint64_t steps = 0;
    for (const Stint& stint : stints) {
        steps += stint.slices;
    }
    if (steps > most_steps) {
        const auto hours = [](std::uint64_t slices) { return static_cast<double>(slices) * (usual_slice / 1.0h); };
        throw UsageError(fmt::format("this run would measure for about {:.0f} h, and the limit is {:.0f} h: ask for "
                                     "fewer tests, CPUs or samples, or for less time",
                                     hours(steps), std::floor(hours(most_steps))));
    }
}

/// Each job's slices are spread over the whole run, in random order, so that heat and load fall on all alike. Blocks
/// keep their order, which is what keeps their cores warm.
std::vector<PlacedStep> slices_of(const std::vector<Stint>& stints, const std::vector<Job>& jobs, const Recipe& recipe,
                                  std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<PlacedStep> placed;
    for (const auto& [whole, slices] : stints) {
        Step step = whole;
        for (std::uint64_t slice = 0; slice < slices; ++slice) {
            step.budget = {.time = whole.budget.time / static_cast<std::int64_t>(slices),
                           .samples = part_of(whole.budget.samples, slice, slices),
                           .trips = part_of(whole.budget.trips, slice, slices),
                           .time_of_all_slices = whole.budget.time};
            step.is_last = slice + 1 == slices;
            const Job& job = jobs[step.first_job];
            const double offset = job.block ? 0 : random_share(random);
            const double place_in_shift = (static_cast<double>(slice) + offset) / static_cast<double>(slices);
            const bool opens_the_run = slice == 0 && recipe.goes_first != nullptr && recipe.goes_first(job.key);
            placed.emplace_back(opens_the_run ? -1 : (job.shift + place_in_shift) / job.shifts, step);
        }
    }
    return placed;
}

} // namespace

Nanoseconds with_rest(Nanoseconds time) {
    return time + std::min(rest_time, time * (rest_time / 1ms) / (measuring_stretch / 1ms));
}

Nanoseconds longest_slice(const Timing& timing) { return std::max(measuring_stretch, timing.longest_slice); }

Nanoseconds Plan::stretch() const {
    Nanoseconds budgets{};
    for (const Step& step : steps) {
        budgets += expected_time(timing_of(step), step.budget) * step.job_count;
    }
    return budgets <= measuring_stretch ? 2 * measuring_stretch : measuring_stretch;
}

double Plan::expected_samples() const {
    double total = 0;
    for (const Step& step : steps) {
        const Timing& timing = timing_of(step);
        const auto each = static_cast<double>(expected_time(timing, step.budget) / timing.sample);
        total += each * step.job_count * static_cast<double>(step.test->metrics.size());
    }
    return total;
}

Plan make_plan(const Request& request, const Topology& topology, const CpuList& cpus, std::uint64_t seed) {
    check_size(request);
    Plan plan;
    std::vector<Stint> stints;
    for (const Request& part : parts_of(request, RunCpus(topology, cpus))) {
        const auto first_job = static_cast<std::uint32_t>(plan.jobs.size());
        add_jobs_of(part, topology, cpus, plan);
        std::ranges::move(stints_of(plan, first_job, part, cpus.size()), std::back_inserter(stints));
    }
    check_length(stints);
    std::vector<PlacedStep> placed = slices_of(stints, plan.jobs, request.recipe, seed);
    std::ranges::stable_sort(placed, {}, &PlacedStep::first);
    std::ranges::transform(placed, std::back_inserter(plan.steps), &PlacedStep::second);
    return plan;
}

} // namespace threadlat
