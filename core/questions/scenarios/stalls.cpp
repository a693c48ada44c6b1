// Whether each CPU is quiet enough to pin a thread to, and if not, what disturbs it and how often.
#include "core/analysis/stall_summary.h"
#include "core/model/finding_codes.h"
#include "core/questions/scenarios/list.h"
#include "core/wording/plain_names.h"
#include "core/wording/sentence.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <functional>
#include <ranges>

namespace threadlat {
namespace {

constexpr NoticeCode::Known cpu_quiet{"cpu-quiet"};
constexpr NoticeCode::Known cpu_not_quiet{"cpu-not-quiet"};
constexpr NoticeCode::Known quiet_cpus{"quiet-cpus"};

/// More get one summary, and not an answer each.
constexpr std::size_t most_separate_answers = 4;

/// Unless the CPUs are named, the two halves of the cores are watched one after the other.
Facts stall_options(const ScenarioContext& context) {
    return {{"tests", std::string(stalls_test)},
            {"time", context.typed.contains(std::string(options::cpus)) ? "20s" : "12s"}};
}

/// The largest program, if it matters by itself. A user can move a program, so it leads even where the host takes more.
const StallSource* program_behind(const StallSummary& watch) {
    constexpr double least_part_of_the_loss = 0.1;
    const auto program = std::ranges::find_if(watch.sources, [](const StallSource& source) {
        return source.cause == StallCause::preempted && !source.culprit.empty();
    });
    const bool matters = program != watch.sources.end() && watch.share_of(program->lost_ns) > largest_quiet_loss &&
                         program->lost_ns >= least_part_of_the_loss * watch.whole.lost_ns;
    return matters ? &*program : nullptr;
}

/// Null if there was no stall, or the file does not say.
const StallSource* leading_source_of(const StallSummary& watch) {
    const StallSource* program = program_behind(watch);
    return program != nullptr || watch.sources.empty() ? program : watch.sources.data();
}

std::string words_for(const StallSource& source) {
    constexpr std::array<std::string_view, stall_cause_names.size()> unnamed{
        "unknown programs", "the virtual machine's host", "interrupts", "unknown causes"};
    return source.culprit.empty() ? std::string(unnamed[static_cast<std::size_t>(source.cause)])
                                  : "“" + source.culprit + "”";
}

/// What to do about a source, and what else there is to say of it.
std::pair<std::string_view, std::string_view> advice_on(const StallSource& source) {
    constexpr std::pair<std::string_view, std::string_view> find_the_driver{
        "Find the driver that interrupts CPU {cpu}", " Windows does not say which it is. LatencyMon does."};
    const bool is_named = !source.culprit.empty();
    switch (source.cause) {
    case StallCause::preempted:
        if (source.culprit == own_load) {
            return {"Keep busy threads off CPU {cpu}", ""};
        }
        if (source.culprit.find(between_candidates) != std::string::npos) {
            return {"Keep {source} off CPU {cpu}",
                    " Those are candidates: the OS does not tell which of them ran there."};
        }
        if (source.culprit == "System") { // Windows runs its drivers' threads in it.
            return find_the_driver;
        }
        if (source.culprit.find('/') != std::string::npos) { // As in ksoftirqd/3, which cannot be moved.
            return {"Move the kernel's work off CPU {cpu}", " That thread works for interrupts or for other programs."};
        }
        return is_named ? std::pair("Keep {source} off CPU {cpu}", "")
                        : std::pair("Keep other programs off CPU {cpu}",
                                    " The culprit is unknown: it had ended or moved away, or this user cannot see it.");
    case StallCause::host:
        return {"Give CPU {cpu} a core of its own on the host", ""};
    case StallCause::interrupt:
        if (source.culprit == timer_tick) {
            return {"Stop the timer tick on CPU {cpu}", " The kernel's parameter nohz_full stops it."};
        }
        if (source.culprit == windows_drivers) {
            return find_the_driver;
        }
        return {is_named ? "Move or stop {source} on CPU {cpu}" : "Move interrupts off CPU {cpu}", ""};
    case StallCause::unknown:
        break;
    }
    return {"Do not rely on CPU {cpu} for deadlines",
            " The culprit is unknown: it may be a driver, the firmware or a hypervisor."};
}

void add_source(Finding& finding, const StallSummary& watch, const StallSource& source) {
    const auto [decision, remark] = advice_on(source);
    finding.decide(decision);
    finding.add(" It lost {source_lost} to {source}", {{"source", as::Name(words_for(source))},
                                                       {"source_lost", as::Share{watch.share_of(source.lost_ns)}},
                                                       {"cause", as::Name(std::string(name_of(source.cause)))}});
    if (const auto period_ns = period_of(watch, source)) {
        finding.add(", once every {period_ns}", {{"period_ns", as::Time{period_ns}}});
    }
    finding.add(".");
    finding.add(remark);
    if (!source.culprit.empty()) {
        finding.data.emplace("culprit", as::Name(source.culprit));
    } else if (source.cause == StallCause::interrupt && !watch.interrupts.empty()) {
        const auto busiest =
            std::ranges::max_element(watch.interrupts, {}, [](const auto& entry) { return entry.second; });
        finding.add(" The busiest is “{busiest_interrupt}”.", {{"busiest_interrupt", as::Name(busiest->first)}});
    }
}

void add_other_culprits(Finding& finding, const StallSummary& watch) {
    constexpr std::size_t most_named = 4;
    constexpr double least_part = 0.01;
    as::Names names;
    for (const StallSource& source : watch.sources) {
        if (!source.culprit.empty() && source.lost_ns >= least_part * watch.whole.lost_ns &&
            names.all.size() < most_named) {
            names.all.emplace_back(source.culprit, words_for(source));
        }
    }
    finding.add_detail(names.all.size() > 1 ? " The largest culprits, in order: {culprits}." : "",
                       {{"culprits", names}});
}

/// With a high threshold or a short watch, a CPU could break the rule unseen.
std::string_view how_quiet(const StallSummary& watch) {
    constexpr double least_watched_ns = 1e9;
    if (watch.row->figures[Figure::threshold] > static_cast<double>(usual_stall_threshold.count())) {
        return "quiet as far as this threshold can show";
    }
    return watch.whole.watched_ns < least_watched_ns ? "quiet as far as so short a watch can show"
                                                     : "quiet enough to pin to";
}

void add_rule(Finding& finding, const StallSummary& watch) {
    finding.add_detail(" Quiet means no stall over {longest_quiet_ns} and at most {largest_quiet_loss} lost",
                       {{"longest_quiet_ns", as::ChosenTime{longest_quiet_stall}},
                        {"largest_quiet_loss", as::Share{largest_quiet_loss}}});
    if (const auto threshold_ns = watch.row->figures[Figure::threshold]) {
        finding.add_detail(", counting stalls over {threshold_ns}",
                           {{"threshold_ns", as::ChosenTime{Nanoseconds(std::llround(*threshold_ns))}}});
    }
    if (watch.spanned_ns > 0) {
        finding.add_detail("; {watched} of the time was watched",
                           {{"watched", as::Share{watch.whole.watched_ns / watch.spanned_ns}}});
    }
    finding.add_detail(".");
}

BarChart loss_chart(const StallSummary& watch) {
    constexpr std::size_t most_bars = 4;
    BarChart chart{.title = fmt::format("Share of CPU {}'s time that was lost", watch.row->key.cpu_a.value()),
                   .mark = "start here"};
    for (const StallSource& source : watch.sources | std::views::take(most_bars)) {
        const double share = watch.share_of(source.lost_ns);
        chart.bars.push_back({.label = "To " + words_for(source),
                              .value = share,
                              .text = format_percent(share),
                              .is_chosen = !watch.is_quiet() && &source == leading_source_of(watch)});
    }
    if (chart.bars.empty()) {
        chart.bars.push_back(
            {.label = "In all", .value = watch.lost_share(), .text = format_percent(watch.lost_share())});
    }
    return chart;
}

Answer verdict_on(const StallSummary& watch) {
    const RowKey& key = watch.row->key;
    Answer answer{.finding = {.code = watch.is_quiet() ? cpu_quiet : cpu_not_quiet},
                  .setting = plain_conditions(key),
                  .blocks = {loss_chart(watch), StallPlot{}},
                  .evidence = {key}};
    Finding& finding = answer.finding;
    if (!answer.setting.empty()) {
        finding.add("{conditions}, ", {{"conditions", as::Name(answer.setting)}});
    }
    finding.add(watch.is_quiet() ? "CPU {cpu} had " : "CPU {cpu} is not quiet: it had ");
    finding.add(watch.whole.count == 0
                    ? "no stall in {watched_ns}."
                    : "{stalls_per_s} stalls a second, the longest of {worst_ns}, and lost {lost} of its time.",
                {{"cpu", as::Count(key.cpu_a.value())},
                 {"watched_ns", as::Time{watch.whole.watched_ns}},
                 {"stalls_per_s", as::Ratio{watch.whole.count * 1e9 / watch.whole.watched_ns}},
                 {"worst_ns", as::Time{watch.whole.worst_ns}},
                 {"lost", as::Share{watch.lost_share()}}});
    if (watch.is_quiet()) {
        finding.decide("CPU {cpu} is " + std::string(how_quiet(watch)));
    } else if (const StallSource* source = leading_source_of(watch)) {
        add_source(finding, watch, *source);
    } else {
        finding.decide(advice_on({}).first);
    }
    add_other_culprits(finding, watch);
    add_rule(finding, watch);
    return answer;
}

CpuList cpus_without(const std::vector<StallSummary>& watches, CpuList cpus) {
    for (const StallSummary& watch : watches) {
        std::erase(cpus, watch.row->key.cpu_a.value());
    }
    return cpus;
}

/// "1-3,8", or the start of a long list and its count.
std::string in_brief(CpuList cpus, std::size_t longest) {
    std::ranges::sort(cpus);
    const std::string all = format_cpus(cpus);
    return all.size() <= longest ? all
                                 : fmt::format("{},… ({})", all.substr(0, all.rfind(',', longest - 8)), cpus.size());
}

/// The CPUs that are not quiet, by what disturbs them most. The worst come first.
Table table_of_culprits(const std::vector<StallSummary>& watches) {
    constexpr std::size_t most_rows = 6;
    constexpr std::size_t longest_list = 26;
    struct Culprit {
        std::string words;
        CpuList cpus{};
        double lost_share = 0;
        double worst_ns = 0;
    };
    std::vector<Culprit> culprits;
    for (const StallSummary& watch : watches | std::views::filter(std::not_fn(&StallSummary::is_quiet))) {
        const StallSource* source = leading_source_of(watch);
        const std::string words = words_for(source != nullptr ? *source : StallSource{});
        auto own = std::ranges::find(culprits, words, &Culprit::words);
        if (own == culprits.end()) {
            const bool has_room = culprits.size() + 1 < most_rows;
            own = culprits.size() == most_rows ? own - 1 : culprits.insert(own, {.words = has_room ? words : "others"});
        }
        own->cpus.push_back(watch.row->key.cpu_a.value());
        own->lost_share = std::max(own->lost_share, watch.lost_share());
        own->worst_ns = std::max(own->worst_ns, watch.whole.worst_ns);
    }
    Table table{.columns = {"disturbed most by", "CPUs", "most time lost", "longest stall"}};
    for (const Culprit& one : culprits) {
        table.rows.push_back(
            {one.words, in_brief(one.cpus, longest_list), format_percent(one.lost_share), format_time(one.worst_ns)});
    }
    return table;
}

/// Of the watches that have the first one's load and priority. `first` is the answer for that one.
Answer sum_up(std::vector<StallSummary> watches, const Answer& first) {
    constexpr std::size_t longest_list = 40;
    constexpr std::size_t most_lanes = 32;
    std::erase_if(watches,
                  [&first](const StallSummary& watch) { return plain_conditions(watch.row->key) != first.setting; });
    CpuList quiet;
    for (const StallSummary& watch : watches | std::views::filter(&StallSummary::is_quiet)) {
        quiet.push_back(watch.row->key.cpu_a.value());
    }
    std::ranges::sort(quiet);
    Answer answer{.finding = {.code = quiet_cpus}, .setting = first.setting, .blocks = {table_of_culprits(watches)}};
    if (watches.size() <= most_lanes) {
        answer.blocks.emplace_back(StallPlot{});
    }
    Finding& finding = answer.finding;
    finding.data = {{"cpus", as::Cpus{quiet}}, {"watched_cpus", as::Count(watches.size(), "CPU")}};
    if (quiet.empty()) {
        const StallSummary& least = *std::ranges::min_element(watches, {}, &StallSummary::lost_share);
        finding.decide("No CPU is quiet enough to pin to");
        finding.add("Of the {watched_cpus} that were watched, CPU {least_disturbed} lost least: {least_lost}.",
                    {{"least_disturbed", as::Count(least.row->key.cpu_a.value())},
                     {"least_lost", as::Share{least.lost_share()}}});
    } else {
        finding.decide(quiet.size() == 1 ? "CPU {list} is " : "CPUs {list} are ",
                       {{"list", as::Name(in_brief(quiet, longest_list))}});
        finding.decide(how_quiet(watches.back()));
        finding.add("That is {quiet} of the {watched_cpus} that were watched.", {{"quiet", as::Count(quiet.size())}});
    }
    if (quiet.size() < watches.size()) {
        finding.add(" For the most disturbed: {advice}.", {{"advice", as::Name(decision_of(first.finding))}});
    }
    add_rule(finding, watches.front());
    return answer;
}

/// One for each CPU, after a summary if they are many. First come those that a program disturbs, and then the others by
/// the time that they lost.
std::vector<Answer> stall_verdicts(const Measurements& measurements, bool was_asked) {
    std::vector<StallSummary> watches;
    CpuList quiet;
    for (const Measurement& row : measurements.rows) {
        if (auto watch = stall_summary_of(row)) {
            if (watch->is_quiet() && row.key.conditions() == Setting()) {
                quiet.push_back(row.key.cpu_a.value());
            }
            watches.push_back(std::move(*watch));
        }
    }
    std::ranges::stable_sort(watches, std::greater{}, [](const StallSummary& watch) {
        const StallSource* program = program_behind(watch);
        return std::tuple(watch.row->key.conditions() == Setting(), !watch.is_quiet(),
                          program != nullptr ? watch.share_of(program->lost_ns) : 0, watch.lost_share());
    });
    std::vector<Answer> answers;
    std::ranges::transform(watches, std::back_inserter(answers), verdict_on);
    if (watches.size() > most_separate_answers) {
        std::ranges::for_each(answers, [](Answer& answer) { answer.is_summed_up = true; });
        answers.insert(answers.begin(), sum_up(watches, answers.front()));
    } else if (watches.size() > 1 && !quiet.empty()) {
        answers.front().finding.add(" Quiet CPUs: {quiet_cpus}.", {{"quiet_cpus", as::Cpus{quiet}}});
    }
    if (const CpuList unjudged = cpus_without(watches, measurements.header().cpus);
        !watches.empty() && !unjudged.empty()) {
        answers.front().finding.add(" CPUs with no sound watch, and so no verdict: {unjudged}.",
                                    {{"unjudged", as::Cpus{unjudged}}});
    }
    if (answers.empty() && was_asked) {
        answers.push_back(no_answer(measurements, findings::cannot_tell, "a watch for stalls"));
    }
    return answers;
}

} // namespace

Scenario stalls_scenario() {
    return {.recipe = {.id = "stalls", .options = stall_options, .takes_isolated_cpus = true},
            .title = "Stalls",
            .question = "Is each CPU quiet enough to pin to, and what disturbs it?",
            .inputs = {options::cpus, options::time},
            .answers = stall_verdicts,
            .picture = views::timeline};
}

} // namespace threadlat
