// What a scenario measures. It is all that the engine knows of one.
#pragma once

#include "core/model/records.h"
#include "core/model/row_key.h"
#include "core/model/test_list.h"

namespace threadlat {

/// What a scenario's options may depend on.
struct ScenarioContext {
    const TestList& tests;
    const Facts& typed;
    std::size_t cpus = 0;            ///< How many the run has.
    Nanoseconds convoy_time{};       ///< How long a trial must be to show a convoy on this system.
    Nanoseconds sharing_time{};      ///< The same for threads that share CPUs, and form no convoy.
    Nanoseconds deepest_residency{}; ///< The least idle time for the deepest idle state; zero if it is not known.
    // Only for its parts:
    std::size_t widest_team = 0; ///< The CPUs that are left beside a free core, where the machine can spare one.
    std::size_t cores_in_an_l3 = 0;
};

/// Some of a scenario's tests, with settings and a budget of their own.
struct ScenarioPart {
    std::string tests;
    Facts options{};                 ///< What the user typed overrides these.
    Facts settled{};                 ///< It does not override these.
    Metric only_metric{};            ///< Empty for all.
    std::uint64_t least_slices = 1;  ///< For a row that differs more from moment to moment than within one.
    bool crowds = false;             ///< Whether its threads go two to a CPU.
    std::uint8_t warm_up_rounds = 1; ///< The least that each slice of a wake-up leaves untimed.
};

struct Recipe {
    std::string_view id;

    /// As they would be typed. What the user did type overrides them afterwards. A scenario takes at most 30 s on up to
    /// 64 CPUs, and 60 s on 384.
    Facts (*options)(const ScenarioContext&) = nullptr;

    /// Where one set of options cannot say what it measures.
    std::vector<ScenarioPart> (*parts)(const ScenarioContext&) = nullptr;

    /// Jobs whose first slice opens the run, so that a window has something to show at once.
    bool (*goes_first)(const RowKey&) = nullptr;
    /// Unless the user gives a count, its repeats end after about so long.
    std::optional<Nanoseconds> time_limit{};

    std::optional<std::size_t> largest_map{}; ///< In CPUs, where it is less than usual.
    bool takes_isolated_cpus = false;         ///< Unless the user names the CPUs.
    bool is_measured_twice = false;           ///< Before a change and after it. The comparison is then its answer.
};

} // namespace threadlat
