// A scenario is a question, the options that measure it, and its answer. Each is a file in scenarios/.
#pragma once

#include "core/analysis/answers/answer.h"

#include <initializer_list>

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

struct Scenario {
    std::string_view id;
    std::string_view title; ///< "Busy machine"
    std::string_view question;
    std::vector<std::string_view> inputs{}; ///< The few options that someone who asks it will want to set.

    /// As they would be typed. What the user did type overrides them afterwards. A scenario takes at most 30 s on two
    /// CPUs, and 60 s on 64.
    Facts (*options)(const ScenarioContext&) = nullptr;

    /// Given wherever the rows allow, whichever options chose them. A run that asked this question gets an answer in
    /// any case, which may be that the data cannot decide.
    std::vector<Answer> (*answers)(const Measurements&, bool was_asked) = nullptr;

    /// Where one set of options cannot say what it measures.
    std::vector<ScenarioPart> (*parts)(const ScenarioContext&) = nullptr;

    /// Unless the user gives a count, its repeats end after about so long.
    std::optional<Nanoseconds> time_limit{};

    std::optional<std::size_t> largest_map{}; ///< In CPUs, where it is less than usual.
    bool takes_isolated_cpus = false;         ///< Unless the user names the CPUs.
    bool shows_tables = false;                ///< Whether its short report has the rows too.
    bool is_measured_twice = false;           ///< Before a change and after it. The comparison is then its answer.
};

/// In the order in which they are offered.
const std::vector<Scenario>& all_scenarios();

/// That of a run which names none.
inline const Scenario& usual_scenario() { return all_scenarios().front(); }

/// Null if the options name none that this program has.
const Scenario* scenario_of(const Facts& options);

/// Those of every scenario, with the one that was asked first.
std::vector<Answer> answers_of(const Measurements& measurements);

/// The answer that there is too little to go by. It gives the commonest doubt, or else says what is needed.
Answer no_answer(const Measurements& measurements, NoticeCode::Known code, std::string_view needs);

/// The values of a sweep in the run's options. It must be among them.
std::vector<std::int64_t> numbers_of(const Sweep& sweep, const ScenarioContext& context);

/// As --threads takes them, each once and within its limits.
std::string thread_counts(const std::vector<std::size_t>& counts);

} // namespace threadlat
