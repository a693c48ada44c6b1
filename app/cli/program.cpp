#include "app/cli/program.h"

#include "app/cli/commands.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "core/engine/protocol.h"
#include "core/engine/topology_trial.h"
#include "core/engine/worker.h"
#include "core/text/errors.h"
#include "platform/interrupt.h"

#include <functional>

namespace threadlat::cli {
namespace {

int run(const Program& program, std::vector<std::string> words) {
    platform::survive_write_errors();
    if (words.size() == 1 && words[0] == worker_flag) {
        return run_worker(program.catalogue);
    }
    if (words.size() == 1 && words[0] == topology_trial_flag) {
        return run_topology_trial();
    }
    const Arguments arguments = parse_arguments(std::move(words), program.catalogue);
    check_distinct(arguments);
    switch (arguments.command) {
    case Arguments::Command::batch:
        return run_batch(program, arguments);
    case Arguments::Command::topology:
        return run_topology(program, arguments);
    case Arguments::Command::show:
        return run_show(program, arguments);
    case Arguments::Command::compare:
        return run_compare(program, arguments);
    case Arguments::Command::ab:
        return run_ab(program, arguments);
    case Arguments::Command::advise:
        return run_advise(program, arguments);
    case Arguments::Command::window:
    case Arguments::Command::plot:
        return run_gui(program, arguments);
    case Arguments::Command::list:
    case Arguments::Command::print:
        print(arguments.command == Arguments::Command::list ? catalogue_report(program.catalogue) : arguments.text);
    }
    return done;
}

} // namespace

int run_command(int argc, char** argv, const std::function<Program()>& describe) {
    try {
        return run(describe(), platform::command_line(argc, argv));
    } catch (const UsageError& error) {
        print_error(error.what());
        return bad_usage;
    } catch (const PipeClosed&) {
        return by_signal + platform::broken_pipe_signal;
    } catch (const std::bad_alloc&) {
        print_error("out of memory");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return trouble;
}

} // namespace threadlat::cli
