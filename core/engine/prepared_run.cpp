#include "core/engine/prepared_run.h"

#include "core/engine/estimate.h"
#include "core/engine/self_checks.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {

namespace {

/// From this length on, a map is worth a word about measuring its pairs side by side.
constexpr Nanoseconds long_map = std::chrono::seconds(10);

bool takes(const Test& test, const Suite& suite, std::string_view option) {
    const bool is_of_suite =
        std::ranges::count(suite.sweeps, option, &Sweep::option) != 0 || std::ranges::count(suite.options, option) != 0;
    return is_of_suite && std::ranges::count(test.ignored_options, option) == 0;
}

void warn_of_unused_options(PreparedRun& run, const Facts& options, const Catalogue& catalogue) {
    for (const auto& typed : options) {
        const std::string& option = typed.first;
        const auto is_taker = [&](const Test& test) {
            return takes(test, *catalogue.find_suite(suite_of(test.id)), option);
        };
        const bool is_used = std::ranges::any_of(run.request.tests, [&](const Test* test) { return is_taker(*test); });
        const std::string takers = catalogue.selection_of(is_taker);
        if (!is_used && !takers.empty()) {
            run.warnings.push_back(
                {.code = warnings::unused_option,
                 .text = fmt::format("The option {} changes none of the chosen tests. It applies to {}.", option,
                                     fmt::join(split(takers, ','), ", "))});
        }
    }
}

void describe_jobs(PreparedRun& run, const Plan& plan) {
    std::uint32_t at_once = 1;
    for (const Job& job : plan.jobs) {
        add_own_sweeps(run.own_sweeps, job.key);
        at_once = std::max(at_once, job.key.cpu_b ? job.at_once : 1); // Only pairs have the choice.
    }
    for (const auto& skipped : plan.skipped) {
        add_own_sweeps(run.own_sweeps, skipped.first.key);
    }
    if (at_once > 1) { // Among the facts, since `compare` lists those that differ.
        run.header.machine["parallel"] = fmt::to_string(at_once);
    }
    if (run.request.threshold != usual_stall_threshold) {
        run.header.machine["stall_threshold"] = format_duration(run.request.threshold);
    }
}

} // namespace

Nanoseconds PreparedRun::time_to_remeasure(Nanoseconds planned) const {
    // It may lengthen a run by half at most, and runs often finish before their estimate.
    constexpr double share = 0.4;
    return keeps_disturbed_slices ? Nanoseconds{} : std::chrono::duration_cast<Nanoseconds>(share * planned);
}

PreparedRun prepare_run(const Facts& options, const Machine& machine, const Catalogue& catalogue) {
    PreparedRun run{.request = parse_request(options, catalogue),
                    .header = {.label = options.contains("label") ? options.at("label") : "",
                               .machine = machine.facts,
                               .topology = machine.topology},
                    .warnings = check_environment(machine.facts),
                    .overheads = machine.overheads};
    run.warnings.insert(run.warnings.end(), machine.warnings.begin(), machine.warnings.end());
    run.header.cpus = choose_cpus(run.request, machine, run.warnings);
    run.header.options = with_scenario(options, catalogue, run.header.cpus.size());
    run.request = parse_request(run.header.options, catalogue);
    run.header.options.erase("label");
    describe_process(run.header, run.request);
    const Plan plan = make_plan(run.request, machine.topology, run.header.cpus, 0);
    run.warnings.insert(run.warnings.end(), plan.warnings.begin(), plan.warnings.end());
    warn_of_unused_options(run, options, catalogue);
    describe_jobs(run, plan);
    const Estimate estimate(plan, run.header.cpus.size(), run.overheads);
    const Nanoseconds each = estimate.whole();
    if (each > longest_run / run.request.repeat) {
        throw UsageError("this run would take a century: ask for less time or fewer repeats");
    }
    run.estimate = each * run.request.repeat;
    const Recipe& recipe = run.request.recipe;
    run.keeps_disturbed_slices = recipe.is_measured_twice;
    if (recipe.time_limit && !options.contains(std::string(options::repeat))) {
        run.time_limit = recipe.time_limit;
        run.estimate = std::min(run.estimate, std::max(*recipe.time_limit, each));
    }
    const std::int64_t runs = run.estimate / std::max(each, Nanoseconds(1));
    run.expected_runs = static_cast<std::uint32_t>(runs);
    const Nanoseconds of_maps = estimate.one_at_a_time() * runs;
    const bool has_room = machine.topology.groups(Level::core).size() >= 4 && run.header.cpus.size() >= 4;
    if (of_maps >= long_map && has_room && !options.contains(std::string(options::parallel))) {
        run.hint = Notice{.text = fmt::format("The map takes {} of that, and far less with its pairs side by side.",
                                              format_wait(of_maps)),
                          .remedy = by_option(options::parallel, "auto")};
    }
    run.expected_samples = plan.expected_samples() * static_cast<double>(runs);
    return run;
}

} // namespace threadlat
