#include "app/cli/commands.h"
#include "core/engine/supervisor.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/environment.h"
#include "platform/names.h"
#include "platform/process.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat::cli {

namespace {

std::filesystem::path window_of(const Program& program) {
    const std::string name = "threadlat-gui" + std::string(platform::names::executable_suffix);
    const std::filesystem::path beside = program.command.parent_path() / name;
    return program.window_folder.empty() || std::filesystem::exists(beside) ? beside : program.window_folder / name;
}

} // namespace

int run_gui(const Program& program, const Arguments& arguments) {
    platform::Command command{.program = window_of(program)};
    if (arguments.command == Arguments::Command::plot) {
        const std::string output = arguments.output.value_or("");
        const std::string kind = lower_case(output);
        if (!kind.ends_with(".png") && !kind.ends_with(".svg") && !kind.ends_with(".html")) {
            throw UsageError(fmt::format("-o: {} does not end in .png, .svg or .html", in_quotes(output)));
        }
        command.arguments = {"--plot=" + output};
        if (arguments.tests) {
            command.arguments.push_back("--tests=" + *arguments.tests);
        }
        if (arguments.topology) {
            command.arguments.push_back("--topology=" + *arguments.topology);
        }
        for (const std::string& condition : arguments.conditions) {
            command.arguments.push_back("--where=" + condition);
        }
        for (const auto& [name, text] : arguments.plot_options) {
            command.arguments.push_back(fmt::format("--{}={}", name, text));
        }
    } else if (!platform::has_display()) {
        throw std::runtime_error("there is no display for the window. Measure with `threadlat --batch`, and read a "
                                 "file with `threadlat show FILE`");
    }
    if (!std::filesystem::exists(command.program)) {
        throw std::runtime_error(fmt::format("the window and `plot` need {}, which this installation does not have. "
                                             "`threadlat --batch` works without it",
                                             platform::path_to_utf8(command.program)));
    }
    if (const auto missing = platform::missing_libraries(command.program); !missing.empty()) {
        throw std::runtime_error(fmt::format(
            "the window and `plot` need libraries that this system lacks: {}. On Debian and Ubuntu: apt install "
            "libegl1 libopengl0 libglx0 libfontconfig1 libgpg-error0 libharfbuzz0b libsm6 fonts-dejavu-core",
            fmt::join(missing, ", ")));
    }
    if (program.is_stock) { // A program with tests of its own would not make the window's plans.
        platform::set_environment_variable(command_variable, platform::path_to_utf8(program.command));
    }
    command.arguments.emplace_back("--");
    command.arguments.insert(command.arguments.end(), arguments.files.begin(), arguments.files.end());
    if (arguments.command != Arguments::Command::plot) {
        platform::close_own_console();
    }
    return platform::hand_over_to(command);
}

} // namespace threadlat::cli
