// How long a thread pool's workers should spin before they sleep, and how it should wake them.
#include "core/questions/ranking.h"
#include "core/questions/scenarios/list.h"
#include "core/text/words.h"
#include "core/wording/display.h"
#include "core/wording/plain_names.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <ranges>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

constexpr NoticeCode::Known fanout_advice{"fanout-advice"};
constexpr NoticeCode::Known spin_advice{"spin-advice"};
constexpr std::string_view spin_needs = "a pool with and without a spin";
constexpr Nanoseconds time_for_pools = 26s;

using Rivals = std::vector<const Measurement*>;

Nanoseconds distance_from_usual(Nanoseconds gap) {
    return std::chrono::abs(gap - Nanoseconds(std::get<std::int64_t>(default_of(sweeps::gap))));
}

Facts pool_options(const ScenarioContext& /*context*/) {
    return {{"tests", "fanout"}, {"gap", "10us,100us,1ms"}, {"repeat", "10"}};
}

/// One worker, four, about the usual count, one L3 group and all. The caller has a CPU too. The first is the nearest to
/// the usual count that fits.
std::vector<std::size_t> usual_counts(const ScenarioContext& context) {
    constexpr std::size_t few = 4;
    const std::size_t all = std::max<std::size_t>(context.widest_team, 2) - 1;
    const std::size_t in_an_l3 = std::clamp<std::size_t>(context.cores_in_an_l3, 2, all + 1) - 1;
    const std::size_t lead = distance_from_usual_team(in_an_l3) < 0.5 ? in_an_l3 : std::min(usual_team_size, all);
    std::vector<std::size_t> counts{lead};
    for (const std::size_t count : {std::size_t{1}, few, in_an_l3, all}) {
        if (std::ranges::count(counts, count) == 0) {
            counts.push_back(count);
        }
    }
    return counts;
}

/// At a known gap there are two real choices: to sleep at once, or to spin until the next job has surely come. That
/// comes only when the last worker has run, so a larger pool must spin for longer.
void add_pool(std::vector<ScenarioPart>& parts, std::size_t workers, Nanoseconds gap, const std::string& typed_spins) {
    constexpr Nanoseconds least_overshoot = 20us;
    constexpr Nanoseconds for_each_further_worker = 5us;
    constexpr Nanoseconds time_with_a_spin = 30ms;
    constexpr std::int64_t fewest_rounds = 10;
    const Nanoseconds overshoot = least_overshoot + (static_cast<std::int64_t>(workers - 1) * for_each_further_worker);
    const Nanoseconds past_the_gap = std::min(gap + std::max(gap, overshoot), Nanoseconds(sweeps::spin.most));
    const auto add_part = [&](const std::string& tests, const std::string& spins, Nanoseconds time) {
        parts.push_back(
            {.tests = tests,
             .options = {{"time", format_duration(std::max(time, fewest_rounds * gap))}},
             .settled = {{"threads", thread_counts({workers})}, {"gap", format_duration(gap)}, {"spin", spins}}});
    };
    add_part("fanout.spin", "0", time_with_a_spin);
    add_part("fanout", "0", sleeping_pool_trial);
    add_part("fanout", typed_spins.empty() ? format_duration(past_the_gap) : typed_spins, time_with_a_spin);
}

/// There is time for two counts at every gap. Of more that the user did not ask for, only the first gets them all.
std::vector<ScenarioPart> pool_parts(const ScenarioContext& context) {
    const bool has_typed_counts = context.typed.contains(std::string(sweeps::threads.option));
    std::vector<std::size_t> counts = usual_counts(context);
    if (has_typed_counts) {
        const std::vector<std::int64_t> typed = numbers_of(sweeps::threads, context);
        counts.assign(typed.begin(), typed.end());
    }
    const std::vector<std::int64_t> gaps_ns = numbers_of(sweeps::gap, context);
    const std::int64_t main_gap_ns =
        std::ranges::min(gaps_ns, {}, [](std::int64_t ns) { return distance_from_usual(Nanoseconds(ns)); });
    std::vector<ScenarioPart> parts;
    for (const std::size_t workers : counts) {
        for (const std::int64_t gap_ns : gaps_ns) {
            if (has_typed_counts || counts.size() <= 2 || workers == counts.front() || gap_ns == main_gap_ns) {
                add_pool(parts, workers, Nanoseconds(gap_ns), fact_in(context.typed, sweeps::spin.option));
            }
        }
    }
    return parts;
}

