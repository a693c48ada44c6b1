#include "app/cli/commands.h"
#include "app/cli/run_outputs.h"
#include "app/cli/terminal.h"
#include "core/engine/turns.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/interrupt.h"

#include <fmt/format.h>

namespace threadlat::cli {
namespace {

using namespace std::chrono_literals;

constexpr Nanoseconds usual_duration = 60s;

void check_commands(const Arguments& arguments) {
    if (arguments.base.prepare.has_value() != arguments.next.prepare.has_value()) {
        throw UsageError("give both --base-prepare and --new-prepare, since the machine must be switched back too");
    }
    for (const auto& [option, line] :
         {std::pair("base-prepare", arguments.base.prepare), std::pair("new-prepare", arguments.next.prepare),
          std::pair("base-wrap", arguments.base.wrap), std::pair("new-wrap", arguments.next.wrap),
          std::pair("base-program", arguments.base_program)}) {
        if (line && trim(*line).empty()) {
            throw OptionError(option, "it is empty");
        }
    }
}

/// --repeat gives the number of pairs, and then only a duration that was typed cuts them short.
Contest contest_of(const Program& program, const Arguments& arguments) {
    check_commands(arguments);
    const auto base_program = arguments.base_program
                                  ? std::filesystem::absolute(platform::path_from_utf8(*arguments.base_program))
                                  : program.command;
    Contest contest{
        .base = {.prepare = arguments.base.prepare, .wrap = arguments.base.wrap, .program = base_program},
        .next = {.prepare = arguments.next.prepare, .wrap = arguments.next.wrap, .program = program.command},
        .base_is_another_program = arguments.base_program.has_value(),
        .options = arguments.run_options,
        .duration = usual_duration};
    const Request request = parse_request(arguments.run_options, program.catalogue);
    if (arguments.run_options.contains(std::string(options::repeat))) {
        contest.most_pairs = request.repeat;
        contest.duration.reset();
    }
    if (arguments.duration) {
        contest.duration = parse_duration("duration", *arguments.duration, 100ms, 24h);
    }
    return contest;
}

/// One side's results, and its file.
struct Recording {
    explicit Recording(const Text& file) : outputs(saving_to(file), {}) {}

    static Arguments saving_to(const Text& file) {
        Arguments only;
        only.save = file;
        return only;
    }

    RunOutputs outputs;
    Fold fold;
};

} // namespace

int run_ab(const Program& program, const Arguments& arguments) {
    const CompareOptions judging = compare_options(arguments, program.catalogue);
    Contest contest = contest_of(program, arguments);
    for (const Text& name : {arguments.comparison_csv, arguments.comparison_markdown}) {
        if (name) { // So that a bad name costs no run.
            const OutputFile trial(*name);
        }
    }
    Recording base(arguments.base.save);
    Recording next(arguments.next.save);
    const platform::Event& stop = platform::catch_interrupts();
    print_warnings(warn_of_other_runs());
    if (!arguments.quiet) {
        print_to_stderr(
            fmt::format("Measuring the two sides by turns, for {}.\n",
                        contest.duration ? format_wait(*contest.duration) : count_of(contest.most_pairs, "pair")));
    }

    bool is_complete = false;
    std::exception_ptr failure;
    try {
        const ProgressBar bar(!arguments.quiet);
        contest.deliver = [&](Side side, std::vector<Record> records, const Progress& progress) {
            Recording& own = side == Side::base ? base : next;
            for (Record& record : records) {
                own.outputs.stream(record, own.fold.results());
                own.fold.add(std::move(record));
            }
            own.outputs.flush();
            bar.show(progress);
            return own.outputs.exit_code() == 0 && platform::caught_signal() == 0;
        };
        is_complete = take_turns(contest, program.catalogue, stop);
    } catch (const std::exception&) { // What was measured is saved first.
        failure = std::current_exception();
    }
    for (Recording* side : {&base, &next}) {
        side->fold.finish();
        if (!side->fold.results().runs.empty()) {
            side->outputs.finish(to_export(side->fold.results(), judging.known_tests), is_complete);
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }

    int exit_code = done;
    const bool stdout_is_free = !base.outputs.takes_stdout() && !next.outputs.takes_stdout();
    if (!base.fold.results().runs.empty() && !next.fold.results().runs.empty()) {
        exit_code = report_comparison(base.fold.results(), next.fold.results(), {}, judging, arguments, stdout_is_free);
    }
    if (platform::caught_signal() != 0 && !is_complete) {
        return by_signal + platform::caught_signal();
    }
    const int write_error = std::max(base.outputs.exit_code(), next.outputs.exit_code());
    return write_error != 0 ? write_error : exit_code;
}

} // namespace threadlat::cli
