#include "core/analysis/answers/card.h"
#include "core/analysis/answers/ranking.h"
#include "core/analysis/maps/tier_matching.h"
#include "core/analysis/wording/doubts.h"
#include "core/analysis/wording/plain_names.h"
#include "core/analysis/wording/sentence.h"
#include "core/model/finding_codes.h"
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

std::optional<Answer> advise_on_hand_offs(const Overview& overview) {
    const Headline& sleeper = headline_called(overview, "wake-sleeping");
    const Headline& start = headline_called(overview, "thread-start");
    if (!sleeper.ns || !sleeper.key) {
        return std::nullopt;
    }
    Answer answer{.charts = {headline_chart(overview, sleeper)}, .evidence = {*sleeper.key}};
    answer.finding.decide("Hand off only jobs that take over {wake_ns}", {{"wake_ns", as::Time{sleeper.ns}}});
    answer.finding.add("That is how long a sleeping thread takes to wake.");
    if (start.ns > sleeper.ns) {
        answer.finding.add(" A new thread takes {start_ns}, so keep a pool.", {{"start_ns", as::Time{start.ns}}});
    }
    add_doubt(answer.finding, {overview.find(*sleeper.key)});
    return answer;
}

Answer advise_on_cores(const TieredMap& map) {
    constexpr double least_gain = 1.25;
    const bool starts_with_siblings = map.tiers.size() > 1 && map.tiers.front().joins_siblings();
    const std::span<const Tier> of_cores = std::span(map.tiers).subspan(starts_with_siblings ? 1 : 0);
    const Tier& nearest = *std::ranges::min_element(of_cores, {}, &Tier::median_ns);
    const Tier& farthest = *std::ranges::max_element(of_cores, {}, &Tier::median_ns);
    const bool matters = farthest.median_ns >= least_gain * nearest.median_ns;
    Answer answer{.charts = {{.title = "One way between two CPUs", .mark = "nearest cores"}}};
    for (std::size_t place = 0; const Tier& tier : map.tiers) {
        answer.charts[0].bars.push_back({.label = capitalised(tier_title(map, place++)),
                                         .value = tier.median_ns,
                                         .text = format_time(tier.median_ns),
                                         .is_chosen = matters && &tier == &nearest});
    }
    Finding& finding = answer.finding;
    finding.add(map.test == "c2c.wake" ? "Waking another core takes" : "Moving a cache line takes",
                {{"nearest_ns", as::Time{nearest.median_ns}}, {"farthest_ns", as::Time{farthest.median_ns}}});
    if (const CpuGroups groups = real_groups(nearest); !matters || groups.empty()) {
        finding.decide("No group of cores is better for sharing data");
        finding.add(" about {farthest_ns} between the cores that were measured.");
    } else {
        finding.decide(groups.size() > 1 ? "Keep threads that share data inside one {tier}"
                                         : "Keep threads that share data on CPUs {cpus}",
                       {{"tier", as::Name(nearest.name)}, {"cpus", as::Cpus{groups.front()}}});
        finding.add(" {nearest_ns} there, and {farthest_ns} between the farthest cores.");
    }
    if (const Verdict verdict = map.verdict(); verdict.status != Status::ok) {
        finding.add(" This is in doubt: {doubt}.", {{"doubt", as::Name(plain_reason(verdict.reason))}});
    }
    return answer;
}

/// For tests that the user chose: the most rows of the first suite that can be set against each other, by its most
/// telling metric.
std::vector<const Measurement*> first_rivals(const Overview& overview) {
    constexpr std::array telling_last{metrics::round_trip, metrics::latency, metrics::last, metrics::op};
    std::map<std::tuple<Metric, Setting, bool>, std::vector<const Measurement*>> groups;
    for (const Measurement& row : overview.rows) {
        if (row.ns() > 0 && (groups.empty() || row.key.suite() == groups.begin()->second.front()->key.suite())) {
            groups[{row.key.metric, row.key.setting, row.test.has(traits::all_tail)}].push_back(&row);
        }
    }
    const auto preference = [&](const auto& group) {
        const RowKey& key = group.second.front()->key;
        const auto* const place =
            std::ranges::find_if(telling_last, [&key](Metric::Known metric) { return key.metric == metric; });
        return std::tuple(place == telling_last.end() ? 0 : place - telling_last.begin() + 1, group.second.size(),
                          key.threads() <= overview.header().cpus.size(), key.threads());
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
    const std::string question(asked != nullptr && !asked->is_measured_twice ? asked->question
                                                                             : usual_scenario().question);
    // A run that asked no question keeps its headlines, even if some of its rows allow an answer.
    if (!overview.answers.empty() &&
        ((asked != nullptr && asked->answers != nullptr) || !has_most_headlines(overview))) {
        Card card(Card::Kind::answer, question, overview.answers.front());
        std::ranges::transform(std::span(overview.answers).subspan(1), std::back_inserter(card.other_decisions),
                               decision_line);
        return card;
    }
    const bool has_map = overview.map && !overview.map->tiers.empty();
    if (const auto answer = advise_on_hand_offs(overview); answer && (has_most_headlines(overview) || has_map)) {
        Card card(Card::Kind::overview, question, *answer);
        card.next_scenarios = {"pool", "locks", "frames", "stalls"};
        return card;
    }
    if (has_map) {
        return {Card::Kind::map, "Which cores belong together?", advise_on_cores(*overview.map)};
    }
    return {Card::Kind::answer, question, name_the_fastest(overview)};
}

} // namespace threadlat
