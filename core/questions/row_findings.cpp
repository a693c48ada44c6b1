#include "core/questions/row_findings.h"

#include "core/model/finding_codes.h"
#include "core/questions/headlines.h"
#include "core/questions/lock_scaling.h"
#include "core/wording/plain_names.h"

#include <algorithm>

namespace threadlat {
namespace {

using Evidence = std::vector<const Measurement*>;

/// A finding that sets one test against another, at the same setting.
struct Contrast {
    NoticeCode::Known code;
    Metric::Known metric;
    std::array<std::string_view, 2> dearer; ///< The second stands in for the first.
    std::string_view cheaper;
    std::size_t least_threads = 0;
    std::string_view pattern;
};

constexpr auto contrasts = std::to_array<Contrast>({
    {findings::thread_or_pool,
     metrics::latency,
     {"thread.native", "thread.std"},
     "thread.pool",
     0,
     "{new_thread} starts work after {dearer_ns}, which is {ratio} times the {cheaper_ns} that one waiting in a pool "
     "takes"},
    {findings::spin_or_sleep,
     metrics::latency,
     {"wake.address-wait"},
     "wake.spin",
     0,
     "Waking a sleeping thread takes {dearer_ns}, which is {ratio} times the {cheaper_ns} of one that keeps its CPU "
     "busy by spinning"},
    {findings::false_sharing,
     metrics::op,
     {"contention.false-sharing"},
     "contention.sharded-cas",
     2,
     "Private counters in one cache line cost {dearer_ns} an increment, which is {ratio} times the {cheaper_ns} of "
     "counters on lines of their own"},
});

/// It speaks of the headline's row where there is one, so that the two agree. Otherwise it names its setting.
std::optional<Answer> find_contrast(const Measurements& measurements, const Evidence& evidence,
                                    const Contrast& contrast) {
    const auto rival_of = [&](const Measurement* row) {
        RowKey key = row->key;
        key.test = contrast.cheaper;
        return measurements.find_sound(key);
    };
    Evidence candidates;
    std::ranges::copy_if(evidence, std::back_inserter(candidates), [&](const Measurement* row) {
        const RowKey& key = row->key;
        return std::ranges::count(contrast.dearer, key.test) != 0 && key.metric == contrast.metric &&
               key.setting.word(sweeps::placement) != placements::same_cpu &&
               key.threads().value_or(0) >= contrast.least_threads && rival_of(row) != nullptr;
    });
    if (candidates.empty()) {
        return std::nullopt;
    }
    const Measurement& dearer = *std::ranges::max(candidates, {}, [&contrast](const Measurement* row) {
        return std::pair(headline_title_of(row->key).has_value(), row->key.test == contrast.dearer[0]);
    });
    const Measurement& cheaper = *rival_of(&dearer);
    Finding finding{.code = contrast.code};
    if (contrast.code == findings::thread_or_pool) {
        const bool is_pinned = dearer.key.setting.word(sweeps::placement) != placements::unpinned;
        finding.data.emplace("new_thread", as::Name(is_pinned ? "a new pinned thread" : "an ordinary new thread"));
    }
    finding.add(contrast.pattern, {{"dearer_ns", as::Time{dearer.ns()}},
                                   {"cheaper_ns", as::Time{cheaper.ns()}},
                                   {"ratio", as::Ratio{dearer.ns() / cheaper.ns()}}});
    const bool needs_no_setting = headline_title_of(dearer.key) || dearer.key.setting == Setting();
    finding.add(needs_no_setting ? "." : " ({setting}).",
                {{"setting", as::Name(describe_setting(dearer.key), plain_setting(dearer.key))}});
    return Answer{.finding = finding, .evidence = {dearer.key, cheaper.key}};
}

/// A headline's row, and those that differ from it only along the sweep.
std::pair<const Measurement*, Evidence> around_headline(const Evidence& evidence, std::string_view test,
                                                        const Sweep& sweep) {
    const auto usual = std::ranges::find_if(
        evidence, [test](const Measurement* row) { return row->key.test == test && headline_title_of(row->key); });
    if (usual == evidence.end()) {
        return {};
    }
    Evidence others;
    std::ranges::copy_if(evidence, std::back_inserter(others), [&](const Measurement* row) {
        return row != *usual && row->key.without(sweep) == (*usual)->key.without(sweep);
    });
    return {*usual, others};
}

std::optional<Answer> find_deep_idle(const Evidence& evidence) {
    constexpr double least_ratio = 2;
    const auto [usual, others] = around_headline(evidence, "wake.address-wait", sweeps::gap);
    const Measurement* longest = others.empty() ? nullptr : others.back(); // They are in rising order of the gap.
    if (longest == nullptr || longest->key.setting < usual->key.setting || longest->ns() < least_ratio * usual->ns()) {
        return std::nullopt;
    }
    Finding finding{.code = findings::deep_idle};
    finding.add("After {gap_ns} idle, waking a thread takes {latency_ns}, which is {ratio} times as long as after "
                "{usual_gap_ns}.",
                {{"gap_ns", as::ChosenTime{longest->key.setting.duration(sweeps::gap)}},
                 {"usual_gap_ns", as::ChosenTime{usual->key.setting.duration(sweeps::gap)}},
                 {"latency_ns", as::Time{longest->ns()}},
                 {"usual_latency_ns", as::Time{usual->ns()}},
                 {"ratio", as::Ratio{longest->ns() / usual->ns()}}});
    if (!longest->idle_state.empty()) {
        finding.add(" The CPU was in the idle state “{idle_state}”.",
                    {{"idle_state", as::Name(longest->idle_state.text())}});
    }
    return Answer{.finding = finding, .evidence = {longest->key, usual->key}};
}

std::optional<Answer> find_unpinned_start(const Evidence& evidence) {
    const auto [pinned, others] = around_headline(evidence, "thread.native", sweeps::placement);
    const auto unpinned = std::ranges::find(
        others, placements::unpinned, [](const Measurement* row) { return row->key.setting.word(sweeps::placement); });
    if (unpinned == others.end()) {
        return std::nullopt;
    }
    return Answer{
        .finding = {.code = findings::unpinned_start,
                    .pattern = "An ordinary thread, which is not pinned, starts work after {latency_ns}. The "
                               "headline's {pinned_ns} is for a pinned one.",
                    .data = {{"latency_ns", as::Time{(*unpinned)->ns()}}, {"pinned_ns", as::Time{pinned->ns()}}}},
        .evidence = {(*unpinned)->key, pinned->key}};
}

/// The time between two operations of the whole team.
double hand_off_ns(const Measurement& row) { return row.ns() / static_cast<double>(row.key.threads().value_or(1)); }

/// The same test with the most threads that still fit the CPUs. Where their number is not known: with fewer threads.
const Measurement* largest_that_fits(const Measurements& measurements, const RowKey& key, std::size_t cpus) {
    const Measurement* largest = nullptr;
    for (const Measurement* other : measurements.teams_like(key)) { // In rising order of threads.
        const bool fits = key.cpus_in(cpus) != 0
                              ? other->key.threads() <= key.cpus_in(cpus) && !other->key.is_crowded(cpus)
                              : other->key.threads() < key.threads();
        if (fits && other->is_sound()) {
            largest = other;
        }
    }
    return largest;
}

std::optional<Answer> find_collapse(const Measurements& measurements, const Evidence& evidence) {
    const std::size_t cpus = measurements.header().cpus.size();
    constexpr int convoy_level = 5;
    double worst = 10; // Doubling the threads should only double each one's time.
    std::optional<Answer> found;
    for (const Measurement* over : evidence) {
        const RowKey& key = over->key;
        const bool oversubscribed = key.is_crowded(cpus) || (cpus == 0 && over->figures[Figure::level] == convoy_level);
        if (key.suite() != "contention" || key.metric != metrics::op || !oversubscribed) {
            continue;
        }
        const Measurement* fitted = largest_that_fits(measurements, key, cpus);
        if (fitted != nullptr && hand_off_ns(*over) > worst * hand_off_ns(*fitted)) {
            worst = hand_off_ns(*over) / hand_off_ns(*fitted);
            found = {.finding =
                         {.code = findings::lock_collapse,
                          .pattern =
                              "The {test} collapses with more threads than CPUs: {op_ns} an operation with {threads}" +
                              std::string(key.cpus_in(cpus) != 0 ? " on {cpus}" : "") +
                              ", against {fitting_op_ns} with {fitting_threads}.",
                          .data = {{"test", name_of(over->test)},
                                   {"ratio", as::Ratio{worst}},
                                   {"cpus", as::Count(key.cpus_in(cpus), "CPU")},
                                   {"op_ns", as::Time{over->ns()}},
                                   {"threads", as::Count(key.threads().value_or(1), "thread")},
                                   {"fitting_op_ns", as::Time{fitted->ns()}},
                                   {"fitting_threads", as::Count(fitted->key.threads().value_or(1))}}},
                     .evidence = {key, fitted->key}};
        }
    }
    return found;
}

/// Whether the shape of its distribution says something.
bool times_single_events(const Measurement& row) {
    return (row.key.metric == metrics::latency || row.key.metric == metrics::round_trip) &&
           !row.test.has(traits::all_tail);
}

as::Name subject_of(const Measurement& row) {
    return {row.key.test, headline_title_of(row.key) ? row.test.action : plain_title(row.test, row.key)};
}

std::optional<Answer> find_long_tail(const Evidence& evidence) {
    constexpr std::uint64_t long_tail = 10;
    const auto stretch = [](const Measurement* row) {
        return times_single_events(*row) ? row->figures[Figure::p999].value_or(0) / row->ns() : 0;
    };
    const auto count =
        std::ranges::count_if(evidence, [&](const Measurement* row) { return stretch(row) >= long_tail; });
    if (count == 0) {
        return std::nullopt;
    }
    const Measurement* worst = std::ranges::max(evidence, {}, stretch);
    Finding finding{.code = findings::long_tail};
    finding.add("{test} has a long tail: one in a thousand takes {p999_ns} or more, {ratio} times the median.",
                {{"test", subject_of(*worst)},
                 {"p999_ns", as::Time{worst->figures[Figure::p999]}},
                 {"ratio", as::Ratio{stretch(worst)}}});
    if (count > 1) {
        finding.add(" In {long_tails} that ratio is over {least_ratio}.",
                    {{"long_tails", as::Count(static_cast<std::uint64_t>(count), "measurement")},
                     {"least_ratio", as::Count(long_tail)}});
    }
    return Answer{.finding = finding, .evidence = {worst->key}};
}

/// Two modes show in a CDF as a plateau: the time doubles over a sliver of the samples, with many on either side.
std::optional<Answer> find_two_modes(const Evidence& evidence) {
    constexpr std::uint64_t least_samples = 200;
    constexpr double sliver = 0.015;
    double widest = 2;
    std::optional<Answer> found;
    for (const Measurement* row : evidence) {
        const Histogram& histogram = row->histogram;
        if (histogram.count() < least_samples || !times_single_events(*row)) {
            continue;
        }
        for (int percent = 10; percent <= 90; ++percent) {
            const double share = percent / 100.0;
            const double below = histogram.quantile(share - sliver);
            if (const double step = histogram.quantile(share + sliver) / below; step > widest && below > 0) {
                widest = step;
                found = {.finding = {.code = findings::two_modes,
                                     .pattern = "{test} has two speeds: about {fast_share} of samples lie near "
                                                "{fast_ns}, and the rest near {slow_ns}.",
                                     .data = {{"test", subject_of(*row)},
                                              {"fast_share", as::Share{share}},
                                              {"fast_ns", as::Time{histogram.quantile(share / 2)}},
                                              {"slow_ns", as::Time{histogram.quantile((1 + share) / 2)}}}},
                         .evidence = {row->key}};
            }
        }
    }
    return found;
}

} // namespace

std::vector<Finding> row_findings(const Measurements& measurements) {
    Evidence evidence;
    for (const Measurement& row : measurements.rows) {
        if (row.is_sound() && row.key.conditions() == Setting()) {
            evidence.push_back(&row);
        }
    }
    std::vector<Finding> found;
    const auto add = [&](const std::optional<Answer>& answer) {
        if (answer) {
            found.push_back(with_omissions(*answer, measurements));
        }
    };
    for (const Contrast& contrast : contrasts) {
        add(find_contrast(measurements, evidence, contrast));
    }
    add(find_deep_idle(evidence));
    add(find_unpinned_start(evidence));
    add(find_collapse(measurements, evidence));
    add(find_lock_scaling(measurements));
    add(find_long_tail(evidence));
    add(find_two_modes(evidence));
    return found;
}

} // namespace threadlat
