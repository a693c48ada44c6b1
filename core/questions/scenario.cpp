#include "core/questions/scenario.h"
#include "core/questions/scenarios/list.h"
#include "core/text/words.h"
#include "core/wording/doubts.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <set>

namespace threadlat {

#define THREADLAT_CALL(function) function(),

const std::vector<Scenario>& all_scenarios() {
    static const std::vector<Scenario> all{THREADLAT_EACH_SCENARIO(THREADLAT_CALL)};
    return all;
}

std::vector<Recipe> all_recipes() {
    std::vector<Recipe> recipes;
    std::ranges::transform(all_scenarios(), std::back_inserter(recipes), &Scenario::recipe);
    return recipes;
}

const Scenario* find_scenario(std::string_view id) {
    const auto found = std::ranges::find(all_scenarios(), id, [](const Scenario& one) { return one.recipe.id; });
    return found == all_scenarios().end() ? nullptr : &*found;
}

const Scenario* scenario_of(const Facts& options) { return find_scenario(fact_in(options, options::scenario)); }

std::vector<Answer> answers_of(const Measurements& measurements) {
    std::vector<Answer> all;
    const Scenario* asked = scenario_of(measurements.header().options);
    const bool has_samples_to_advise = asked == nullptr || !asked->recipe.is_measured_twice;
    for (const Scenario& scenario : all_scenarios()) {
        if (scenario.answers != nullptr && has_samples_to_advise) {
            const bool was_asked = &scenario == asked;
            const std::vector<Answer> answers = scenario.answers(measurements, was_asked);
            all.insert(was_asked ? all.begin() : all.end(), answers.begin(), answers.end());
        }
    }
    for (Answer& answer : all) {
        answer.finding = with_omissions(answer, measurements);
        if (measurements.header().machine.contains("emulated_on")) {
            add_doubt(answer.finding, reasons::emulated);
        }
    }
    return all;
}

Answer no_answer(const Measurements& measurements, NoticeCode::Known code, std::string_view needs) {
    const auto doubt_of = [](const Measurement& row) {
        return row.verdict.is_evidence() ? std::nullopt : std::optional(row.verdict.reason);
    };
    const std::optional<Reason> reason = commonest(measurements.rows, doubt_of);
    if (!reason) {
        return {
            .finding = {.code = code, .pattern = fmt::format("It needs {}.", needs), .decision = "There is no answer"}};
    }
    const Verdict& cause = std::ranges::find(measurements.rows, reason, doubt_of)->verdict;
    return {.finding = {.code = code,
                        .pattern = "{reason}",
                        .data = {{"reason",
                                  as::Name(reason->text(), cause.note.empty() ? capitalised(plain_reason(*reason)) + "."
                                                                              : cause.note)}},
                        .remedy = cause.remedy,
                        .decision = "There is no answer"}};
}

std::vector<std::int64_t> numbers_of(const Sweep& sweep, const ScenarioContext& context) {
    std::vector<std::int64_t> numbers;
    for (const SweepValue& value : parse_sweep(sweep, fact_in(context.typed, sweep.option))) {
        numbers.push_back(std::get<std::int64_t>(value));
    }
    return numbers;
}

std::string thread_counts(const std::vector<std::size_t>& counts) {
    std::set<std::size_t> allowed;
    for (const std::size_t count : counts) {
        allowed.insert(std::clamp<std::size_t>(count, 1, sweeps::threads.most));
    }
    return fmt::format("{}", fmt::join(allowed, ","));
}

} // namespace threadlat
