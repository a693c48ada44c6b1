#include "core/analysis/maps/published_chips.h"
#include "core/model/finding_codes.h"
#include "core/questions/overview_plots.h"
#include "core/questions/ranking.h"
#include "core/questions/reports.h"
#include "core/questions/small_print.h"
#include "core/text/words.h"
#include "core/wording/display.h"
#include "core/wording/doubts.h"
#include "core/wording/plain_names.h"
#include "core/wording/sentence.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace threadlat {
namespace {

bool has_most_headlines(const Overview& overview) {
    const auto measured =
        std::ranges::count_if(overview.headlines, [](const Headline& one) { return one.key.has_value(); });
    return 2 * measured > std::ssize(overview.headlines);
}

/// The headline's row at the highest other value of the sweep. Null if there is none with a figure.
const Measurement* beyond(const Overview& overview, const Headline& headline, const Sweep& sweep) {
    const Measurement* last = nullptr;
    for (const Measurement& row : overview.rows) { // In rising order.
        if (headline.key && row.key > *headline.key && row.ns() > 0 &&
            row.key.without(sweep) == headline.key->without(sweep)) {
            last = &row;
        }
    }
    return last;
}

/// It gives no advice, since the default run has tried none.
std::optional<Answer> sum_up_wake_ups(const Overview& overview) {
    const Headline& sleeper = overview.headline("wake-sleeping");
    const Headline& start = overview.headline("thread-start");
    if (!sleeper.ns || !sleeper.key) {
        return std::nullopt;
    }
    Answer answer{.blocks = overview_plots(overview, false), .evidence = {*sleeper.key}};
    Finding& finding = answer.finding;
    finding.decide("Waking a thread takes {wake_ns}", {{"wake_ns", as::Time{sleeper.ns}}});
    finding.add("Those are medians. The first is after {usual_gap_ns} idle.",
                {{"usual_gap_ns", as::ChosenTime{sleeper.key->setting.duration(sweeps::gap)}}});
    const Measurement* usual = overview.find(*sleeper.key);
    const Measurement* after_idling = beyond(overview, sleeper, sweeps::gap);
    if (after_idling == nullptr) {
        finding.pattern = "That is the median, after {usual_gap_ns} idle.";
    } else {
        finding.decide(", and {idle_wake_ns} after {gap_ns} idle",
                       {{"idle_wake_ns", as::Time{after_idling->ns()}},
                        {"gap_ns", as::ChosenTime{after_idling->key.setting.duration(sweeps::gap)}}});
    }
    add_doubt(finding, {usual, after_idling != nullptr ? after_idling : usual});
    const Measurement* ordinary = beyond(overview, start, sweeps::placement);
    if (start.ns && ordinary != nullptr && ordinary->key.setting.word(sweeps::placement) == placements::unpinned &&
        ordinary->is_sound()) {
        finding.add(" An ordinary new thread starts work after {ordinary_ns}, and one that is pinned to another core "
                    "after {pinned_ns}.",
                    {{"ordinary_ns", as::Time{ordinary->ns()}}, {"pinned_ns", as::Time{start.ns}}});
    }
    return answer;
}

/// For tests that the user chose: the most rows of the first suite that can be set against each other, by its most
/// telling metric.
std::vector<const Measurement*> first_rivals(const Overview& overview) {
    constexpr std::array telling_last{metrics::round_trip, metrics::latency, metrics::last, metrics::op};
    std::map<std::tuple<Metric, Setting, bool>, std::vector<const Measurement*>> groups;
    std::vector<const Measurement*> of_first_suite;
    std::vector<RowKey> keys;
    for (const Measurement& row : overview.rows) {
        if (row.ns() > 0 && (keys.empty() || row.key.suite() == keys.front().suite())) {
            of_first_suite.push_back(&row);
            keys.push_back(row.key);
        }
    }
    const std::vector<Setting> settings = settings_of(keys);
    for (const Measurement* row : of_first_suite) {
        const auto own = std::ranges::lower_bound(settings, row->key.setting); // A counter's comes before the locks'.
        const bool is_at_it = own != settings.end() && row->key.is_at(*own);
        groups[{row->key.metric, is_at_it ? *own : row->key.setting, row->test.has(traits::all_tail)}].push_back(row);
    }
    const auto preference = [&](const auto& group) {
        const RowKey& key = group.second.front()->key;
        const auto place =
            std::ranges::find_if(telling_last, [&key](Metric::Known metric) { return key.metric == metric; });
        return std::tuple(place == telling_last.end() ? 0 : place - telling_last.begin() + 1, group.second.size(),
                          !key.is_crowded(overview.header().cpus.size()), key.threads());
    };
    return groups.empty() ? std::vector<const Measurement*>{}
                          : std::ranges::max_element(groups, {}, preference)->second;
}

/// Of the fastest few.
CdfPlot distributions_of(const Ranking& ranking) {
    constexpr std::size_t most_curves = 8;
    std::vector<RowKey> keys = keys_of(ranking);
    const SharedSetting shared(keys);
    CdfPlot plot{.axis = plain_metric(keys.front().metric)};
    for (const Standing& one : ranking | std::views::take(most_curves)) {
        plot.curves.push_back({.name = shared.name_of(one.row->test, one.row->key), .row = *one.row});
    }
    return plot;
}

Answer name_the_fastest(const Overview& overview) {
    std::vector<const Measurement*> rivals = first_rivals(overview);
    if (rivals.empty()) {
        return no_answer(overview, findings::cannot_tell, "a test with enough samples for a median");
    }
    if (std::ranges::any_of(rivals, &Measurement::is_sound)) {
        std::erase_if(rivals, std::not_fn(&Measurement::is_sound));
    }
    const Ranking ranking = rank(rivals);
    const Measurement& first = *ranking.front().row;
    Answer answer{
        .setting = plain_setting(first.key), .blocks = {distributions_of(ranking)}, .evidence = keys_of(ranking)};
    Finding& finding = answer.finding;
    finding.add("{subject} typically takes {fastest_ns}.", {{"subject", as::Name(plain_title(first.test, first.key))},
                                                            {"fastest", name_of(first.test)},
                                                            {"fastest_ns", as::Time{first.ns()}}});
    if (std::ranges::all_of(rivals, [&first](const Measurement* row) { return row->key.test == first.key.test; })) {
        finding.decide(rivals.size() == 1 ? "Expect {fastest_ns}" : "Expect from {fastest_ns} to {slowest_ns}",
                       {{"slowest_ns", as::Time{ranking.back().row->ns()}}});
    } else {
        finding.decide(leaders_of(ranking).size() == 1 ? "The fastest is {fastest}"
                                                       : "None is surely faster than {fastest}");
        add_rivals(finding, ranking);
    }
    add_doubt(finding, {&first});
    if (ranking.size() > 1) {
        answer.blocks.emplace_back(chart_of(ranking, capitalised(plain_metric(first.key.metric))));
    }
    return answer;
}

/// This map's two headlines, beside published ones.
BarChart scale_of_map(const Overview& overview) {
    BarChart chart{.title = "Moving a cache line between cores",
                   .axis = BarAxis::linear,
                   .note = fmt::format("Blue: the nearest cores. Orange: the farthest. The other chips are one "
                                       "published system each, from contributors to {}.",
                                       published_chips_source),
                   .is_half_wide = true};
    for (const auto& [id, colour] :
         {std::pair("cache-line-near", colours::blue), std::pair("cache-line-far", colours::orange)}) {
        if (const Headline& ours = overview.headline(id); ours.ns) {
            chart.bars.push_back({.label = "This map",
                                  .value = ours.ns,
                                  .text = format_time(*ours.ns),
                                  .remark = std::string(ours.doubt()),
                                  .colour = colour,
                                  .is_chosen = true,
                                  .is_doubtful = !ours.doubt().empty()});
        }
    }
    if (chart.bars.empty()) {
        return {};
    }
    for (const PublishedChip& chip : chips_for_scale(overview.map()->latencies.size())) {
        for (const auto& [ns, colour] :
             {std::pair(std::optional(chip.near_ns), colours::blue), std::pair(chip.far_ns, colours::orange)}) {
            if (ns) {
                chart.bars.push_back(
                    {.label = std::string(chip.name), .value = ns, .text = format_round_time(*ns), .colour = colour});
            }
        }
    }
    return chart;
}

/// What leads a run's report.
struct Lead {
    Answer answer;
    std::string question;
    std::vector<NoticeCode> covered_findings{}; ///< Those that would only repeat it.
    std::vector<std::string_view> next_scenarios{};
    bool is_first_answer = false;
};

std::string question_of(const Overview& overview) {
    const Scenario* asked = scenario_of(overview.header().options);
    return std::string(asked != nullptr && !asked->recipe.is_measured_twice ? asked->question
                                                                            : usual_scenario().question);
}

Lead lead_of(const Overview& overview) {
    const Scenario* asked = scenario_of(overview.header().options);
    const std::string question = question_of(overview);
    // A run that asked no question keeps its headlines, even if some of its rows allow an answer.
    if (!overview.answers.empty() &&
        ((asked != nullptr && asked->answers != nullptr) || !has_most_headlines(overview))) {
        return {.answer = overview.answers.front(), .question = question, .is_first_answer = true};
    }
    if (const auto answer = sum_up_wake_ups(overview); answer && (has_most_headlines(overview) || overview.cores)) {
        Lead lead{.answer = *answer, .question = question, .next_scenarios = {"pool", "locks", "frames", "stalls"}};
        if (answer->finding.data.contains("ordinary_ns")) {
            lead.covered_findings.emplace_back(findings::unpinned_start);
        }
        if (overview.groups.size() == 1) { // Its one tier says as much.
            lead.covered_findings.emplace_back(findings::cores_advice);
        }
        return lead;
    }
    if (!overview.cores) {
        return {.answer = name_the_fastest(overview), .question = question};
    }
    Lead lead{.answer = *overview.cores,
              .question = "Which cores belong together?",
              .covered_findings = {findings::cores_advice}};
    lead.answer.blocks.insert(lead.answer.blocks.begin(), {map_plot(overview, false), scale_of_map(overview)});
    return lead;
}

/// The map's decision comes first, and then the largest effects. Those with no ratio keep their order.
std::vector<Remark> remarks_on(const Overview& overview, const Lead& lead) {
    std::vector<Finding> others(overview.findings_but_answers().begin(), overview.findings_but_answers().end());
    std::ranges::stable_sort(others, std::greater{}, [](const Finding& finding) {
        const auto ratio = finding.data.find("ratio");
        return std::pair(!finding.decision.empty(),
                         ratio != finding.data.end() ? std::get<as::Ratio>(ratio->second).value : 0);
    });
    const bool asks_one_question = scenario_of(overview.header().options) != nullptr && !overview.answers.empty();
    std::vector<Remark> remarks;
    for (const Finding& finding : others) {
        if (std::ranges::count(lead.covered_findings, finding.code) == 0) {
            remarks.push_back({.finding = as_notice(finding), .is_detail = asks_one_question});
        }
    }
    for (const Answer& answer : std::span(overview.answers).subspan(lead.is_first_answer ? 1 : 0)) {
        if (!answer.is_summed_up) {
            remarks.push_back({.finding = as_notice(answer.finding), .decision = decision_line(answer)});
        }
    }
    return remarks;
}

} // namespace

