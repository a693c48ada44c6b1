#include "core/questions/overview_plots.h"

#include "core/wording/display.h"
#include "core/wording/doubts.h"
#include "core/wording/plain_names.h"

#include <fmt/format.h>

#include <algorithm>

namespace threadlat {
namespace {

/// A plot of a headline's row and its rivals, which are other metrics or other tests at its setting.
struct Panel {
    std::string_view subject;
    std::string_view headline;
    std::string_view meaning;
    std::string_view axis;
    std::vector<Metric::Known> metrics;
    std::vector<std::string_view> tests;
};

const std::vector<Panel>& panels() {
    static const std::vector<Panel> all{
        {.subject = "Starting a thread",
         .headline = "thread-start",
         .meaning = "until it runs, pinned to another core",
         .axis = "time from the call",
         .metrics = {metrics::latency, metrics::cost},
         .tests = {"thread.native"}},
        {.subject = "Waking a thread",
         .headline = "wake-sleeping",
         .meaning = "for a sleeper, after 100 µs idle",
         .axis = "time until it runs",
         .metrics = {metrics::latency},
         .tests = {"wake.address-wait", "wake.std-mutex", "wake.atomic-flag", "wake.semaphore", "wake.spin"}},
        {.subject = "Contention",
         .headline = "lock-contended",
         .meaning = "for a mutex that two threads fight over",
         .axis = "time per operation, with 2 threads",
         .metrics = {metrics::op},
         .tests = {"contention.native-mutex", "contention.atomic-flag", "contention.wake-one",
                   "contention.atomic-add"}}};
    return all;
}

PlotTitle title_with(std::string_view subject, std::string_view meaning, const Headline& headline, bool is_measuring) {
    const std::string doubt = with_dots({std::string(headline.doubt()), describe(headline.left_out)});
    if (!headline.ns) {
        const char* const state = is_measuring ? "measuring" : "not measured";
        return {.subject = std::string(subject), .meaning = doubt.empty() ? state : doubt};
    }
    return {.subject = std::string(subject),
            .figure = format_time(*headline.ns),
            .meaning = std::string(meaning) + (doubt.empty() ? "" : " (" + doubt + ")")};
}

/// A quarter of a card has room for little more than a word.
std::string curve_name(std::string test_name) {
    constexpr std::string_view needless = " lock";
    if (const std::size_t at = test_name.find(needless); at != std::string::npos) {
        test_name.erase(at, needless.size());
    }
    return test_name;
}

CdfPlot plot_of(const Panel& panel, const Overview& overview, bool is_measuring) {
    const Headline& headline = overview.headline(panel.headline);
    CdfPlot plot{.title = title_with(panel.subject, panel.meaning, headline, is_measuring),
                 .axis = std::string(panel.axis)};
    for (const std::string_view test : panel.tests) {
        for (const Metric::Known metric : panel.metrics) {
            const auto row = std::ranges::find_if(overview.rows, [&](const Row& one) {
                return one.key.test == test && one.key.metric == metric && one.key.is_at(headline.setting);
            });
            if (row != overview.rows.end()) {
                plot.curves.push_back(
                    {.name = panel.tests.size() > 1 ? curve_name(row->test.name) : plain_metric(metric), .row = *row});
            }
        }
    }
    return plot;
}

} // namespace

bool is_in_overview_plots(const RowKey& job) {
    static const std::vector<Headline> headlines = headlines_of({}, nullptr);
    return std::ranges::any_of(panels(), [&job](const Panel& panel) {
        return std::ranges::count(panel.tests, job.test) != 0 &&
               job.is_at(std::ranges::find(headlines, panel.headline, &Headline::id)->setting);
    });
}

Block map_plot(const Overview& overview, bool is_measuring) {
    constexpr std::string_view subject = "Core to core";
    const Headline& nearest = overview.headline("cache-line-near");
    const Headline& farthest = overview.headline("cache-line-far");
    const std::string test = overview.map_tests.empty() ? std::string(usual_map_test) : overview.map_tests.front();
    const std::size_t cpus =
        overview.map() != nullptr ? overview.map()->latencies.size() : overview.header().cpus.size();
    if (cpus > 2) {
        const std::string meaning = farthest.ns ? fmt::format("between the nearest cores, and {} between the farthest",
                                                              format_time(*farthest.ns))
                                                : "to move a cache line";
        const bool has_headline = nearest.ns || overview.map() == nullptr;
        return MapPlot{.title = has_headline ? title_with(subject, meaning, nearest, is_measuring)
                                             : PlotTitle{.subject = std::string(subject)},
                       .test = test,
                       .is_half_wide = true};
    }
    CdfPlot plot{.title = {.subject = std::string(subject), .meaning = "one CPU has no other to reach"},
                 .axis = "half a round trip"};
    Headline of_the_pair;
    overview.each_pair(test, [&](CpuId a, CpuId b, const Repeats& pair) {
        plot.curves.push_back({.name = fmt::format("CPUs {} and {}", a, b), .row = pair.pooled()});
        of_the_pair = {.ns = median_of(pair), .verdict = pair.verdict()};
    });
    if (cpus != 1) {
        plot.title = title_with(subject, "for the one pair that two CPUs have", of_the_pair, is_measuring);
    }
    return plot;
}

std::vector<Block> overview_plots(const Overview& overview, bool is_measuring) {
    const auto has = [&](std::string_view test) {
        return (is_measuring ? overview.header().tests : overview.tests).contains(std::string(test));
    };
    std::vector<Block> plots;
    int with_tests = has(usual_map_test) ? 1 : 0;
    for (const Panel& panel : panels()) {
        plots.emplace_back(plot_of(panel, overview, is_measuring));
        with_tests += has(panel.tests.front()) ? 1 : 0;
    }
    plots.push_back(map_plot(overview, is_measuring));
    return with_tests >= 2 ? plots : std::vector<Block>{};
}

} // namespace threadlat
