#include "core/analysis/distinct_runs.h"

#include "core/analysis/repeats.h"
#include "core/text/words.h"

#include <algorithm>
#include <chrono>
#include <fmt/format.h>
#include <iomanip>
#include <set>
#include <sstream>

namespace threadlat {
namespace {

/// A hash of all the run's figures, whatever the order of its rows.
std::uint64_t fingerprint_of(const Run& run) {
    constexpr std::uint64_t odd_multiplier = 0x9E37'79B9'7F4A'7C15U;
    std::uint64_t sum = 0;
    for (const Row& row : run.rows) {
        std::uint64_t hash = hash_of(row.key) + static_cast<std::uint64_t>(row.verdict.status);
        for (const Figure figure : {Figure::samples, Figure::p50, Figure::p99, Figure::mean, Figure::elapsed}) {
            hash = (hash ^ std::hash<double>{}(row.figures[figure].value_or(-1))) * odd_multiplier;
        }
        sum += hash;
    }
    return sum;
}

/// Two runs are one if they began in the same second on the same machine, and have the same figures. Where a CSV does
/// not say when they began, they must have the same number instead.
std::vector<DistinctRun> in_order_of_time(const Results& results) {
    std::map<std::string, std::size_t> starts;
    for (const Run& run : results.runs) {
        ++starts[run.header.started];
    }
    std::map<std::tuple<std::string, std::uint32_t, std::uint64_t, Facts>, const Run*> distinct;
    for (const Run& run : results.runs) {
        const std::string& started = run.header.started;
        const std::uint32_t number = started.empty() ? run.number_in_csv : 0;
        const std::uint64_t fingerprint = starts[started] > 1 ? fingerprint_of(run) : 0; // It is slow for a large map.
        distinct.try_emplace({started, number, fingerprint, run.machine()}, &run);
    }
    std::vector<DistinctRun> runs;
    std::ranges::transform(distinct, std::back_inserter(runs),
                           [](const auto& entry) { return DistinctRun{.run = entry.second}; });
    return runs;
}

/// Of a time such as 2026-01-31T14:02:00Z. Empty for any other text.
std::optional<std::chrono::sys_seconds> start_of(const Run& run) {
    std::tm time{};
    std::istringstream text(run.header.started);
    text >> std::get_time(&time, "%Y-%m-%d");
    text.ignore() >> std::get_time(&time, "%H:%M:%S");
    if (text.fail()) {
        return std::nullopt;
    }
    constexpr int first_year = 1900;
    const std::chrono::sys_days day = std::chrono::year(first_year + time.tm_year) / (time.tm_mon + 1) / time.tm_mday;
    return day + std::chrono::hours(time.tm_hour) + std::chrono::minutes(time.tm_min) +
           std::chrono::seconds(time.tm_sec);
}

/// Whether the machine stood idle between the two, or was rebooted. The rows' times leave out a run's rests and its
/// start, so they count twice.
bool is_a_break_between(const Run& earlier, const Run& later) {
    constexpr std::chrono::seconds shortest_break(10);
    const auto first = start_of(earlier);
    const auto second = start_of(later);
    if (!first || !second || *second - *first <= shortest_break) {
        return false;
    }
    double measuring_ns = 0;
    for (const Row& row : earlier.rows) {
        measuring_ns += row.figures[Figure::elapsed].value_or(0);
    }
    return *second - *first - shortest_break > std::chrono::duration<double, std::nano>(2 * measuring_ns);
}

/// Something that runs must share to be pooled.
struct Condition {
    std::string_view noun;
    Reason::Known reason;
    NoticeCode::Known warning;
    std::string (*of)(const RunHeader&) = nullptr; ///< Empty where the run does not record it.
};

constexpr auto conditions = std::to_array<Condition>({
    {"machine", reasons::other_machine, warnings::mixed_machines,
     [](const RunHeader& header) { return describe(header.topology); }},
    {"kernel", reasons::other_kernel, warnings::mixed_runs,
     [](const RunHeader& header) { return fact_in(header.machine, "kernel"); }},
});

void set_runs_apart(std::vector<DistinctRun>& runs, const Condition& condition, std::vector<Notice>& warnings) {
    constexpr std::size_t most_named = 3;
    const auto value_of = [&condition](const DistinctRun& one) {
        const std::string value = one.apart.empty() ? condition.of(one.run->header) : "";
        return value.empty() ? std::nullopt : std::optional(value);
    };
    const std::optional<std::string> usual = commonest(runs, value_of);
    std::set<std::string> others;
    std::size_t count = 0;
    for (DistinctRun& one : runs) {
        if (const auto value = value_of(one); value && value != usual) {
            one.apart = condition.reason;
            others.insert(*value);
            ++count;
        }
    }
    if (count != 0) {
        warnings.push_back(
            {.code = condition.warning,
             .text = fmt::format("The figures are those of the {0} {1}. They leave out {2} of {3}, from {4}. Keep each "
                                 "{0} in a file of its own, and compare the files.",
                                 condition.noun, usual.value_or(""), count, count_of(runs.size(), "run"),
                                 listed({others.begin(), others.end()}, most_named))});
    }
}

} // namespace

std::vector<DistinctRun> distinct_runs(const Results& results, std::vector<Notice>& warnings) {
    std::vector<DistinctRun> runs = in_order_of_time(results);
    if (runs.size() < results.runs.size()) {
        warn_once(warnings, repeated_runs_warning());
    }
    for (std::size_t place = 1; place < runs.size(); ++place) {
        const DistinctRun& earlier = runs[place - 1];
        runs[place].place = place;
        runs[place].sitting = earlier.sitting + (is_a_break_between(*earlier.run, *runs[place].run) ? 1 : 0);
    }
    for (const Condition& condition : conditions) {
        set_runs_apart(runs, condition, warnings);
    }
    return runs;
}

} // namespace threadlat
