// One side of a before and after. Figures differ more from process to process than inside one, so it takes a few
// samples in each of many short processes.
#include "core/questions/scenarios/list.h"

namespace threadlat {
namespace {

/// The map is measured in each of the repeats, and its pairs grow with the square of the CPUs.
constexpr std::size_t largest_map_of_a_gate = 32;

constexpr Nanoseconds time_of_a_gate = std::chrono::seconds(28);

constexpr std::uint64_t slices_of_an_unsteady_row = 3;

/// Linux's `menu` governor chooses an idle state by the last eight idle times.
constexpr std::uint8_t rounds_that_the_idle_governor_remembers = 8;

Facts gate_options(const ScenarioContext& /*context*/) {
    return {{"tests", "thread.native,wake.address-wait,wake.spin,contention.native-mutex,c2c.cas,timer.sleep"},
            {"repeat", "200"}};
}

/// With nothing to do between acquisitions, a mutex does best when one thread keeps it. A slower hand-over would then
/// read as a gain.
ScenarioPart contended_mutex(std::size_t cpus, bool crowds, Nanoseconds time) {
    const Facts team{{"threads", thread_counts({crowds ? 2 * cpus : cpus})}};
    ScenarioPart part{.tests = "contention.native-mutex",
                      .options = {{"hold", "100ns"}, {"think", "500ns"}, {"time", format_duration(time)}},
                      .crowds = crowds};
    (crowds ? part.settled : part.options).insert(team.begin(), team.end());
    return part;
}

/// Well past the deepest state's threshold. The gap is part of the row's key, and the change on trial may remove that
/// state, so nearly all machines get the same one.
Nanoseconds gap_for_deep_idle(Nanoseconds residency) {
    constexpr Nanoseconds usual_gap = std::chrono::milliseconds(2);
    return std::max(usual_gap, 2 * residency);
}

std::vector<ScenarioPart> gate_parts(const ScenarioContext& context) {
    return {
        {.tests = "thread.native", .options = {{"samples", "40"}}},
        {.tests = "wake.spin", .options = {{"samples", "30"}}},
        // Enough for a p99, which shows a wake-up that is late now and then.
        {.tests = "wake.address-wait", .options = {{"samples", "370"}}, .least_slices = slices_of_an_unsteady_row},
        {.tests = "wake.address-wait",
         .options = {{"gap", format_duration(gap_for_deep_idle(context.deepest_residency))}, {"samples", "8"}},
         .warm_up_rounds = rounds_that_the_idle_governor_remembers},
        // Here the scheduler chooses the CPU, and whether to preempt. The waker's cost is not recorded: it is five
        // times as high if the two happen to share a CPU, which is a toss of a coin in each process.
        {.tests = "wake.address-wait",
         .options = {{"placement", "unpinned"}, {"load", "cpu"}, {"samples", "24"}},
         .only_metric = metrics::latency,
         .least_slices = slices_of_an_unsteady_row},
        {.tests = "contention.native-mutex", .options = {{"threads", "1"}, {"time", "2ms"}}},
        contended_mutex(2, false, std::chrono::milliseconds(4)),
        // On two CPUs whatever the machine has, so that it is the same row with SMT on and off.
        contended_mutex(std::min<std::size_t>(2, context.cpus), true, context.sharing_time),
        {.tests = "c2c.cas", .options = {{"samples", "48"}}, .least_slices = slices_of_an_unsteady_row},
        // Under load, a sleep ends on time only if the scheduler preempts for it.
        {.tests = "timer.sleep", .options = {{"load", "none,cpu"}, {"samples", "7"}}},
    };
}

} // namespace

Scenario gate_scenario() {
    return {.recipe = {.id = "gate",
                       .options = gate_options,
                       .parts = gate_parts,
                       .time_limit = time_of_a_gate,
                       .largest_map = largest_map_of_a_gate,
                       .is_measured_twice = true},
            .title = "Before and after",
            .question = "Did my change make anything slower?",
            .inputs = {options::label}};
}

} // namespace threadlat
