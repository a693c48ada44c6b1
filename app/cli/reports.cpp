#include "app/cli/reports.h"

#include "app/cli/terminal.h"
#include "core/questions/cores_advice.h"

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

std::string advice_report(const Advice& advice) {
    const std::string cpus = format_cpus(advice.cpus);
    const std::string on_linux = advice.has_isolated_cpus ? "pthread_setaffinity_np for each thread, to one of " + cpus
                                                          : fmt::format("taskset -c {} PROGRAM", cpus);
    return wrapped("", advice.reason) +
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
    const Table groups = table_of(groups_of(topology));
    return text + "\n" + table(groups.titles, groups.rows);
}

std::string catalogue_report(const Catalogue& catalogue) {
    std::string text;
    for (const Test* test : catalogue.tests()) {
        text += fmt::format("{:<27} {} [{}]\n", test->id, test->description, test->primitive);
    }
    return text;
}

} // namespace threadlat::cli
