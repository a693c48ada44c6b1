// A scenario is a question, the options that measure it, and its answer. Each is a file in scenarios/.
#pragma once

#include "core/model/recipe.h"
#include "core/model/view_id.h"
#include "core/questions/answer.h"

#include <cmath>

namespace threadlat {

struct Scenario {
    Recipe recipe;
    std::string_view title; ///< "Busy machine"
    std::string_view question;
    std::vector<std::string_view> inputs{}; ///< The few options that someone who asks it will want to set.

    /// Given wherever the rows allow, whichever options chose them. A run that asked this question gets an answer in
    /// any case, which may be that the data cannot decide.
    std::vector<Answer> (*answers)(const Measurements&, bool was_asked) = nullptr;

    ViewId::Known picture = views::ranking; ///< What its card mostly shows, for a sketch beside the question.
    bool shows_tables = false;              ///< Whether its short report has the rows too.
};

/// In the order in which they are offered.
const std::vector<Scenario>& all_scenarios();

/// Theirs, for a catalogue.
std::vector<Recipe> all_recipes();

/// That of a run which names none.
inline const Scenario& usual_scenario() { return all_scenarios().front(); }

/// Null if this program has none of that id.
const Scenario* find_scenario(std::string_view id);

/// Null if the options name none that this program has.
const Scenario* scenario_of(const Facts& options);

/// Those of every scenario, with the one that was asked first.
std::vector<Answer> answers_of(const Measurements& measurements);

/// The answer that there is too little to go by. It gives the commonest doubt, or else says what is needed.
Answer no_answer(const Measurements& measurements, NoticeCode::Known code, std::string_view needs);

/// The values of a sweep in the run's options. It must be among them.
std::vector<std::int64_t> numbers_of(const Sweep& sweep, const ScenarioContext& context);

/// About as many threads as real programs have in a pool, or at one lock. Far more only saturate every lock.
inline constexpr std::size_t usual_team_size = 8;

/// In doublings.
inline double distance_from_usual_team(std::size_t threads) {
    return std::abs(std::log2(static_cast<double>(threads) / usual_team_size));
}

/// As --threads takes them, each once and within its limits.
std::string thread_counts(const std::vector<std::size_t>& counts);

} // namespace threadlat
