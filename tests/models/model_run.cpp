#include "tests/models/model_run.h"

#include "core/engine/estimate.h"
#include "core/engine/protocol.h"
#include "core/engine/remeasuring.h"
#include "core/engine/self_checks.h"
#include "core/questions/scenario.h"
#include "core/suites/stock_suites.h"
#include "tests/models/slices.h"

#include <algorithm>
#include <cmath>

namespace threadlat::models {
namespace {

using namespace std::chrono_literals;

PreparedRun prepare_on(const ModelMachine& model, const Facts& options) {
    Machine machine{.topology = model.topology,
                    .online = model.topology.cpus,
                    .last_present = model.topology.cpus.back(),
                    .facts = model.facts,
                    .overheads = {.thread = Nanoseconds(std::llround(3 * model.thread_start_ns)),
                                  .wake = Nanoseconds(std::llround(2 * model.wake_ns)),
                                  .record = 10us,
                                  .tick = model.os.ticks.tick}};
    std::ranges::set_difference(machine.online, isolated_cpus(model.facts), std::back_inserter(machine.inherited));
    PreparedRun run = prepare_run(options, machine, catalogue());
    run.header.machine = model.facts; // Without those of this process.
    return run;
}

} // namespace

const Catalogue& catalogue() {
    static const Catalogue stock(stock_suites(), all_recipes());
    return stock;
}

ModelRun::ModelRun(const ModelMachine& machine, const Facts& options)
    : machine_(machine), real_os_(std::exchange(os_traits(), machine.os)), run_(prepare_on(machine, options)) {}

void ModelRun::play_once(std::uint64_t seed, Nanoseconds& elapsed, const Deliver& deliver) const {
    const Plan plan = make_plan(run_.request, machine_.topology, run_.header.cpus, seed);
    const Layout layout(machine_.topology);
    const Nanoseconds began = elapsed;
    const auto add = [&](auto records) {
        for (auto& record : records) {
            deliver(std::move(record), elapsed);
        }
    };
    RunHeader header = run_.header;
    header.started = "2026-01-01T12:00:00Z";
    add(std::vector<Record>{
        header, Calibration{.clock = "model", .step_ns = machine_.clock_step_ns, .read_ns = 10, .syscall_ns = 100}});
    add(run_.warnings);
    add(check_clock_step({.step_ns = machine_.clock_step_ns}));
    for (const auto& [job, verdict] : plan.skipped) {
        add(slices_without_figures(job, verdict));
    }

    // A job's luck depends on its own tries alone, so that a change to one test moves no other's figures.
    std::map<const Job*, std::uint64_t> tries;
    Remeasurer remeasurer(run_.time_to_remeasure(Estimate(plan, run_.header.cpus.size(), run_.overheads).whole()));
    for (const Step& step : plan.steps) {
        Budget budget = step.budget;
        budget.samples = std::min(budget.samples, Budget::samples_per_slice);
        auto kept = remeasurer.measure(plan.jobs_of(step), [&](std::span<const Job> jobs, bool /*is_repeat*/) {
            Attempt tried;
            for (const Job& job : jobs) {
                Moment moment(machine_, layout, hash_of_job(job.key) + (seed << 40U), ++tries[&job]);
                const Nanoseconds took =
                    tried.outcomes.emplace_back(model_slice(job, budget, elapsed - began, moment)).elapsed.value();
                tried.wall = job.at_once > 1 ? std::max(tried.wall, took) : tried.wall + took;
            }
            elapsed += with_rest(tried.wall);
            return tried;
        });
        for (std::size_t index = 0; index < kept.size(); ++index) {
            add(slices_of(plan.jobs_of(step)[index], kept[index].outcome, !step.is_last));
            add(kept[index].outcome.stall_logs);
        }
    }
    deliver(RunEnd{.complete = true, .busy_program = machine_.has_a_browser ? "browser" : ""}, elapsed);
}

void ModelRun::play(std::uint64_t seed, const Deliver& deliver) const {
    Nanoseconds elapsed{};
    for (std::uint32_t repeat = 0; repeat < run_.expected_runs; ++repeat) {
        play_once((seed * most_repeats) + repeat, elapsed, deliver);
    }
}

Results ModelRun::results(std::uint64_t seed) const {
    Fold fold;
    play(seed, [&fold](Record record, Nanoseconds /*elapsed*/) { fold.add(std::move(record)); });
    fold.finish();
    return fold.results();
}

} // namespace threadlat::models
