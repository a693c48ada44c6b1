#include "core/engine/other_program.h"

#include "core/engine/protocol.h"
#include "core/files/input.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/process.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <set>

namespace threadlat {
namespace {

constexpr std::string_view program_option = "base-program";

std::set<RowKey> planned_rows(const PreparedRun& run) {
    Plan plan = make_plan(run.request, run.header.topology, run.header.cpus, 0);
    std::ranges::transform(plan.skipped, std::back_inserter(plan.jobs), [](const auto& one) { return one.first; });
    std::set<RowKey> keys;
    for (const Job& job : plan.jobs) {
        std::ranges::transform(slices_without_figures(job, {}), std::inserter(keys, keys.end()), &Slice::key);
    }
    return keys;
}

/// "lacks a, b and 3 more"
void add_rows_only_in(std::vector<std::string>& differences, std::string_view verb, const std::set<RowKey>& these,
                      const std::set<RowKey>& others) {
    constexpr std::size_t most_named = 4;
    std::vector<std::string> names;
    for (const RowKey& key : these) {
        if (!others.contains(key)) {
            names.push_back(describe(key));
        }
    }
    if (!names.empty()) {
        differences.push_back(fmt::format("{} {}", verb, listed(names, most_named)));
    }
}

std::vector<std::string> differences_between(const PreparedRun& ours, const Run& theirs) {
    const std::set<RowKey> planned = planned_rows(ours);
    std::set<RowKey> measured;
    std::ranges::transform(theirs.rows, std::inserter(measured, measured.end()), &Row::key);
    std::vector<std::string> differences;
    add_rows_only_in(differences, "lacks", planned, measured);
    add_rows_only_in(differences, "adds", measured, planned);
    for (const auto& [id, test] : theirs.header.tests) {
        if (const auto own = ours.header.tests.find(id);
            own != ours.header.tests.end() && own->second.method != test.method) {
            differences.push_back(fmt::format("has method {} of {}, and not {}", test.method, id, own->second.method));
        }
    }
    return differences;
}

} // namespace

bool check_plans_agree(const PreparedRun& run, const std::filesystem::path& program, const platform::Event& stop) {
    using Wait = platform::ChildProcess::Wait;
    platform::Command trial{.program = program, .arguments = {"--batch", "--quiet", "--save", "-"}};
    for (const auto& [name, text] : run.header.options) {
        trial.arguments.push_back(fmt::format("--{}={}", name, text));
    }
    platform::ChildProcess child(trial);
    child.close_input();
    std::string records;
    Wait wait = Wait::data;
    while (wait == Wait::data && records.size() < LineReader::largest_input) {
        constexpr std::chrono::seconds longest_silence(60);
        wait = child.receive(records, longest_silence, stop);
    }
    const std::string ending = child.end();
    if (wait == Wait::stopped) {
        return false;
    }
    LineReader lines(source_of(records));
    if (!holds_records(lines)) {
        throw OptionError(program_option, fmt::format("it measured nothing with these options, and ended with {}. It "
                                                      "must be a build of threadlat that has the same tests",
                                                      ending));
    }
    const std::vector<std::string> differences = differences_between(run, read_results(lines).runs.at(0));
    if (!differences.empty()) {
        throw OptionError(
            program_option,
            fmt::format("it would measure another plan: it {}. Choose tests that both builds measure alike",
                        fmt::join(differences, "; it ")));
    }
    return true;
}

} // namespace threadlat
