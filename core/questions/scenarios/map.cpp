// The map's tiers and findings are its answer.
#include "core/questions/scenarios/list.h"

namespace threadlat {

Scenario map_scenario() {
    return {.recipe = {.id = "map",
                       .options = [](const ScenarioContext&) { return Facts{{"tests", std::string(usual_map_test)}}; }},
            .title = "Core map",
            .question = "Which cores belong together?",
            .inputs = {options::cpus},
            .picture = views::map,
            .shows_tables = true};
}

} // namespace threadlat
