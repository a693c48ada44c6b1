#pragma once

#include "core/questions/scenario.h"

namespace threadlat {

// A line for each scenario, with the function that its file defines. The list is expanded twice: once to declare those
// functions, and once to call them.
#define THREADLAT_EACH_SCENARIO(ACTION)                                                                                \
    ACTION(overview_scenario)                                                                                          \
    ACTION(map_scenario)                                                                                               \
    ACTION(gate_scenario)                                                                                              \
    ACTION(busy_scenario)                                                                                              \
    ACTION(pool_scenario)                                                                                              \
    ACTION(frames_scenario)                                                                                            \
    ACTION(locks_scenario)                                                                                             \
    ACTION(stalls_scenario)

#define THREADLAT_DECLARE(function) Scenario function();

THREADLAT_EACH_SCENARIO(THREADLAT_DECLARE)

} // namespace threadlat
