// How a loop should wait for its next frame. The answer is what the real loop of timer.frames did.
#include "core/questions/scenarios/list.h"
#include "core/stats/intervals.h"
#include "core/text/words.h"
#include "core/wording/plain_names.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

constexpr NoticeCode::Known frame_advice{"frame-advice"};
constexpr double wanted_share = 0.99;

Facts frame_options(const ScenarioContext& /*context*/) {
    return {{"tests", fmt::format("{},{},{}", sleep_test, precise_sleep_test, frame_loop_test)},
            {"period", "60Hz,144Hz"}};
}

/// The loops share their time so that each gets as many frames. Sleeps with no margin are tried briefly, for contrast.
std::vector<ScenarioPart> frame_parts(const ScenarioContext& context) {
    constexpr Nanoseconds time_for_loops = 21s;
    constexpr Nanoseconds time_for_each_bare_sleep = 1200ms;
    constexpr std::int64_t fewest_frames = 4;
    constexpr std::int64_t most_frames = 10'000;
    const std::vector<std::int64_t> periods = numbers_of(sweeps::period, context);
    const Nanoseconds one_of_each(std::accumulate(periods.begin(), periods.end(), std::int64_t{0}));
    const std::int64_t frames = std::clamp<std::int64_t>(time_for_loops / one_of_each, fewest_frames, most_frames);
    std::vector<ScenarioPart> parts{
        {.tests = fmt::format("{},{}", sleep_test, precise_sleep_test),
         .options = {{"time", format_duration(time_for_each_bare_sleep / std::ssize(periods))}}}};
    for (const std::int64_t period_ns : periods) {
        const Nanoseconds period(period_ns);
        parts.push_back({.tests = std::string(frame_loop_test),
                         .options = {{"time", format_duration(frames * period)}},
                         .settled = {{"period", format_duration(period)}}});
    }
    return parts;
}

/// Each run has tried a margin of its own, so one run must speak for all. The one with the widest is the safest.
const Row& safest_run_of(const Measurement& loop) {
    return *std::ranges::max(loop.runs.used, {}, [](const RunRow& one) {
                return one.row->figures[Figure::margin];
            }).row;
}

void add_way(std::vector<BarChart>& charts, const std::string& label, double met, std::optional<double> cpu_share,
             bool is_chosen) {
    charts[0].bars.push_back({.label = label, .value = met, .text = format_percent(met), .is_chosen = is_chosen});
    charts[1].bars.push_back({.label = label,
                              .value = cpu_share,
                              .text = cpu_share ? format_percent(*cpu_share) : "too little to measure",
                              .is_chosen = is_chosen});
}

std::vector<Block> frame_charts(const Measurements& measurements, const Measurement& loop, const Row& tried) {
    const Nanoseconds tolerance = frame_tolerance(loop.key.period());
    std::vector<BarChart> charts{
        {.title = fmt::format("Frames that start within {} of their deadline", format_round_time(tolerance)),
         .mark = "recommended"},
        {.title = "Share of a CPU that the waiting uses"}};
    for (const std::string_view test : {sleep_test, precise_sleep_test}) {
        RowKey key = loop.key;
        key.test = test;
        if (const Measurement* sleep = measurements.find_sound(key); sleep != nullptr && !sleep->histogram.empty()) {
            const double late = sleep->histogram.excess_over(static_cast<double>(tolerance.count())).count;
            add_way(charts, capitalised(sleep->test.name) + " to the deadline",
                    1 - (late / static_cast<double>(sleep->histogram.count())), sleep->figures[Figure::cpu_share],
                    false);
        }
    }
    add_way(charts, fmt::format("Waking {} early", format_time(tried.figures[Figure::margin].value_or(0))),
            tried.figures[Figure::met].value_or(0), tried.figures[Figure::cpu_share], true);
    return {charts[0], charts[1]};
}

Answer advise_on_frames(const Measurements& measurements, const Measurement& loop) {
    const Row& tried = safest_run_of(loop);
    const double met = tried.figures[Figure::met].value_or(0);
    const auto frames = static_cast<std::uint64_t>(tried.figures[Figure::samples].value_or(0));
    const std::string conditions = plain_conditions(loop.key);
    const std::string setting = plain_value(sweeps::period, loop.key.setting.find(sweeps::period.column)) +
                                (conditions.empty() ? "" : ", " + conditions);
    Answer answer{.finding = {.code = frame_advice},
                  .setting = setting,
                  .blocks = frame_charts(measurements, loop, tried),
                  .evidence = {loop.key}};
    Finding& finding = answer.finding;
    finding.decide("Wake {margin_ns} early, and spin the rest",
                   {{"margin_ns", as::Time{tried.figures[Figure::margin]}}});
    finding.add("With a frame {setting}, that met {met} of {frames}, and used {cpu_share} of a CPU.",
                {{"setting", as::Name(setting)},
                 {"period_ns", as::ChosenTime{loop.key.period()}},
                 {"met", as::Share{met}},
                 {"frames", as::Count(frames, "fresh deadline")},
                 {"cpu_share", as::Share{tried.figures[Figure::cpu_share].value_or(0)}}});
    if (!supports_quantile(frames, wanted_share)) {
        finding.add(" Those are too few to promise 99%.");
        finding.remedy = by_option(options::time);
    } else if (met < wanted_share) {
        finding.add(" That is short of 99%: at times this machine holds a thread up for longer.");
    }
    finding.add(" Sleep with {test}.",
                {{"test", as::Name(std::string(precise_sleep_test),
                                   tried.primitive.empty() ? "the most exact timer" : tried.primitive.text())}});
    if (measurements.header().is_of_windows() && tried.key.cpu_a) {
        finding.add(" That was on CPU {cpu}, with EcoQoS off. Turn it off in your program too, since it slows one that "
                    "is minimised.",
                    {{"cpu", as::Count(*tried.key.cpu_a)}});
        finding.add(" CPU 0 takes most interrupts, so a loop there may need a wider margin than elsewhere.");
    }
    add_doubt(finding, {&loop});
    finding.add_detail(" A frame met its deadline if it started within {tolerance_ns} of it.",
                       {{"tolerance_ns", as::ChosenTime{frame_tolerance(loop.key.period())}}});
    return answer;
}

std::vector<Answer> advice_on_frames(const Measurements& measurements, bool was_asked) {
    std::vector<Answer> answers;
    for (const Measurement& row : measurements.rows) {
        if (row.figures[Figure::margin] && row.figures[Figure::met]) {
            answers.push_back(advise_on_frames(measurements, row));
        }
    }
    if (answers.empty() && was_asked) {
        answers.push_back(no_answer(measurements, frame_advice, "a run of the frame loop"));
    }
    return answers;
}

} // namespace

Scenario frames_scenario() {
    return {.recipe = {.id = "frames", .options = frame_options, .parts = frame_parts},
            .title = "Frames",
            .question = "How should a loop wait for its next frame?",
            .inputs = {sweeps::period.option},
            .answers = advice_on_frames};
}

} // namespace threadlat