std::string decision_line(const Answer& answer) {
    return (answer.setting.empty() ? "" : capitalised(answer.setting) + ": ") + decision_of(answer.finding);
}

Report report_of(const NamedOverview& run) {
    const Lead lead = lead_of(run.overview);
    const std::string& setting = lead.answer.setting;
    return {.question = lead.question,
            .subject = (setting.empty() ? "" : capitalised(setting) + "\n") + subject_of({run}),
            .finding = lead.answer.finding,
            .blocks = lead.answer.blocks,
            .remarks = remarks_on(run.overview, lead),
            .small_print = small_print_of({run}),
            .next_scenarios = lead.next_scenarios};
}

Report report_so_far(const NamedOverview& run) {
    Report report{.question = question_of(run.overview),
                  .subject = subject_of({run}),
                  .finding = {.pattern = "The answer comes at the end.", .decision = "Measuring…"},
                  .blocks = overview_plots(run.overview, true),
                  .small_print = {"These figures are not final.", describe_system(run.overview)}};
    if (report.blocks.empty() && !run.overview.map_tests.empty()) {
        report.blocks = {map_plot(run.overview, true)};
    } else if (const Ranking ranking = rank(first_rivals(run.overview)); report.blocks.empty() && !ranking.empty()) {
        report.blocks = {distributions_of(ranking), StallPlot{}};
    }
    return report;
}

} // namespace threadlat
