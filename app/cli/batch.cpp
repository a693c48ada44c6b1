#include "app/cli/commands.h"
#include "app/cli/reports.h"
#include "app/cli/run_outputs.h"
#include "app/cli/terminal.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/interrupt.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat::cli {
namespace {

void check_exports_can_be_made(const Arguments& arguments, const Request& request) {
    for (const Export& format : export_formats()) {
        if (!format.need || !arguments.exports.contains(format.option)) {
            continue;
        }
        const auto gives_it = [&format](const Test* test) { return matches_glob(format.need->tests, test->id); };
        if (std::ranges::none_of(request.tests, gives_it)) {
            throw UsageError(fmt::format("--{} needs a {}; add {} to --tests", format.option, format.need->what,
                                         format.need->usual_test));
        }
    }
}

/// The one about another run came before this run began.
std::vector<Notice> not_yet_given(std::vector<Notice> all) {
    std::erase_if(all, [](const Notice& warning) { return warning.code == warnings::other_run; });
    return all;
}

/// Returns the number of lines.
std::size_t announce(const Arguments& arguments, const PreparedRun& run) {
    constexpr double raw_bytes_per_sample = 60;
    constexpr double large_bytes = 5e8;
    const double bytes = run.expected_samples * raw_bytes_per_sample;
    if (arguments.raw && bytes > large_bytes) {
        print_warnings(
            {{.code = warnings::large_output, .text = fmt::format("--raw will write about {}B.", format_rate(bytes))}});
    }
    print_warnings(warn_of_other_runs());
    if (arguments.quiet) {
        return 0;
    }
    const std::string text = announcement_of(run);
    print_to_stderr(text);
    return count_lines(text);
}

} // namespace

int run_batch(const Program& program, const Arguments& arguments) {
    const bool names_cpus = arguments.run_options.contains(std::string(options::cpus));
    const Machine machine = inspect_machine(names_cpus ? Visits::none : Visits::if_all_cpus_are_inherited);
    const PreparedRun run = prepare_run(arguments.run_options, machine, program.catalogue);
    check_exports_can_be_made(arguments, run.request);
    RunOutputs outputs(arguments, run.own_sweeps);
    const platform::Event& stop = platform::catch_interrupts();
    ReportLength length{.has_details = arguments.details, .lines_used = announce(arguments, run)};

    Fold fold;
    bool complete = false;
    outputs.attempt([&] {
        const ProgressBar bar(!arguments.quiet);
        const auto deliver = [&](std::vector<Record> records, const Progress& progress) {
            for (Record& record : records) {
                outputs.stream(record, fold.results());
                fold.add(std::move(record));
            }
            outputs.flush();
            bar.show(progress);
            return outputs.exit_code() == 0 && platform::caught_signal() == 0;
        };
        complete = supervise(
            run, {.worker = as_worker(program.command), .raw = arguments.raw.has_value(), .deliver = deliver}, stop);
    });
    fold.finish();
    const Results& results = fold.results();
    const Exported from = to_export(results, program.catalogue.test_list());
    if (!results.runs.empty()) {
        outputs.finish(from, complete);
    }
    if (arguments.quiet || outputs.takes_stdout() || results.runs.empty()) {
        print_warnings(not_yet_given(results.warnings));
    } else {
        const Overview& overview = from.overview();
        length.lines_used += print_warnings(not_yet_given(overview.warnings));
        outputs.attempt([&] { print(results_report(overview, program.catalogue, length)); });
    }
    if (results.has_failures()) {
        print_error("some rows failed; their `reason` and `note` say why");
    }
    if (platform::caught_signal() != 0 && !complete) {
        return by_signal + platform::caught_signal();
    }
    if (outputs.exit_code() != 0) {
        return outputs.exit_code();
    }
    return results.has_failures() ? rows_failed : done;
}

} // namespace threadlat::cli
