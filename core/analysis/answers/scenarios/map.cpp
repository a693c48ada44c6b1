// The map's tiers and findings are its answer.
#include "core/analysis/answers/scenarios/list.h"

namespace threadlat {

Scenario map_scenario() {
    return {.id = "map",
            .title = "Core map",
            .question = "Which cores belong together?",
            .inputs = {options::cpus},
            .options = [](const ScenarioContext&) { return Facts{{"tests", std::string(usual_map_test)}}; },
            .shows_tables = true};
}

} // namespace threadlat
