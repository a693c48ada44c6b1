#include "app/cli/commands.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "core/engine/protocol.h"
#include "core/engine/topology_trial.h"
#include "core/engine/worker.h"
#include "core/suites/catalogue.h"
#include "core/text/errors.h"
#include "platform/interrupt.h"

namespace threadlat::cli {
namespace {

int run(std::vector<std::string> words) {
    if (words.size() == 1 && words[0] == worker_flag) {
        return run_worker(catalogue());
    }
    if (words.size() == 1 && words[0] == topology_trial_flag) {
        return run_topology_trial();
    }
    platform::survive_write_errors();
    const Arguments arguments = parse_arguments(std::move(words));
    check_distinct(arguments);
    switch (arguments.command) {
    case Arguments::Command::batch:
        return run_batch(arguments);
    case Arguments::Command::topology:
        return run_topology(arguments);
    case Arguments::Command::show:
        return run_show(arguments);
    case Arguments::Command::compare:
        return run_compare(arguments);
    case Arguments::Command::advise:
        return run_advise(arguments);
    case Arguments::Command::window:
    case Arguments::Command::plot:
        return run_gui(arguments);
    case Arguments::Command::list:
    case Arguments::Command::print:
        print(arguments.command == Arguments::Command::list ? catalogue_report() : arguments.text);
    }
    return done;
}

} // namespace
} // namespace threadlat::cli

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): only if printing an error runs out of memory
    using namespace threadlat;
    try {
        return cli::run(platform::command_line(argc, argv));
    } catch (const UsageError& error) {
        cli::print_error(error.what());
        return cli::bad_usage;
    } catch (const PipeClosed&) {
        return cli::by_signal + platform::broken_pipe_signal;
    } catch (const std::bad_alloc&) {
        cli::print_error("out of memory");
    } catch (const std::exception& error) {
        cli::print_error(error.what());
    }
    return cli::trouble;
}
