// One side of a before and after. Figures differ more from process to process than inside one, so it takes a few
// samples in each of many short processes.
#include "core/analysis/answers/scenarios/list.h"

namespace threadlat {
namespace {

/// The map is measured in each of the repeats, and its pairs grow with the square of the CPUs.
constexpr std::size_t largest_map_of_a_gate = 32;

constexpr Nanoseconds time_of_a_gate = std::chrono::seconds(28);

constexpr std::uint64_t slices_of_an_unsteady_row = 3;

Facts gate_options(const ScenarioContext& /*context*/) {
    return {{"tests", "thread.native,wake.address-wait,wake.spin,contention.native-mutex,c2c.cas,timer.sleep"},
            {"repeat", "200"}};
}

std::vector<ScenarioPart> gate_parts(const ScenarioContext& context) {
    const std::string more_threads_than_cpus = thread_counts({2 * context.cpus});
    return {
        {.tests = "thread.native", .options = {{"samples", "40"}}},
        {.tests = "wake.spin", .options = {{"samples", "30"}}},
        // Enough for a p99, which shows a wake-up that is late now and then.
        {.tests = "wake.address-wait", .options = {{"samples", "370"}}},
        // Long enough for a deep idle state.
        {.tests = "wake.address-wait",
         .options = {{"gap", "1ms"}, {"samples", "12"}},
         .least_slices = slices_of_an_unsteady_row},
        // Here the scheduler chooses the CPU, and whether to preempt. The waker's cost is not recorded: it is five
        // times as high if the two happen to share a CPU, which is a toss of a coin in each process.
        {.tests = "wake.address-wait",
         .options = {{"placement", "unpinned"}, {"load", "cpu"}, {"samples", "24"}},
         .only_metric = metrics::latency,
         .least_slices = slices_of_an_unsteady_row},
        {.tests = "contention.native-mutex",
         .options = {{"threads", more_threads_than_cpus}, {"time", format_duration(context.sharing_time)}}},
        {.tests = "contention.native-mutex", .options = {{"threads", "1,2"}, {"time", "3ms"}}},
        {.tests = "c2c.cas", .options = {{"time", "100us"}}},
        // Under load, a sleep ends on time only if the scheduler preempts for it.
        {.tests = "timer.sleep", .options = {{"load", "none,cpu"}, {"samples", "7"}}},
    };
}

} // namespace

Scenario gate_scenario() {
    return {.id = "gate",
            .title = "Before and after",
            .question = "Did my change make anything slower?",
            .inputs = {options::label},
            .options = gate_options,
            .parts = gate_parts,
            .time_limit = time_of_a_gate,
            .largest_map = largest_map_of_a_gate,
            .is_measured_twice = true};
}

} // namespace threadlat
