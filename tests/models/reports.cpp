#include "tests/models/reports.h"

#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "core/questions/scenario.h"
#include "tests/models/model_run.h"

#include <fmt/ranges.h>

namespace threadlat::models {
namespace {

std::string text_of(const std::vector<Notice>& warnings) {
    return fmt::format("{}", fmt::join(cli::warning_paragraphs(warnings), ""));
}

Reply compare_runs(const Overview& before, const Overview& after) {
    const Comparison comparison = compare(before, after, {.known_tests = catalogue().test_list()});
    const Report card =
        report_of(comparison, {{.name = "before", .overview = before}, {.name = "after", .overview = after}});
    const std::string warnings = text_of(comparison.warnings);
    return {.command = "compare before.threadlat after.threadlat",
            .screen = warnings + cli::comparison_report(comparison, card, {.lines_used = cli::count_lines(warnings)}),
            .card = card};
}

} // namespace

std::vector<Reply> replies_on(const ModelMachine& machine) {
    std::vector<Reply> replies;
    for (const Scenario& scenario : all_scenarios()) {
        const ModelRun run(machine, {{"scenario", std::string(scenario.recipe.id)}});
        const Results results = run.results();
        const Overview overview = overview_of(results, catalogue().test_list());
        const std::string lead = cli::announcement_of(run.prepared()) + text_of(overview.warnings);
        replies.push_back(
            {.command = fmt::format("--batch --scenario {}", scenario.recipe.id),
             .screen = lead + cli::results_report(overview, catalogue(), {.lines_used = cli::count_lines(lead)}),
             .card = report_of(overview),
             .estimate = run.prepared().estimate});
        if (scenario.recipe.is_measured_twice) {
            const Results again = run.results(2);
            replies.push_back(compare_runs(overview, overview_of(again, catalogue().test_list())));
        }
    }
    return replies;
}

std::string as_text(const std::vector<Reply>& replies) {
    std::string text = "A model machine. No figure here is a measurement.\n";
    for (const Reply& reply : replies) {
        text += fmt::format("\n$ threadlat {}\n{}", reply.command, reply.screen);
    }
    return text;
}

} // namespace threadlat::models
