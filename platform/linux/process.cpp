#include "platform/process.h"

#include "platform/linux/descriptor.h"
#include "platform/shell.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <set>
#include <spawn.h>
#include <sstream>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace threadlat::platform {
namespace {

constexpr std::chrono::milliseconds time_between_looks(1);

/// The pointers last as long as the command.
std::vector<char*> argument_vector(const Command& command) {
    std::vector<char*> pointers{const_cast<char*>(command.program.c_str())};
    for (const auto& argument : command.arguments) {
        pointers.push_back(const_cast<char*>(argument.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// In a process group of its own, which keeps the terminal's Ctrl-C and Ctrl-Z away.
pid_t spawn(const Command& command, const std::array<int, 3>& streams) {
    const auto arguments = argument_vector(command);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; const int stream : streams) {
        if (stream != STDERR_FILENO) {
            posix_spawn_file_actions_adddup2(&actions, stream, target);
        }
        ++target;
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t ignored_by_us; // See survive_write_errors. A child would inherit that.
    sigemptyset(&ignored_by_us);
    sigaddset(&ignored_by_us, SIGPIPE);
    sigaddset(&ignored_by_us, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    const int error = posix_spawn(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start " + command.program.string());
    }
    return child;
}

std::string describe_signal(int number) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc's buffer belongs to the thread
    return "signal " + std::to_string(number) + " (" + strsignal(number) + ")";
}

std::string describe_status(int status) {
    constexpr int shells_offset = 128;
    if (WIFSIGNALED(status)) {
        return "a crash, by " + describe_signal(WTERMSIG(status));
    }
    const int code = WEXITSTATUS(status);
    const bool tells_of_a_signal = code > shells_offset && code < shells_offset + NSIG;
    return "exit code " + std::to_string(code) +
           (tells_of_a_signal ? ", by which a shell tells of a crash, by " + describe_signal(code - shells_offset)
                              : "");
}

/// Leaves it to be waited for, so that its id stays its own.
bool has_ended(pid_t child) {
    siginfo_t info{};
    return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int status_of(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

/// Kills the child and its process group, and returns its status.
int end_group_of(pid_t child) {
    kill(-child, SIGKILL);
    kill(child, SIGKILL); // In case it has left the group.
    return status_of(child);
}

/// Takes what the pipe holds now, and waits for no more.
void read_waiting(const File& pipe, std::string& output) {
    int waiting = 0;
    if (ioctl(descriptor(pipe.handle()), FIONREAD, &waiting) == 0 && waiting > 0) {
        std::string more(static_cast<std::size_t>(waiting), '\0');
        more.resize(pipe.read(more));
        keep_end_of(output, more);
    }
}

/// What a command has left running may go on writing, also after we have gone, and would die of a closed pipe. So a
/// `cat` discards that for as long as the pipe has a writer.
void discard_the_rest(const File& pipe, const Handle& nothing) {
    pollfd state{.fd = descriptor(pipe.handle()), .events = 0, .revents = 0};
    if (poll(&state, 1, 0) == 0) { // No hang-up yet.
        status_of(spawn({.program = "/bin/sh", .arguments = {"-c", "exec 3<&0; cat <&3 &"}},
                        {descriptor(pipe.handle()), descriptor(nothing), descriptor(nothing)}));
    }
}

} // namespace

ChildProcess::ChildProcess(const Command& command) {
    Pipe input = make_pipe();
    const Pipe output = make_pipe();
    output_ = own_descriptor(fcntl(descriptor(output.reader.handle()), F_DUPFD_CLOEXEC, 3), "cannot create a pipe");
    input_ = std::move(input.writer);
    process_ = spawn(command, {descriptor(input.reader.handle()), descriptor(output.writer.handle()), STDERR_FILENO});
}

ChildProcess::Wait ChildProcess::receive(std::string& received, std::chrono::milliseconds timeout, const Event& stop) {
    std::array<pollfd, 2> sources{{{.fd = descriptor(output_), .events = POLLIN, .revents = 0},
                                   {.fd = descriptor(stop.handle()), .events = POLLIN, .revents = 0}}};
    int ready = 0;
    do {
        ready = poll(sources.data(), sources.size(), static_cast<int>(timeout.count()));
    } while (ready < 0 && errno == EINTR);
    if (sources[1].revents != 0) {
        return Wait::stopped;
    }
    if (ready == 0) {
        return Wait::timed_out;
    }
    std::array<char, 16384> buffer{};
    const auto count = read(sources[0].fd, buffer.data(), buffer.size());
    if (count <= 0) {
        return Wait::ended;
    }
    received.append(buffer.data(), static_cast<std::size_t>(count));
    return Wait::data;
}

std::string ChildProcess::end(std::chrono::milliseconds grace) {
    if (process_ == 0) {
        return {};
    }
    close_input();
    const auto child = static_cast<pid_t>(std::exchange(process_, 0));
    const auto deadline = std::chrono::steady_clock::now() + grace;
    while (!has_ended(child) && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(time_between_looks);
    }
    return describe_status(end_group_of(child));
}

ShellOutcome run_in_shell(const std::string& line, std::chrono::nanoseconds time_limit, const Event& stop) {
    using Ending = ShellOutcome::Ending;
    const Handle nothing = own_descriptor(open("/dev/null", O_RDWR | O_CLOEXEC), "cannot open /dev/null");
    Pipe pipe = make_pipe();
    const int writer = descriptor(pipe.writer.handle());
    const pid_t shell = spawn({.program = "/bin/sh", .arguments = {"-c", line}}, {descriptor(nothing), writer, writer});
    const auto deadline = std::chrono::steady_clock::now() + time_limit;
    std::string output;
    while (!has_ended(shell)) {
        std::array<pollfd, 2> sources{{{.fd = descriptor(stop.handle()), .events = POLLIN, .revents = 0},
                                       {.fd = descriptor(pipe.reader.handle()), .events = POLLIN, .revents = 0}}};
        poll(sources.data(), sources.size(), static_cast<int>(time_between_looks.count()));
        read_waiting(pipe.reader, output);
        if (const bool is_stopped = sources[0].revents != 0;
            is_stopped || std::chrono::steady_clock::now() > deadline) {
            end_group_of(shell);
            return {.ending = is_stopped ? Ending::stopped : Ending::hung, .output = output};
        }
    }
    read_waiting(pipe.reader, output);
    pipe.writer = {};
    discard_the_rest(pipe.reader, nothing);
    const int status = status_of(shell);
    return {.ending = status == 0 ? Ending::succeeded : Ending::failed,
            .status = describe_status(status),
            .output = output};
}

Command wrapped_in(const std::string& line, const Command& command) {
    Command shell{.program = "/bin/sh", .arguments = {"-c", line + R"( "$@")", "sh", command.program.string()}};
    shell.arguments.insert(shell.arguments.end(), command.arguments.begin(), command.arguments.end());
    return shell;
}

void die_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::vector<std::string> command_line(int argc, char** argv) { return {argv + std::min(argc, 1), argv + argc}; }

int hand_over_to(const Command& command) {
    execv(command.program.c_str(), argument_vector(command).data());
    throw_last_error("cannot start " + command.program.string());
}

std::vector<std::string> missing_libraries(const std::filesystem::path& program) {
    // With this variable the dynamic loader lists what it finds and does not run the program, which is all that ldd
    // does.
    std::string listing;
    try {
        const Event never;
        ChildProcess loader({.program = "/usr/bin/env", .arguments = {"LD_TRACE_LOADED_OBJECTS=1", program.string()}});
        while (loader.receive(listing, std::chrono::seconds(5), never) == ChildProcess::Wait::data) {
        }
    } catch (const std::system_error&) {
        return {};
    }
    std::set<std::string> missing;
    std::istringstream lines(listing);
    for (std::string name, rest; lines >> name && std::getline(lines, rest);) {
        if (rest.ends_with("not found")) {
            missing.insert(name);
        }
    }
    return {missing.begin(), missing.end()};
}

void attach_to_parent_console() {} // Every Linux program inherits its streams.

void close_own_console() {}

std::string shell_quote(std::string_view argument) {
    std::string quoted = "'";
    for (const char letter : argument) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + "'";
}

} // namespace threadlat::platform
