// How long a thread pool's workers should spin before they sleep, and how it should wake them.
#include "core/analysis/answers/ranking.h"
#include "core/analysis/answers/scenarios/list.h"
#include "core/analysis/wording/plain_names.h"
#include "core/text/words.h"
#include "core/analysis/wording/display.h"

#include <algorithm>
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

Facts pool_options(const ScenarioContext& context) {
    return {{"tests", "fanout"},
            {"threads", thread_counts({context.cpus - 1, 2 * context.cpus})},
            {"gap", "10us,100us,1ms"},
            {"repeat", "10"}};
}

/// At a known gap there are two real choices: to sleep at once, or to spin until the next job has surely come.
std::vector<ScenarioPart> pool_parts(const ScenarioContext& context) {
    constexpr Nanoseconds least_overshoot = 20us;
    constexpr Nanoseconds time_with_a_spin = 30ms;
    constexpr std::int64_t fewest_rounds = 10;
    const std::string typed_spins = fact_in(context.typed, sweeps::spin.option);
    std::vector<ScenarioPart> parts;
    for (const std::int64_t gap_ns : numbers_of(sweeps::gap, context)) {
        const Nanoseconds gap(gap_ns);
        const Nanoseconds past_the_gap = std::min(gap + std::max(gap, least_overshoot), Nanoseconds(sweeps::spin.most));
        const auto add_part = [&](const std::string& tests, const std::string& spins, Nanoseconds time) {
            parts.push_back({.tests = tests,
                             .options = {{"time", format_duration(std::max(time, fewest_rounds * gap))}},
                             .settled = {{"gap", format_duration(gap)}, {"spin", spins}}});
        };
        add_part("fanout.spin", "0", time_with_a_spin);
        add_part("fanout", "0", sleeping_pool_trial);
        add_part("fanout", typed_spins.empty() ? format_duration(past_the_gap) : typed_spins, time_with_a_spin);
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

/// "4 workers on 1 CPU, with 100 µs between jobs"
std::string describe_pool(const Measurement& row, std::size_t cpus) {
    const std::string conditions = plain_conditions(row.key);
    return fmt::format("{}{}, with {} between jobs{}", count_of(workers_of(row), "worker"),
                       cpus > 1 && workers_of(row) >= cpus ? " on " + count_of(cpus - 1, "CPU") : "",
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
    answer.charts = {chart_of(ranking, "Time until the last worker runs")};
    Finding& finding = answer.finding;
    finding.add("For {setting}, the last one runs after {latency_ns}.", {{"best", as::Names{{name_of(best.test)}}}});
    if (workers_of(best) == 1) {
        finding.decide("Any way of waking will do");
        finding.add(" The ways differ only with more workers.");
        for (Chart::Bar& bar : answer.charts.front().bars) {
            bar.is_chosen = false;
        }
    } else {
        finding.decide(leaders_of(ranking).size() == 1 ? "Wake the workers with {best}" : "No way of waking is surely faster than {best}");
        add_rivals(finding, ranking);
        finding.remedy = remedy_for(ranking);
    }
    return answer;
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
        const Ranking fastest = leaders_of(rank(tried));
        for_latency = std::ranges::min(fastest, {}, [](const Standing& one) { return cpu_ns_of(one.row); }).row;
    }

    static double cpu_ns_of(const Measurement* row) { return cpu_ns_for_a_job(*row); }

    Rivals spins;
    const Measurement* for_cpu;
    const Measurement* for_latency = nullptr;
};

/// "sleep at once", or "spin for 200 µs".
std::string choice_in_words(const Measurement& row) {
    return spin_of(row) == 0ns ? "sleep at once" : "spin for " + format_round_time(spin_of(row));
}

Answer advise_on_spinning(const SpinChoices& choices, std::size_t cpus) {
    const Measurement& frugal = *choices.for_cpu;
    const Measurement& fast = *choices.for_latency;
    Answer answer = answer_about(frugal, spin_advice, cpus);
    std::ranges::transform(choices.spins, std::back_inserter(answer.evidence), [](const Measurement* row) { return row->key; });
    Finding& finding = answer.finding;
    finding.add("For {setting}, a job starts in {latency_ns}",
                {{"cpu_share", as::Share{cpu_share_of(frugal)}},
                 {"test", name_of(frugal.test)},
                 {"choice", as::Name(choice_in_words(frugal))},
                 {"fastest_choice", as::Name(choice_in_words(fast))},
                 {"fastest_spin_ns", as::ChosenTime{spin_of(fast)}},
                 {"fastest_latency_ns", as::Time{fast.ns()}},
                 {"fastest_cpu_share", as::Share{cpu_share_of(fast)}}});
    if (&frugal == &fast) {
        finding.decide("Let workers {choice}");
        finding.add(", and each worker uses {cpu_share} of a CPU. No other spin that was tried is surely faster, or "
                    "takes less CPU time for a job.");
    } else {
        finding.decide("{choice} for the least CPU, or {fastest_choice} for the least latency");
        finding.add(" or in {fastest_latency_ns}, and each worker uses {cpu_share} or {fastest_cpu_share} of a CPU.");
    }
    finding.add_detail(" This was measured with {test}.");
    return answer;
}

/// Both choices for each pool, with how soon a job then starts, and each worker's share of a CPU.
Table table_of(std::vector<SpinChoices> pools) {
    const auto cell_of = [](const Measurement& row) {
        return fmt::format("{}: {}, {:.0f}%", spin_of(row) == 0ns ? "sleep" : "spin " + format_round_time(spin_of(row)),
                           format_time(row.ns()), 100 * cpu_share_of(row));
    };
    std::ranges::sort(pools, {}, [](const SpinChoices& pool) { return pool.for_cpu->key.without(sweeps::spin).setting; });
    Table table{.titles = {"workers", "gap", "least CPU", "least latency", "woken by"}};
    for (const SpinChoices& pool : pools) {
        const Measurement& frugal = *pool.for_cpu;
        const std::string conditions = plain_conditions(frugal.key);
        table.rows.push_back({fmt::format("{}{}{}", workers_of(frugal), conditions.empty() ? "" : ", ", conditions),
                              format_round_time(gap_of(frugal)), cell_of(frugal),
                              pool.for_latency == &frugal ? "the same" : cell_of(*pool.for_latency),
                              short_name(frugal.key)});
    }
    return table;
}

/// Each pool's rows, whatever their way and their spin. First comes the largest that has a CPU for each worker, at the
/// gap nearest to the usual one.
std::vector<Rivals> pools_in(const Measurements& measurements) {
    std::map<Setting, Rivals> by_setting;
    for (const Measurement& row : measurements.rows) {
        if (row.key.metric == metrics::last && row.is_sound() && !row.test.has(traits::spins)) {
            by_setting[row.key.without(sweeps::spin).setting].push_back(&row);
        }
    }
    std::vector<Rivals> pools;
    std::ranges::move(by_setting | std::views::values, std::back_inserter(pools));
    std::ranges::stable_sort(pools, std::greater{}, [cpus = measurements.header().cpus.size()](const Rivals& pool) {
        const Measurement& row = *pool.front();
        const Nanoseconds from_usual_gap =
            std::chrono::abs(gap_of(row) - Nanoseconds(std::get<std::int64_t>(default_of(sweeps::gap))));
        return std::tuple(row.key.conditions() == Setting(), !shares_cpus(row, cpus), workers_of(row), -from_usual_gap);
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
        answers.front().table = table_of(choices);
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
    return {.id = "pool",
            .title = "Thread pool",
            .question = "How long should a pool's workers spin, and how should it wake them?",
            .inputs = {sweeps::threads.option, sweeps::gap.option},
            .options = pool_options,
            .answers = advice_on_pools,
            .parts = pool_parts,
            .time_limit = time_for_pools};
}

} // namespace threadlat