Nanoseconds gap_of(const Measurement& row) { return row.key.setting.duration(sweeps::gap); }
Nanoseconds spin_of(const Measurement& row) { return row.key.setting.duration(sweeps::spin); }
std::size_t workers_of(const Measurement& row) { return row.key.threads().value_or(1); }

/// The caller has a CPU of its own.
bool shares_cpus(const Measurement& row, std::size_t cpus) {
    return (cpus != 0 && workers_of(row) >= cpus) || row.key.is_under_load();
}

/// " on 1 CPU". Empty if each worker has its own.
std::string crowding_of(const Measurement& row, std::size_t cpus) {
    return cpus > 1 && workers_of(row) >= cpus ? " on " + count_of(cpus - 1, "CPU") : "";
}

/// "4 workers on 1 CPU, with 100 µs between jobs"
std::string describe_pool(const Measurement& row, std::size_t cpus) {
    const std::string conditions = plain_conditions(row.key);
    return fmt::format("{}{}, with {} between jobs{}", count_of(workers_of(row), "worker"), crowding_of(row, cpus),
                       format_round_time(gap_of(row)), conditions.empty() ? "" : ", " + conditions);
}

Answer answer_about(const Measurement& row, NoticeCode::Known code, std::size_t cpus) {
    const std::string pool = describe_pool(row, cpus);
    return {.finding = {.code = code,
                        .data = {{"setting", as::Name(pool)},
                                 {"threads", as::Count(workers_of(row))},
                                 {"gap_ns", as::ChosenTime{gap_of(row)}},
                                 {"spin_ns", as::ChosenTime{spin_of(row)}},
                                 {"latency_ns", as::Time{row.ns()}}}},
            .setting = pool};
}

/// With one worker every way makes one call, so the plainest stands for all.
const Measurement& best_way(const Rivals& ways) {
    return workers_of(*ways.front()) == 1 ? *ways.front() : *rank(ways).front().row;
}

Answer advise_on_waking(const Rivals& ways, std::size_t cpus) {
    const Ranking ranking = rank(ways);
    const Measurement& best = best_way(ways);
    Answer answer = answer_about(best, fanout_advice, cpus);
    answer.evidence = keys_of(ranking);
    BarChart chart = chart_of(ranking, "Time until the last worker runs");
    Finding& finding = answer.finding;
    finding.add("For {setting}, the last one runs after {latency_ns}.", {{"best", as::Names{{name_of(best.test)}}}});
    if (workers_of(best) == 1) {
        finding.decide("Any way of waking will do");
        finding.add(" The ways differ only with more workers.");
        for (Bar& bar : chart.bars) {
            bar.is_chosen = false;
        }
    } else {
        finding.decide(leaders_of(ranking).size() == 1 ? "Wake the workers with {best}"
                                                       : "No way of waking is surely faster than {best}");
        add_rivals(finding, ranking);
        finding.remedy = remedy_for(ranking);
    }
    answer.blocks = {chart};
    add_doubt(finding, {&best});
    return answer;
}

/// A spinning pool can be faster than a coarse clock shows. Its median is then 0, which means under one step.
bool is_under_a_step(const Measurement& row) {
    return spin_of(row) != 0ns && row.verdict.reason == reasons::coarse_clock && row.figures[Figure::p50] == 0;
}

double latency_of(const Measurement& row) {
    return is_under_a_step(row) ? row.figures[Figure::resolution].value_or(0) : row.ns();
}

double cpu_share_of(const Measurement& row) { return row.figures[Figure::cpu_share].value_or(0); }

/// A slow wake-up lengthens the round, so a worker's share of its CPU alone would flatter sleeping.
double cpu_ns_for_a_job(const Measurement& row) {
    return cpu_share_of(row) *
           (static_cast<double>(gap_of(row).count()) + row.figures[Figure::mean].value_or(row.ns()));
}

