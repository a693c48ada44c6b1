// Which lock to use at a given hold, think time and share of reads, and what it does with more threads than CPUs.
#include "core/questions/lock_choice.h"
#include "core/questions/scenarios/list.h"
#include "core/text/words.h"
#include "core/wording/doubts.h"
#include "core/wording/plain_names.h"

#include <algorithm>
#include <cmath>
#include <fmt/ranges.h>
#include <ranges>
#include <set>

namespace threadlat {
namespace {

constexpr NoticeCode::Known lock_advice{"lock-advice"};
constexpr Nanoseconds time_for_locks = std::chrono::seconds(27);

using Locks = std::vector<LockStanding>;
using Crowding = LockStanding::Crowding;

template <typename Wanted> std::string locks_that(const ScenarioContext& context, Wanted is_wanted) {
    std::vector<std::string> ids;
    for (const TestInfo& test : context.tests.all()) {
        if (test.has(traits::lock) && is_wanted(test)) {
            ids.push_back(test.id);
        }
    }
    return fmt::format("{}", fmt::join(ids, ","));
}

/// It runs several times, since one process cannot show how much its figures would differ in the next.
Facts lock_options(const ScenarioContext& context) {
    return {{"tests", locks_that(context, [](const TestInfo& test) { return !test.has(traits::teaches); })},
            {"hold", "200ns"},
            {"think", "2us"},
            {"threads", thread_counts({2, std::clamp<std::size_t>(context.cpus, 2, usual_team_size)})},
            {"repeat", "8"}};
}

/// Whatever counts were asked for, one has more threads than CPUs. There only a lock that can form a convoy needs long.
std::vector<ScenarioPart> lock_parts(const ScenarioContext& context) {
    constexpr std::int64_t sharing_times_in_a_trial = 6;
    std::vector<std::size_t> fitting;
    std::vector<std::size_t> crowding;
    for (const std::int64_t count : numbers_of(sweeps::threads, context)) {
        (std::cmp_greater(count, context.cpus) ? crowding : fitting).push_back(static_cast<std::size_t>(count));
    }
    const Facts crowded{{"threads", crowding.empty() ? thread_counts({2 * std::min(context.cpus, most_crowded_cpus)})
                                                     : thread_counts(crowding)}};
    const bool crowds_a_few = crowding.empty() && context.cpus > most_crowded_cpus;
    const std::string all = locks_that(context, [](const TestInfo&) { return true; });
    std::vector<ScenarioPart> parts{
        {.tests = locks_that(context, [](const TestInfo& test) { return test.has(traits::no_convoy); }),
         .options = {{"time", format_duration(sharing_times_in_a_trial * context.sharing_time)}},
         .settled = crowded,
         .crowds = crowds_a_few},
        {.tests = all,
         .options = {{"time", format_duration(context.convoy_time)}},
         .settled = crowded,
         .crowds = crowds_a_few}};
    if (!fitting.empty()) {
        parts.push_back(
            {.tests = all, .options = {{"time", "50ms"}}, .settled = {{"threads", thread_counts(fitting)}}});
    }
    return parts;
}

/// "the MCS lock", but "std::mutex".
as::Name with_article(const LockStanding& lock) {
    const TestInfo& test = lock.row->test;
    return {test.id, (test.name.find(' ') != std::string::npos ? "the " : "") + test.name};
}

bool is_not_msvcs(const LockStanding& lock) { return lock.row->test.has(traits::not_msvcs); }

bool is_unfit(const LockStanding& lock) { return lock.starves || lock.when_crowded == Crowding::collapses; }

/// Those in the same place of the ranking, which would do as well.
as::Names tied_with(const LockStanding& best, const Locks& locks) {
    as::Names names{.most_shown = 3};
    for (const LockStanding& lock : locks) {
        if (lock.row != best.row && lock.place == best.place && !is_unfit(lock)) {
            names.all.push_back(with_article(lock));
        }
    }
    return names;
}

/// What the choice gains, or why a faster lock was passed over.
void add_gain(Finding& finding, const LockChoice& choice, const Locks& locks) {
    const LockStanding& best = choice.lock;
    const LockStanding& fastest = locks.front();
    const auto cpu_ns = [](const LockStanding& lock) { return lock.row->figures[Figure::cpu_per_op].value_or(1); };
    const bool names_fastest = is_unfit(fastest) && least_gain_of_a_lock * fastest.ns < best.ns;
    if (choice.gain == LockChoice::Gain::throughput) {
        finding.add(" That is {gain} times as many as {usual}.",
                    {{"gain", as::Ratio{choice.usual.ns / best.ns}}, {"usual", with_article(choice.usual)}});
    } else if (choice.gain == LockChoice::Gain::cpu_time) {
        finding.add(" For each, it uses {cpu_saved} less CPU time than {usual}.",
                    {{"cpu_saved", as::Share{1 - (cpu_ns(best) / cpu_ns(choice.usual))}},
                     {"usual", with_article(choice.usual)}});
    } else {
        const bool has_dropped_any = std::ranges::any_of(
            locks, [&best](const LockStanding& lock) { return lock.row != best.row && is_unfit(lock); });
        finding.add(has_dropped_any ? " Of those that neither starve nor collapse, no" : " No");
        finding.add(" other lock is surely better by a tenth, in throughput or in CPU time.");
    }
    if (names_fastest) {
        finding.add(" {fastest} does {fastest_ops_per_s}, but",
                    {{"fastest", with_article(fastest)}, {"fastest_ops_per_s", as::Rate{throughput_of(*fastest.row)}}});
        finding.add(fastest.starves ? " starves a thread." : " collapses with more threads than CPUs.");
    }
    if (const as::Names tied = tied_with(best, locks); !tied.all.empty()) {
        finding.add(" Its throughput ties with that of {tied}.", {{"tied", tied}});
    }
}

void add_choice(Finding& finding, const LockChoice& choice, const Locks& locks, std::size_t cpus) {
    const LockStanding& best = choice.lock;
    const RowKey& key = best.row->key;
    const bool is_a_tie = choice.gain == LockChoice::Gain::none && !tied_with(best, locks).all.empty();
    if (key.test == usual_lock) {
        finding.decide("Keep {best}");
    } else {
        finding.decide(is_a_tie ? "Use {best}, or one that ties with it" : "Use {best}");
    }
    finding.decide(best.starves ? ", if a thread may starve" : "",
                   {{"best", as::Names{{with_article(best)}}}, {"starves", as::Flag{best.starves}}});
    finding.add(key.is_crowded(cpus) ? "On {cpus}, it" : "It", {{"cpus", as::Count(key.cpus_in(cpus), "CPU")}});
    finding.add(" does {ops_per_s} operations a second with {threads}",
                {{"ops_per_s", as::Rate{throughput_of(*best.row)}},
                 {"threads", as::Count(key.threads().value_or(1), "thread")},
                 {"hold_ns", as::ChosenTime{key.setting.duration(sweeps::hold)}},
                 {"think_ns", as::ChosenTime{key.setting.duration(sweeps::think)}},
                 {"reads", as::Count(static_cast<std::uint64_t>(key.setting.number(sweeps::reads).value_or(0)))},
                 {"cpu_per_op_ns", as::Time{best.row->figures[Figure::cpu_per_op]}},
                 {"longest_wait_ns", as::Time{best.longest_wait_ns}}});
    finding.add(best.starves ? ", but shares them unevenly." : ".");
    finding.add(best.starves && best.longest_wait_ns ? " Each run had a wait of {longest_wait_ns} or more." : "");
}

void add_crowding(Finding& finding, const LockStanding& best, Locks locks) {
    constexpr std::array<std::string_view, 4> faults{"", " It starves a thread", " It collapses",
                                                     " Its figures are in doubt"};
    if (best.when_crowded != Crowding::holds_up) {
        finding.add(faults.at(static_cast<std::size_t>(best.when_crowded)));
        finding.add(" with more threads than CPUs",
                    {{"collapses", as::Flag{best.when_crowded == Crowding::collapses}}});
        std::erase_if(locks, [](const LockStanding& lock) {
            return lock.when_crowded != Crowding::holds_up || lock.crowded == nullptr;
        });
        if (!locks.empty()) {
            finding.add(": if that can happen, use {best_when_crowded}",
                        {{"best_when_crowded", with_article(choose_lock(locks).lock)}});
        }
        finding.add(".");
    } else if (best.crowded != nullptr) {
        finding.add(" With more threads than CPUs it does {crowded_ops_per_s}.", {{"collapses", as::Flag{false}}});
    }
    if (best.crowded != nullptr) {
        finding.data.emplace("crowded_ops_per_s", as::Rate{throughput_of(*best.crowded)});
        finding.data.emplace("crowded_threads", as::Count(best.crowded->key.threads().value_or(1)));
    }
}

void add_reading(Finding& finding, const Locks& locks) {
    const auto has_shared_mode = [](const LockStanding& lock) { return lock.row->test.has(traits::shared_mode); };
    const auto shared = std::ranges::find_if(locks, has_shared_mode);
    const auto plain = std::ranges::find_if_not(locks, has_shared_mode);
    if (!locks.front().row->key.setting.number(sweeps::reads) || shared == locks.end() || plain == locks.end()) {
        return;
    }
    const double gain = plain->ns / shared->ns;
    finding.add(gain >= least_gain_of_a_lock
                    ? " A reader-writer lock pays here: it does {shared_gain} times the work of any other."
                    : " A reader-writer lock gains little or nothing at this hold.",
                {{"shared_gain", as::Ratio{gain}}});
}

/// Once the running threads ask for more than all of the lock's time, only the hand-over is left to choose.
void add_saturation(Finding& finding, const LockStanding& best, std::size_t cpus) {
    const RowKey& key = best.row->key;
    const Nanoseconds hold = key.setting.duration(sweeps::hold);
    const std::size_t threads = key.threads().value_or(1);
    const auto running = static_cast<std::int64_t>(key.is_crowded(cpus) ? key.cpus_in(cpus) : threads);
    const std::int64_t shared_percent =
        best.row->test.has(traits::shared_mode) ? key.setting.number(sweeps::reads).value_or(0) : 0;
    const bool is_saturated =
        running * hold * (100 - shared_percent) / 100 > hold + key.setting.duration(sweeps::think);
    finding.add(is_saturated ? " The lock is saturated, so a shorter hold gains more than another lock would." : "",
                {{"saturated", as::Flag{is_saturated}}});
}

void add_details(Finding& finding, const LockStanding& best, const Locks& locks) {
    const RowKey& key = best.row->key;
    finding.add_detail(" That is for {setting}.", {{"setting", as::Name(plain_setting(key))}});
    if (best.row->runs.used.size() > 1) {
        finding.add_detail(" Over the runs, its throughput lies between {ops_per_s_low} and {ops_per_s_high}.",
                           {{"ops_per_s_low", as::Rate{throughput_of(*best.row, best.interval.high)}},
                            {"ops_per_s_high", as::Rate{throughput_of(*best.row, best.interval.low)}}});
    }
    if (best.waits != nullptr && best.waits->figures[Figure::p99]) {
        const auto reads = key.setting.number(sweeps::reads);
        finding.add_detail(reads && reads < sweeps::reads.most ? " 99% of writers wait under {wait_p99_ns}."
                                                               : " 99% of waits are under {wait_p99_ns}.",
                           {{"wait_p99_ns", as::Time{best.waits->figures[Figure::p99]}}});
    }
    for (const LockStanding& lock : locks) {
        if (lock.row != best.row && lock.row->key.test == usual_lock) {
            finding.add_detail(" std::mutex does {std_mutex_ops_per_s}",
                               {{"std_mutex_ops_per_s", as::Rate{throughput_of(*lock.row)}}});
            finding.add_detail(lock.starves ? ", and starves a thread" : "");
            finding.add_detail(lock.when_crowded == Crowding::collapses ? ", and collapses when crowded." : ".");
        }
    }
}

BarChart throughput_chart(const LockStanding& best, const Locks& locks) {
    BarChart chart{.title = "Operations a second, of all threads together", .mark = "recommended"};
    for (const LockStanding& lock : locks) {
        constexpr std::array<const char*, 4> when_crowded{"", "starves a thread when crowded", "collapses when crowded",
                                                          ""};
        const bool is_tied = lock.row != best.row && lock.place == best.place;
        std::vector<std::string> remarks{is_not_msvcs(lock) ? "MSVC's differs"
                                         : is_tied          ? "ties"
                                                            : "",
                                         when_crowded.at(static_cast<std::size_t>(lock.when_crowded)),
                                         lock.starves ? "starves a thread" : "", describe(lock.row->runs.omissions())};
        std::erase(remarks, "");
        chart.bars.push_back({.label = lock.row->test.name,
                              .value = throughput_of(*lock.row),
                              .text = format_rate(throughput_of(*lock.row)),
                              .remark = fmt::format("{}", fmt::join(remarks, ", ")),
                              .is_chosen = lock.row == best.row});
    }
    return chart;
}

/// The locks that were measured at one setting.
struct Field {
    std::vector<const Measurement*> usable{};
    as::Names doubtful{};
};

Answer advise_on_locks(const Measurements& measurements, const Field& field) {
    const Ranking ranking = rank(field.usable);
    const Locks all = standings_of(measurements, ranking);
    Locks locks = all;
    if (!std::ranges::all_of(all, is_not_msvcs)) {
        std::erase_if(locks, is_not_msvcs);
    }
    const LockChoice choice = choose_lock(locks);
    const LockStanding& best = choice.lock;
    Answer answer{.finding = {.code = lock_advice, .remedy = remedy_for(ranking)},
                  .setting = plain_setting(best.row->key),
                  .blocks = {throughput_chart(best, all)},
                  .evidence = keys_of(ranking)};
    Finding& finding = answer.finding;
    add_choice(finding, choice, locks, measurements.header().cpus.size());
    add_gain(finding, choice, locks);
    add_crowding(finding, best, locks);
    add_reading(finding, locks);
    add_saturation(finding, best, measurements.header().cpus.size());
    add_doubt(finding, {best.row, choice.usual.row});
    add_details(finding, best, locks);
    if (!field.doubtful.all.empty()) {
        finding.add_detail(" Left out, since they failed or their figures are in doubt: {doubtful}.",
                           {{"doubtful", field.doubtful}});
    }
    return answer;
}

/// A lock that let two threads in at any setting is no lock.
std::set<std::string> broken_locks(const Measurements& measurements) {
    std::set<std::string> tests;
    for (const Measurement& row : measurements.rows) {
        if (row.verdict.reason == reasons::lost_updates) {
            tests.insert(row.key.test);
        }
    }
    return tests;
}

/// One for each setting. Contention with no work outside the lock favours unfair locks, so it is no basis for advice
/// unless the user has asked for some.
std::vector<Answer> advice_on_locks(const Measurements& measurements, bool was_asked) {
    std::map<Setting, Field, std::greater<>> by_setting;
    const std::set<std::string> broken = broken_locks(measurements);
    for (const Measurement& row : measurements.rows) {
        const bool is_wanted =
            was_asked || row.key.setting.number(sweeps::think) || row.key.setting.number(sweeps::reads);
        if (!row.test.has(traits::lock) || row.key.metric != metrics::op || !is_wanted) {
            continue;
        }
        if (row.is_usable() && !broken.contains(row.key.test)) {
            by_setting[row.key.setting].usable.push_back(&row);
        } else if (row.verdict.status != Status::skipped) {
            by_setting[row.key.setting].doubtful.all.push_back(name_of(row.test));
        }
    }
    std::vector<Answer> answers;
    for (const Field& field : by_setting | std::views::values) {
        if (field.usable.size() > 1) {
            answers.push_back(advise_on_locks(measurements, field));
        }
    }
    // First comes the count nearest to the usual one, of those that have a CPU for each thread.
    std::ranges::stable_sort(answers, {}, [cpus = measurements.header().cpus.size()](const Answer& answer) {
        const RowKey& key = answer.evidence.front();
        return std::pair(key.is_crowded(cpus), distance_from_usual_team(key.threads().value_or(1)));
    });
    if (answers.empty() && was_asked) {
        answers.push_back(no_answer(measurements, lock_advice, "two locks at one setting"));
    }
    return answers;
}

} // namespace

Scenario locks_scenario() {
    return {.recipe = {.id = "locks", .options = lock_options, .parts = lock_parts, .time_limit = time_for_locks},
            .title = "Locks",
            .question = "Which lock suits my critical section?",
            .inputs = {sweeps::threads.option, sweeps::hold.option, sweeps::think.option, sweeps::reads.option},
            .answers = advice_on_locks};
}

} // namespace threadlat
