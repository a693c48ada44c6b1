// The default run. The headlines and the findings of its rows are its answer.
#include "core/questions/scenarios/list.h"

#include "core/questions/overview_plots.h"

namespace threadlat {
namespace {

/// Two headlines are best cases, so each is also tried briefly as an ordinary program meets it.
std::vector<ScenarioPart> overview_parts(const ScenarioContext& context) {
    const std::string sleeper = "wake.address-wait";
    const std::string starter = "thread.native";
    if (context.typed.contains(std::string(options::tests)) || context.tests.find(sleeper) == nullptr ||
        context.tests.find(starter) == nullptr) {
        return {};
    }
    return {{.tests = sleeper + "," + starter},
            {.tests = sleeper,
             .options = {{"gap", "10ms"}},
             .settled = {{"time", "500ms"}}}, // Long enough for the deepest idle state.
            {.tests = starter, .options = {{"placement", "unpinned"}}, .settled = {{"time", "100ms"}}}};
}

} // namespace

Scenario overview_scenario() {
    return {.recipe = {.id = "overview",
                       .options = [](const ScenarioContext&) { return Facts{}; },
                       .parts = overview_parts,
                       .goes_first = is_in_overview_plots},
            .title = "Overview",
            .question = "What does concurrency cost here?",
            .inputs = {options::cpus},
            .picture = views::cdf};
}

} // namespace threadlat
