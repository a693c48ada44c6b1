#pragma once

#include "platform/event.h"
#include "platform/file.h"

#include <chrono>
#include <string>
#include <vector>

namespace threadlat::platform {

struct Command {
    std::filesystem::path program;
    std::vector<std::string> arguments;
    std::string shell_line{}; ///< On Windows, what follows the arguments with no quoting. Only cmd needs that.
};

/// A child with pipes for its standard input and output. It gets no Ctrl-C and no console of its own, and is killed
/// when this object or this process ends (on Linux, once the child has called die_with_parent).
class ChildProcess {
public:
    enum class Wait : std::uint8_t { data, ended, timed_out, stopped };

    explicit ChildProcess(const Command& command);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess() { end(); } // NOLINT(bugprone-exception-escape): it allocates one short string

    /// False if the child has gone.
    bool send(std::string_view bytes) {
        try {
            input_.write(bytes);
            return true;
        } catch (const std::system_error&) {
            return false;
        }
    }
    void close_input() { input_ = {}; }

    /// Sleeps until the child writes, and appends that to `received`.
    Wait receive(std::string& received, std::chrono::milliseconds timeout, const Event& stop);

    /// Closes the child's input, and gives it so long to end by itself. Then kills what is left, and says how it ended.
    std::string end(std::chrono::milliseconds grace = {});

private:
    File input_;
    Handle output_;
    Handle job_;
    std::intptr_t process_ = 0;
};

void die_with_parent();

std::filesystem::path executable_path();

/// The arguments after the program's name, in UTF-8.
std::vector<std::string> command_line(int argc, char** argv);

/// Gives this process's streams to the command, and returns its exit code if the OS comes back at all.
int hand_over_to(const Command& command);

/// The shared libraries that the program needs and the system cannot find, where the OS can say so beforehand.
std::vector<std::string> missing_libraries(const std::filesystem::path& program);

/// Lets a program that has no console of its own print to that of its parent.
void attach_to_parent_console();

/// Closes the console that Windows opened for this process alone, as it does on a double click. A terminal stays.
void close_own_console();

/// Quotes an argument for this system's usual shell.
std::string shell_quote(std::string_view argument);

} // namespace threadlat::platform
