// What background load does to each test, and whether real-time priority helps.
#include "core/questions/scenarios/list.h"
#include "core/stats/intervals.h"
#include "core/text/words.h"
#include "core/wording/plain_names.h"

#include <algorithm>

namespace threadlat {
namespace {

constexpr NoticeCode::Known load_effect{"load-effect"};

/// Smaller changes come and go from one run to the next.
constexpr double least_shift = 1.5;

/// A place in the distribution, and how people would name it.
struct Percentile {
    Figure figure;
    std::string_view words;
};

constexpr auto levels = std::to_array<Percentile>(
    {{Figure::p50, "a typical one"}, {Figure::p99, "one in 100"}, {Figure::p999, "one in 1,000"}});

constexpr Percentile slowest{Figure::max, "the slowest"};

Facts busy_options(const ScenarioContext& /*context*/) {
    return {{"tests", "wake.address-wait,timer.sleep"},
            {"load", "none,cpu,memory"},
            {"placement", "near,unpinned"},
            {"time", "2s"}};
}

/// Zero unless both have the figure.
double rise_of(const Row& from, const Row& to, Figure figure) {
    return from.figures[figure] > 0 ? to.figures[figure].value_or(0) / from.figures[figure].value_or(1) : 0;
}

/// Whether the samples leave no doubt that the figure is higher in `to`.
bool is_sure_rise(const Row& from, const Row& to, Figure figure) {
    const auto ends = [figure](const Row& row) {
        const double ns = row.figures[figure].value_or(0);
        return quantile_interval(row.histogram, share_of(figure)).value_or(Interval{.low = ns, .high = ns});
    };
    return figure != Figure::max && rise_of(from, to, figure) >= least_shift && ends(to).low > ends(from).high;
}

/// The share of the time in which a new job would wait for longer than the limit. A late wake-up puts off the next
/// sample, so a long one counts once among the samples, where a stream of jobs would have met it many times.
std::optional<double> late_share_of(const Row& row, std::optional<double> limit_ns) {
    const RowKey& key = row.key;
    const bool sleeps = key.test == sleep_test || key.test == precise_sleep_test;
    if (row.histogram.empty() || !limit_ns || !(sleeps || key.setting.number(sweeps::gap))) {
        return std::nullopt;
    }
    const Nanoseconds between = sleeps ? key.period() : key.setting.duration(sweeps::gap);
    const double between_ns = static_cast<double>(row.histogram.count()) * static_cast<double>(between.count());
    return row.histogram.excess_over(*limit_ns).ns / (row.histogram.sum() + between_ns);
}

/// What load does to one row.
struct Effect {
    const Measurement* idle = nullptr;
    const Measurement* loaded = nullptr;

    [[nodiscard]] double rise_at(const Percentile& level) const { return rise_of(*idle, *loaded, level.figure); }

    /// A job is late if it waits longer than 99 in 100 do without load.
    [[nodiscard]] std::optional<double> late_ns() const { return idle->figures[Figure::p99]; }

    /// Load may leave 99 wake-ups in 100 alone, and make the last wait for a whole time slice. If even those are too
    /// few for a percentile, the time that they take still shows them. With no tail at all, the slowest stands for it.
    [[nodiscard]] Percentile largest() const {
        constexpr double least_late_share = 0.01;
        const Percentile level = std::ranges::max(levels, {}, [this](const Percentile& one) { return rise_at(one); });
        const double usual_share = late_share_of(*idle, late_ns()).value_or(0);
        const bool is_often_late = late_share_of(*loaded, late_ns()) > least_late_share + (least_shift * usual_share);
        const bool hides_more =
            lacks_tail() ? rise_at(slowest) > rise_at(level) : rise_at(level) < least_shift && is_often_late;
        return hides_more && rise_at(slowest) >= least_shift ? slowest : level;
    }

    [[nodiscard]] bool lacks_tail() const { return !idle->figures[Figure::p99] || !loaded->figures[Figure::p99]; }