/// The two spins worth choosing, of those that were tried with one way of waking. They may be the same.
struct SpinChoices {
    explicit SpinChoices(const Rivals& tried) : spins(tried), for_cpu(std::ranges::min(tried, {}, cpu_ns_of)) {
        Rivals fastest = tried;
        std::erase_if(fastest, [](const Measurement* row) { return !is_under_a_step(*row); });
        if (fastest.empty()) {
            std::ranges::transform(leaders_of(rank(tried)), std::back_inserter(fastest), &Standing::row);
        }
        for_latency = std::ranges::min(fastest, {}, cpu_ns_of);
    }

    static double cpu_ns_of(const Measurement* row) { return cpu_ns_for_a_job(*row); }

    Rivals spins;
    const Measurement* for_cpu;
    const Measurement* for_latency = nullptr;
};

/// A spin that mostly ran out measures a sleeping pool.
bool slept_anyway(const Measurement& row) { return spin_of(row) != 0ns && row.figures[Figure::parked] > 0.5; }

/// "sleep at once", or "spin for 200 µs".
std::string choice_in_words(const Measurement& row) {
    return spin_of(row) == 0ns ? "sleep at once" : "spin for " + format_round_time(spin_of(row));
}

Answer advise_on_spinning(const SpinChoices& choices, std::size_t cpus) {
    const Measurement& frugal = *choices.for_cpu;
    const Measurement& fast = *choices.for_latency;
    Answer answer = answer_about(frugal, spin_advice, cpus);
    std::ranges::transform(choices.spins, std::back_inserter(answer.evidence),
                           [](const Measurement* row) { return row->key; });
    Finding& finding = answer.finding;
    finding.add("For {setting}, a job starts in {latency_ns}", {{"cpu_share", as::Share{cpu_share_of(frugal)}},
                                                                {"test", name_of(frugal.test)},
                                                                {"choice", as::Name(choice_in_words(frugal))},
                                                                {"fastest_choice", as::Name(choice_in_words(fast))},
                                                                {"fastest_spin_ns", as::ChosenTime{spin_of(fast)}},
                                                                {"fastest_latency_ns", as::Time{latency_of(fast)}},
                                                                {"fastest_cpu_share", as::Share{cpu_share_of(fast)}}});
    if (&frugal == &fast) {
        finding.decide("Let workers {choice}");
        finding.add(", and each worker uses {cpu_share} of a CPU. No other spin that was tried is surely faster, or "
                    "takes less CPU time for a job.");
    } else {
        finding.decide("{choice} for the least CPU, or {fastest_choice} for the least latency");
        finding.add(" or in {fastest_latency_ns}, and each worker uses {cpu_share} or {fastest_cpu_share} of a CPU.");
    }
    add_doubt(finding, {&frugal, &fast});
    if (const Measurement& longest = *choices.spins.back(); slept_anyway(longest)) {
        finding.add_detail(" Even with a spin of {longest_spin_ns}, the workers slept in {parked} of the rounds.",
                           {{"longest_spin_ns", as::ChosenTime{spin_of(longest)}},
                            {"parked", as::Share{longest.figures[Figure::parked].value()}}});
    }
    finding.add_detail(" This was measured with {test}.");
    return answer;
}

/// Both choices for each pool, with how soon a job then starts, and each worker's share of a CPU.
Table table_of(std::vector<SpinChoices> pools, std::size_t cpus) {
    const auto cell_of = [](const Measurement& row) {
        return fmt::format("{}: {}, {}{}{}", spin_of(row) == 0ns ? "sleep" : "spin " + format_round_time(spin_of(row)),
                           format_time(latency_of(row)), format_percent(cpu_share_of(row)),
                           slept_anyway(row) ? ", slept" : "", row.verdict.is_evidence() ? "" : ", in doubt");
    };
    std::ranges::sort(pools, {},
                      [](const SpinChoices& pool) { return pool.for_cpu->key.without(sweeps::spin).setting; });
    Table table{.columns = {"workers", "gap", "least CPU", "least latency", "woken by"}};
    for (const SpinChoices& pool : pools) {
        const Measurement& frugal = *pool.for_cpu;
        const std::string conditions = plain_conditions(frugal.key);
        table.rows.push_back({fmt::format("{}{}{}{}", workers_of(frugal), crowding_of(frugal, cpus),
                                          conditions.empty() ? "" : ", ", conditions),
                              format_round_time(gap_of(frugal)), cell_of(frugal),
                              pool.for_latency == &frugal ? "the same" : cell_of(*pool.for_latency),
                              short_name(frugal.key)});
    }
    return table;
}

