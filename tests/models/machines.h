// Model machines: a topology, and a few figures from which tests/models/slices.cpp makes up what a slice measures.
// A model proves logic, and never a figure. Tune nothing on one, and show none of its figures as a measurement.
#pragma once

#include "core/harness/os_traits.h"
#include "core/model/records.h"

namespace threadlat::models {

struct ModelMachine {
    struct IdleState {
        std::string name;
        Nanoseconds residency{}; ///< A CPU that is idle for so long enters it.
        Nanoseconds exit{};
    };

    std::string name;
    Topology topology;
    Facts facts;
    std::map<std::string_view, double> line_ns; ///< Moving a cache line, by the relation of the two CPUs.
    double small_core_factor = 1;               ///< How much longer all takes on any but the fastest kind of core.
    std::vector<IdleState> idle_states{};       ///< From the shallowest.
    double cold_clock_factor = 1;               ///< How much longer code takes after a long idle.
    double clock_step_ns = 1;
    double wake_ns = 2500;
    double thread_start_ns = 14'000;
    Nanoseconds time_slice = std::chrono::milliseconds(3);
    OsTraits os{.ticks = {.tick = std::chrono::milliseconds(4), .guesses_unseen_time = true}};
    bool has_a_browser = false;
};

/// Each of them quiet, and then with a browser open.
const std::vector<ModelMachine>& model_machines();

/// Throws std::out_of_range for an unknown name.
const ModelMachine& model_machine(std::string_view name);

} // namespace threadlat::models
