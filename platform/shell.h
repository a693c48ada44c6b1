// Command lines that the user typed, for the system's shell: sh on Linux, and cmd on Windows.
#pragma once

#include "platform/process.h"

#include <algorithm>

namespace threadlat::platform {

struct ShellOutcome {
    enum class Ending : std::uint8_t { succeeded, failed, hung, stopped };

    Ending ending = Ending::succeeded;
    std::string status{}; ///< "exit code 3"
    std::string output{}; ///< The end of what it wrote to either stream.
};

/// Appends, and keeps only the last few KB.
inline void keep_end_of(std::string& output, std::string_view more) {
    constexpr std::size_t most_kept = 2000;
    output += more;
    output.erase(0, output.size() - std::min(output.size(), most_kept));
}

/// Runs the line with no input, out of reach of the terminal's Ctrl-C, and waits for it. If it hangs or is stopped, all
/// that it started is ended. If it ends by itself, what it left running stays, as a scheduler or a service must.
ShellOutcome run_in_shell(const std::string& line, std::chrono::nanoseconds time_limit, const Event& stop);

/// The line, with the command after it as further words.
Command wrapped_in(const std::string& line, const Command& command);

} // namespace threadlat::platform
