// Whether each CPU is quiet enough to pin a thread to, and if not, what disturbs it and how often.
#include "core/analysis/answers/scenarios/list.h"
#include "core/analysis/stall_summary.h"
#include "core/analysis/wording/plain_names.h"
#include "core/model/finding_codes.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <ranges>

namespace threadlat {
namespace {

constexpr NoticeCode::Known cpu_quiet{"cpu-quiet"};
constexpr NoticeCode::Known cpu_not_quiet{"cpu-not-quiet"};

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
    const bool is_named = !source.culprit.empty();
    switch (source.cause) {
    case StallCause::preempted:
        if (source.culprit == own_load) {
            return {"Keep busy threads off CPU {cpu}", ""};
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
            return {"Stop the timer tick on CPU {cpu}", " The kernel's parameter nohz_full does that."};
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
        return "CPU {cpu} is quiet as far as this threshold can show";
    }
    return watch.whole.watched_ns < least_watched_ns ? "CPU {cpu} is quiet as far as so short a watch can show"
                                                     : "CPU {cpu} is quiet enough to pin to";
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
        finding.add_detail("; {watched} of its time was watched",
                           {{"watched", as::Share{watch.whole.watched_ns / watch.spanned_ns}}});
    }
    finding.add_detail(".");
}

Chart loss_chart(const StallSummary& watch) {
    constexpr std::size_t most_bars = 4;
    Chart chart{.title = fmt::format("Share of CPU {}'s time that was lost", watch.row->key.cpu_a.value()),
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
                  .charts = {loss_chart(watch)},
                  .shows_timeline = watch.spanned_ns > 0,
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
        finding.decide(how_quiet(watch));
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

/// One for each CPU. First come those that a program disturbs, and then the others by the time that they lost.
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
    if (watches.size() > 1 && !quiet.empty()) {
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
    return {.id = "stalls",
            .title = "Stalls",
            .question = "Is each CPU quiet enough to pin to, and what disturbs it?",
            .inputs = {options::cpus, options::time},
            .options = stall_options,
            .answers = stall_verdicts};
}

} // namespace threadlat