    [[nodiscard]] double largest_rise() const { return rise_at(largest()); }
};

RowKey at_realtime(RowKey key) {
    key.setting.set(sweeps::priority, std::string(priorities::realtime));
    return key;
}

void add_priority(Answer& answer, const Measurements& measurements, const Effect& effect) {
    const RowKey& key = effect.loaded->key;
    if (key.is_realtime() || key.suite() == "thread" || key.suite() == "contention") { // Those two take no priority.
        return;
    }
    Finding& finding = answer.finding;
    const Figure figure = effect.largest().figure;
    const Measurement* raised = measurements.find(at_realtime(key));
    if (raised == nullptr) {
        finding.add_detail(" Real-time priority may help.");
        finding.remedy = by_option(sweeps::priority.option, "normal,realtime");
    } else if (!raised->is_sound() || !raised->figures[figure]) {
        finding.add_detail(" Real-time priority gave no figure to set against that.");
    } else {
        answer.evidence.push_back(raised->key);
        finding.add(is_sure_rise(*raised, *effect.loaded, figure)
                        ? " Real-time priority brings that down to {realtime_ns}."
                        : " Real-time priority shows no clear gain ({realtime_ns}).",
                    {{"realtime_ns", as::Time{raised->figures[figure]}}});
    }
}

BarChart load_chart(const Effect& effect) {
    BarChart chart{.title = "How long it takes", .axis = BarAxis::logarithmic, .mark = "largest change"};
    const Figure largest = effect.largest().figure;
    for (const Percentile& level : {levels[0], levels[1], largest == slowest.figure ? slowest : levels[2]}) {
        if (effect.rise_at(level) > 0) {
            const std::string words = capitalised(std::string(level.words));
            chart.bars.push_back(time_bar(words + ", idle", *effect.idle, level.figure));
            chart.bars.push_back(time_bar(words + ", busy", *effect.loaded, level.figure));
            chart.bars.back().is_chosen = level.figure == largest && effect.largest_rise() >= least_shift;
        }
    }
    return chart;
}

Answer answer_about(const Measurement& loaded) {
    const std::string subject = plain_title(loaded.test, loaded.key);
    return {.finding = {.code = load_effect,
                        .data = {{"test", as::Name(loaded.key.test, subject)},
                                 {"load", as::Name(std::string(loaded.key.setting.word(sweeps::load)))}}},
            .setting = subject,
            .evidence = {loaded.key}};
}

Answer describe_effect(const Measurements& measurements, const Effect& effect) {
    Answer answer = answer_about(*effect.loaded);
    answer.evidence.push_back(effect.idle->key);
    answer.blocks = {load_chart(effect)};
    Finding& finding = answer.finding;
    for (const Percentile& level : levels) {
        finding.data.emplace(column_of(level.figure).name,
                             as::Times{{{effect.idle->figures[level.figure]}, {effect.loaded->figures[level.figure]}}});
    }
    const Percentile largest = effect.largest();
    const bool rises = effect.largest_rise() >= least_shift;
    const std::string_view harmless =
        effect.lacks_tail() ? "No harm shows in so few samples" : "This load does little harm";
    finding.decide(rises ? "Plan for {busy_ns}" : harmless);
    finding.add("{test}: " + std::string(largest.words) + " takes {busy_ns} (idle: {idle_ns}).",
                {{"busy_ns", as::Time{effect.loaded->figures[largest.figure]}},
                 {"idle_ns", as::Time{effect.idle->figures[largest.figure]}}});
    if (rises && !is_sure_rise(*effect.idle, *effect.loaded, largest.figure)) {
        finding.add(" The samples are too few to confirm that change.");
    }
    if (largest.figure != Figure::p50) {
        finding.add(" A typical one takes {median_ns}.",
                    {{"median_ns", as::Time{effect.loaded->figures[Figure::p50]}}});
    }
    if (const double share = late_share_of(*effect.loaded, effect.late_ns()).value_or(0); share > 0) {
        finding.add(" For {late_share} of the time, a new job would wait over {late_ns}.",
                    {{"late_share", as::Share{share}}, {"late_ns", as::Time{effect.late_ns()}}});
    }
    add_doubt(finding, {effect.idle, effect.loaded});
    if (effect.lacks_tail()) {
        finding.add_detail(" There are too few samples for the tail; the longest took {longest_ns}.",
                           {{"longest_ns", as::Time{effect.loaded->figures[Figure::max]}}});
        finding.remedy = by_option(options::time);
    } else if (rises) {
        add_priority(answer, measurements, effect);
    }
    return answer;
}

Answer explain_absence(const Effect& effect) {
    Answer answer = answer_about(*effect.loaded);
    const Measurement* lacking = effect.loaded->figures[Figure::p50] ? effect.idle : effect.loaded;
    answer.finding.decide("There is no answer");
    if (lacking == nullptr) {
        answer.finding.add("It needs {test} without load too.");
    } else if (lacking->verdict.has_figures()) {
        answer.finding.add("There are too few samples of {test}.");
        answer.finding.remedy = by_option(options::time);
    } else {
        answer.finding.add("There is no figure for {test}. {reason}",
                           {{"reason", as::Name(lacking->verdict.reason.text(), lacking->verdict.note)}});
        answer.finding.remedy = lacking->verdict.remedy;
    }
    return answer;
}

/// One for each row under load, with the largest change first. A real-time row is part of its ordinary one's answer.
std::vector<Answer> load_effects(const Measurements& measurements, bool was_asked) {
    std::vector<Effect> effects;
    std::vector<Answer> absent;
    for (const Measurement& row : measurements.rows) {
        const RowKey& key = row.key;
        const bool is_main_metric =
            key.metric == metrics::latency || key.metric == metrics::last || key.metric == metrics::op;
        const bool has_ordinary_row = key.is_realtime() && measurements.find(key.without(sweeps::priority)) != nullptr;
        if (!key.is_under_load() || !is_main_metric || has_ordinary_row) {
            continue;
        }
        const Effect effect{.idle = measurements.find(key.without(sweeps::load)), .loaded = &row};
        if (effect.idle != nullptr && effect.largest_rise() > 0) {
            effects.push_back(effect);
        } else if (was_asked) {
            absent.push_back(explain_absence(effect));
        }
    }
    std::ranges::stable_sort(effects, std::greater{}, &Effect::largest_rise);
    std::vector<Answer> answers;
    std::ranges::transform(effects, std::back_inserter(answers),
                           [&](const Effect& effect) { return describe_effect(measurements, effect); });
    answers.insert(answers.end(), absent.begin(), absent.end());
    if (answers.empty() && was_asked) {
        answers.push_back(no_answer(measurements, load_effect, "a test both with and without load"));
    }
    return answers;
}

} // namespace

Scenario busy_scenario() {
    return {.recipe = {.id = "busy", .options = busy_options},
            .title = "Busy machine",
            .question = "What happens to wake-ups and timers when the machine is busy?",
            .inputs = {sweeps::gap.option, sweeps::period.option},
            .answers = load_effects};
}

} // namespace threadlat
