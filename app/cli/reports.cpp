#include "app/cli/reports.h"

#include "app/cli/terminal.h"
#include "core/questions/cores_advice.h"
#include "core/questions/tables.h"
#include "core/wording/sentence.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat::cli {

bool ReportLength::fits(std::string_view report, std::size_t lines_to_spare) const {
    constexpr std::size_t lines_on_a_screen = 40;
    return lines_used + count_lines(report) + lines_to_spare <= lines_on_a_screen;
}

std::string announcement_of(const PreparedRun& run) {
    return wrapped("", fmt::format("Measuring {} on {}; estimated time {}.{}",
                                   count_of(run.request.tests.size(), "test"), count_of(run.header.cpus.size(), "CPU"),
                                   format_wait(run.estimate), run.hint ? " " + with_flag(*run.hint) : ""));
}

std::string comparison_report(const Comparison& comparison, const Report& report, ReportLength length) {
    const std::string text = wrapped_heading(decision_of(report.finding)) + wrapped("", reason_of(report.finding)) +
                             text_of(comparison_notes(comparison, {}));
    std::vector<const ComparedRow*> rows;
    std::ranges::transform(comparison.rows, std::back_inserter(rows), [](const ComparedRow& row) { return &row; });
    const std::string all = text_of(compared_rows_table(comparison, rows, {}));
    if (length.has_details || !comparison.has_verdict || length.fits(text + all)) {
        return text + all;
    }
    const std::string note = fmt::format("\n--details prints all {} rows.\n", comparison.rows.size());
    const std::string leading = text_of(compared_rows_table(comparison, leading_rows(comparison), {}));
    return text + (length.fits(text + leading + note) ? leading : "") + note;
}

std::string advice_report(const Advice& advice, const std::string& reason) {
    const std::string cpus = format_cpus(advice.cpus);
    const std::string on_linux = advice.has_isolated_cpus ? "pthread_setaffinity_np for each thread, to one of " + cpus
                                                          : fmt::format("taskset -c {} PROGRAM", cpus);
    return wrapped("", reason) +
           fmt::format("\n  Linux:    {}\n  Windows:  affinity mask {}\n", on_linux, windows_affinity(advice.cpus));
}

std::string topology_report(const Topology& topology) {
    std::string text = heading(describe(topology)) + wrapped("  CPUs: ", format_cpus(topology.cpus));
    const auto add = [&text](const std::string& title, const CpuGroups& groups) {
        std::vector<std::string> lists;
        std::ranges::transform(groups, std::back_inserter(lists), format_cpus);
        text += wrapped("  " + title + ": ", fmt::format("{}", fmt::join(lists, " | ")));
    };
    for (const Level level : {Level::package, Level::numa, Level::die, Level::l3, Level::l2, Level::core}) {
        const CpuGroups& groups = topology.groups(level);
        if (!groups.empty() && (level != Level::l2 || groups != topology.groups(Level::core))) {
            add(count_of(groups.size(), group_noun(topology, level)), groups);
        }
    }
    for (std::size_t kind = 0; topology.kinds.size() > 1 && kind < topology.kinds.size(); ++kind) {
        add(topology.kind_names[kind], {topology.kinds[kind]});
    }
    return text + text_of(table_of(groups_of(topology)));
}

std::string catalogue_report(const Catalogue& catalogue) {
    std::string text;
    for (const Test* test : catalogue.tests()) {
        text += fmt::format("{:<27} {} [{}]\n", test->id, test->description, test->primitive);
    }
    return text;
}

} // namespace threadlat::cli