/// Each pool's rows, whatever their way and their spin. First comes that with the most usual size and gap, of
/// those that have a CPU for each worker.
std::vector<Rivals> pools_in(const Measurements& measurements) {
    std::map<Setting, Rivals> by_setting;
    for (const Measurement& row : measurements.rows) {
        if (row.key.metric == metrics::last && (row.is_usable() || is_under_a_step(row)) &&
            !row.test.has(traits::spins)) {
            by_setting[row.key.without(sweeps::spin).setting].push_back(&row);
        }
    }
    std::vector<Rivals> pools;
    std::ranges::move(by_setting | std::views::values, std::back_inserter(pools));
    std::ranges::stable_sort(pools, std::greater{}, [cpus = measurements.header().cpus.size()](const Rivals& pool) {
        const Measurement& row = *pool.front();
        return std::tuple(row.key.conditions() == Setting(), !shares_cpus(row, cpus),
                          -distance_from_usual_team(workers_of(row)), -distance_from_usual(gap_of(row)));
    });
    return pools;
}

Rivals spins_of(const Measurement& way, Rivals pool) {
    std::erase_if(pool, [&way](const Measurement* row) {
        return row->key.test != way.key.test || !row->figures[Figure::cpu_share];
    });
    return pool;
}

std::vector<Answer> advice_on_pools(const Measurements& measurements, bool was_asked) {
    const std::size_t cpus = measurements.header().cpus.size();
    std::vector<SpinChoices> choices;
    std::vector<Answer> on_spinning;
    std::vector<Answer> unanswered;
    std::vector<Answer> on_waking;
    for (const Rivals& pool : pools_in(measurements)) {
        Rivals ways = pool;
        std::erase_if(ways, [](const Measurement* row) { return spin_of(*row) != 0ns; });
        if (ways.size() > 1) {
            on_waking.push_back(advise_on_waking(ways, cpus));
        }
        std::erase_if(ways, [&pool](const Measurement* way) {
            return spins_of(*way, pool).size() < 2 || !way->figures[Figure::cpu_share];
        });
        if (!ways.empty()) {
            on_spinning.push_back(advise_on_spinning(choices.emplace_back(spins_of(best_way(ways), pool)), cpus));
            on_spinning.back().is_summed_up = on_spinning.size() > 1;
        } else if (was_asked) {
            unanswered.push_back(no_answer(measurements, spin_advice, spin_needs));
            unanswered.back().setting = describe_pool(*pool.front(), cpus);
        }
    }
    std::vector<Answer> answers = on_spinning;
    if (!answers.empty()) {
        answers.front().blocks.emplace_back(table_of(choices, cpus));
        answers.front().finding.add(" Each choice in the table has those two figures.");
        answers.insert(answers.end(), unanswered.begin(), unanswered.end());
    }
    for (Answer& answer : on_waking) { // The table names each pool's fastest way.
        answer.is_summed_up = !on_spinning.empty() && &answer != &on_waking.front();
        answers.push_back(answer);
    }
    if (on_spinning.empty() && was_asked) {
        answers.push_back(no_answer(measurements, spin_advice, spin_needs));
    }
    if (on_waking.empty() && was_asked) {
        answers.push_back(no_answer(measurements, fanout_advice, "two ways to wake a sleeping pool"));
    }
    return answers;
}

} // namespace

Scenario pool_scenario() {
    return {.recipe = {.id = "pool", .options = pool_options, .parts = pool_parts, .time_limit = time_for_pools},
            .title = "Thread pool",
            .question = "How long should a pool's workers spin, and how should it wake them?",
            .inputs = {sweeps::threads.option, sweeps::gap.option},
            .answers = advice_on_pools};
}

} // namespace threadlat
