#include "core/model/finding_codes.h"
#include "core/questions/card.h"
#include "core/questions/ranking.h"
#include "core/questions/wording/doubts.h"
#include "core/questions/wording/plain_names.h"
#include "core/questions/wording/sentence.h"
#include "core/text/words.h"

#include <algorithm>

namespace threadlat {
namespace {

const Headline& headline_called(const Overview& overview, std::string_view id) {
    return *std::ranges::find(overview.headlines, id, &Headline::id);
}

bool has_most_headlines(const Overview& overview) {
    const auto measured =
        std::ranges::count_if(overview.headlines, [](const Headline& one) { return one.key.has_value(); });
    return 2 * measured > std::ssize(overview.headlines);
}

Chart headline_chart(const Overview& overview, const Headline& chosen) {
    Chart chart{.title = "What it typically costs", .is_logarithmic = true};
    for (const Headline& headline : overview.headlines) {
        if (headline.ns) {
            chart.bars.push_back({.label = std::string(headline.title),
                                  .value = headline.ns,
                                  .text = format_time(*headline.ns) + (headline.doubt().empty() ? "" : ", in doubt"),
                                  .remark = std::string(headline.meaning),
                                  .is_chosen = &headline == &chosen,
                                  .is_doubtful = !headline.doubt().empty()});
        }
    }
    return chart;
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
    const Headline& sleeper = headline_called(overview, "wake-sleeping");
    const Headline& start = headline_called(overview, "thread-start");
    if (!sleeper.ns || !sleeper.key) {
        return std::nullopt;
    }
    Answer answer{.charts = {headline_chart(overview, sleeper)}, .evidence = {*sleeper.key}};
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
        const auto* const place =
            std::ranges::find_if(telling_last, [&key](Metric::Known metric) { return key.metric == metric; });
        return std::tuple(place == telling_last.end() ? 0 : place - telling_last.begin() + 1, group.second.size(),
                          !key.is_crowded(overview.header().cpus.size()), key.threads());
    };
    return groups.empty() ? std::vector<const Measurement*>{}
                          : std::ranges::max_element(groups, {}, preference)->second;
}

Answer name_the_fastest(const Overview& overview) {
    std::vector<const Measurement*> rivals = first_rivals(overview);
    if (rivals.empty()) {
        return no_answer(overview, findings::cannot_tell, "a test with figures");
    }
    if (std::ranges::any_of(rivals, &Measurement::is_sound)) {
        std::erase_if(rivals, std::not_fn(&Measurement::is_sound));
    }
    const Ranking ranking = rank(rivals);
    const Measurement& first = *ranking.front().row;
    Answer answer{.setting = plain_setting(first.key),
                  .charts = {chart_of(ranking, capitalised(plain_metric(first.key.metric)))},
                  .evidence = keys_of(ranking)};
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
    return answer;
}

} // namespace

std::string decision_line(const Answer& answer) {
    return (answer.setting.empty() ? "" : capitalised(answer.setting) + ": ") + decision_of(answer.finding);
}

Card card_for(const Overview& overview) {
    const Scenario* asked = scenario_of(overview.header().options);
    const std::string question(asked != nullptr && !asked->recipe.is_measured_twice ? asked->question
                                                                                    : usual_scenario().question);
    // A run that asked no question keeps its headlines, even if some of its rows allow an answer.
    if (!overview.answers.empty() &&
        ((asked != nullptr && asked->answers != nullptr) || !has_most_headlines(overview))) {
        Card card(Card::Kind::answer, question, overview.answers.front());
        for (const Answer& other : std::span(overview.answers).subspan(1)) {
            if (!other.is_summed_up) {
                card.other_decisions.push_back(decision_line(other));
            }
        }
        return card;
    }
    const bool has_map = overview.cores.has_value();
    if (const auto answer = sum_up_wake_ups(overview); answer && (has_most_headlines(overview) || has_map)) {
        Card card(Card::Kind::overview, question, *answer);
        if (card.finding.data.contains("ordinary_ns")) {
            card.covered_findings.emplace_back(findings::unpinned_start);
        }
        if (overview.groups.size() == 1) { // Its one tier says as much.
            card.covered_findings.emplace_back(findings::cores_advice);
        }
        card.next_scenarios = {"pool", "locks", "frames", "stalls"};
        return card;
    }
    if (has_map) {
        Card card(Card::Kind::map, "Which cores belong together?", overview.cores.value());
        card.covered_findings = {findings::cores_advice};
        return card;
    }
    return {Card::Kind::answer, question, name_the_fastest(overview)};
}

} // namespace threadlat
