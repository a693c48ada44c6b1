#include "platform/process.h"

#include "platform/environment.h"
#include "platform/shell.h"
#include "platform/windows/win32.h"

#include <array>
#include <atomic>
#include <fmt/format.h>
#include <shellapi.h>

namespace threadlat::platform {
namespace {

/// Quotes as CommandLineToArgvW unquotes: backslashes double only where a quote follows them.
std::string quote_argument(std::string_view argument) {
    std::string quoted = "\"";
    std::size_t backslashes = 0;
    for (const char letter : argument) {
        if (letter == '"') {
            quoted.append(backslashes + 1, '\\');
        }
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        quoted += letter;
    }
    return quoted.append(backslashes, '\\') + '"';
}

std::string line_of(const Command& command) {
    std::string line = quote_argument(path_to_utf8(command.program));
    for (const auto& argument : command.arguments) {
        line += " " + quote_argument(argument);
    }
    return command.shell_line.empty() ? line : line + " " + command.shell_line;
}

/// With /s, cmd takes off the outer quotes and leaves the rest of the line as it is.
Command in_cmd(const std::string& line) {
    return {.program = path_from_utf8(environment_variable("ComSpec").value_or(R"(C:\Windows\System32\cmd.exe)")),
            .arguments = {},
            .shell_line = "/d /s /c \"" + line + "\""};
}

/// Takes what the pipe holds now, and waits for no more. Returns whether it held anything.
bool read_waiting(const File& pipe, std::string& output) {
    DWORD waiting = 0;
    if (PeekNamedPipe(native(pipe.handle()), nullptr, 0, nullptr, &waiting, nullptr) == 0 || waiting == 0) {
        return false;
    }
    std::string more(waiting, '\0');
    more.resize(pipe.read(more));
    keep_end_of(output, more);
    return true;
}

/// Empty for a stream that does not exist.
Handle inheritable(HANDLE handle) {
    HANDLE copy = nullptr;
    HANDLE self = GetCurrentProcess();
    return DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS) != 0 ? own_handle(copy, "copy")
                                                                                           : Handle();
}

/// Starts the command inside `job`, with these as its standard streams.
Handle start(const Command& command, const std::array<HANDLE, 3>& streams, DWORD flags, const Handle& job) {
    const std::array copies{inheritable(streams[0]), inheritable(streams[1]), inheritable(streams[2])};
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = native(copies[0]);
    startup.hStdOutput = native(copies[1]);
    startup.hStdError = native(copies[2]);
    std::wstring wide = widen(line_of(command));
    PROCESS_INFORMATION started{};
    if (CreateProcessW(command.program.c_str(), wide.data(), nullptr, nullptr, TRUE, flags | CREATE_SUSPENDED, nullptr,
                       nullptr, &startup, &started) == 0) {
        throw_last_error("cannot start " + path_to_utf8(command.program));
    }
    const Handle thread = own_handle(started.hThread, "start");
    AssignProcessToJobObject(native(job), started.hProcess); // If refused, the worker still ends with its pipes.
    ResumeThread(native(thread));
    return own_handle(started.hProcess, "start");
}

Handle job_that_kills_on_close(DWORD more_limits = 0) {
    Handle job = own_handle(CreateJobObjectW(nullptr, nullptr), "cannot create a job object");
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // The second flag keeps a crash from waiting on an error dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION | more_limits;
    SetInformationJobObject(native(job), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

DWORD wait_for_exit(const Handle& process) {
    DWORD code = 0;
    WaitForSingleObject(native(process), INFINITE);
    GetExitCodeProcess(native(process), &code);
    return code;
}

} // namespace

ChildProcess::ChildProcess(const Command& command) : job_(job_that_kills_on_close()) {
    // An anonymous pipe cannot be read with a timeout, so the child's output is a named one.
    static std::atomic<unsigned> pipes = 0;
    const std::wstring name = widen(fmt::format(R"(\\.\pipe\threadlat-{}-{})", GetCurrentProcessId(), pipes++));
    output_ = own_handle(CreateNamedPipeW(name.c_str(),
                                          PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                          PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, 0, 65536, 0, nullptr),
                         "cannot create a pipe");
    const File writer = File::open_to_write(name);
    Pipe input = make_pipe();
    input_ = std::move(input.writer);
    const std::array streams{native(input.reader.handle()), native(writer.handle()), GetStdHandle(STD_ERROR_HANDLE)};
    // What a shell with no console starts would open a console window, so a shell gets a hidden one.
    process_ =
        start(command, streams, command.shell_line.empty() ? DETACHED_PROCESS : CREATE_NO_WINDOW, job_).release();
}

ChildProcess::Wait ChildProcess::receive(std::string& received, std::chrono::milliseconds timeout, const Event& stop) {
    std::array<char, 16384> buffer{};
    const Handle done = own_handle(CreateEventW(nullptr, TRUE, FALSE, nullptr), "cannot create an event");
    OVERLAPPED request{};
    request.hEvent = native(done);
    if (ReadFile(native(output_), buffer.data(), static_cast<DWORD>(buffer.size()), nullptr, &request) == 0 &&
        GetLastError() != ERROR_IO_PENDING) {
        return Wait::ended;
    }
    const std::array sources{native(stop.handle()), native(done)};
    const DWORD woken = WaitForMultipleObjects(2, sources.data(), FALSE, static_cast<DWORD>(timeout.count()));
    if (woken != WAIT_OBJECT_0 + 1) {
        CancelIoEx(native(output_), &request);
    }
    // Even a cancelled read owns the buffer until it completes, and may have brought data.
    DWORD count = 0;
    const bool read = GetOverlappedResult(native(output_), &request, &count, TRUE) != 0;
    received.append(buffer.data(), count);
    if (woken == WAIT_OBJECT_0) {
        stop.set(); // The wait consumed it, and a stop holds for good.
        return Wait::stopped;
    }
    if (read) {
        return Wait::data;
    }
    return woken == WAIT_TIMEOUT ? Wait::timed_out : Wait::ended;
}

std::string ChildProcess::end(std::chrono::milliseconds grace) {
    if (process_ == 0) {
        return {};
    }
    const Handle process(std::exchange(process_, 0));
    close_input();
    WaitForSingleObject(native(process), static_cast<DWORD>(grace.count()));
    TerminateProcess(native(process), 1);
    constexpr DWORD first_error_status = 0xC000'0000; // An unhandled exception becomes the exit code.
    const DWORD code = wait_for_exit(process);
    return fmt::format("{} {:#x}", code >= first_error_status ? "a crash, by the status" : "exit code", code);
}

ShellOutcome run_in_shell(const std::string& line, std::chrono::nanoseconds time_limit, const Event& stop) {
    using Ending = ShellOutcome::Ending;
    const Handle job = own_handle(CreateJobObjectW(nullptr, nullptr), "cannot create a job object");
    const Pipe pipe = make_pipe();
    const File nothing = File::open_to_read("NUL");
    HANDLE writer = native(pipe.writer.handle());
    const Handle shell = start(in_cmd(line), {native(nothing.handle()), writer, writer}, CREATE_NO_WINDOW, job);
    const std::array sources{native(shell), native(stop.handle())};
    const auto deadline = std::chrono::steady_clock::now() + time_limit;
    std::string output;
    DWORD woken = WAIT_TIMEOUT;
    while (woken == WAIT_TIMEOUT && std::chrono::steady_clock::now() < deadline) {
        const DWORD wait_ms = read_waiting(pipe.reader, output) ? 0 : 1;
        woken = WaitForMultipleObjects(2, sources.data(), FALSE, wait_ms);
    }
    read_waiting(pipe.reader, output);
    if (woken == WAIT_OBJECT_0) {
        const DWORD code = wait_for_exit(shell);
        return {.ending = code == 0 ? Ending::succeeded : Ending::failed,
                .status = fmt::format("exit code {}", code),
                .output = output};
    }
    TerminateJobObject(native(job), 1);
    if (woken != WAIT_TIMEOUT) {
        stop.set(); // The wait consumed it, and a stop holds for good.
    }
    return {.ending = woken == WAIT_TIMEOUT ? Ending::hung : Ending::stopped, .output = output};
}

Command wrapped_in(const std::string& line, const Command& command) { return in_cmd(line + " " + line_of(command)); }

void die_with_parent() {} // The parent's job object does it.

std::filesystem::path executable_path() {
    std::wstring path(32768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path;
}

std::vector<std::string> command_line(int /*argc*/, char** /*argv*/) {
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) {
        arguments.push_back(narrow(wide[i]));
    }
    LocalFree(static_cast<void*>(wide));
    return arguments;
}

int hand_over_to(const Command& command) {
    // What the command opens for the user, such as a browser, is not to end with it.
    const Handle job = job_that_kills_on_close(JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
    const std::array streams{GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                             GetStdHandle(STD_ERROR_HANDLE)};
    return static_cast<int>(wait_for_exit(start(command, streams, 0, job)));
}

std::vector<std::string> missing_libraries(const std::filesystem::path& /*program*/) {
    return {}; // Windows names a missing DLL itself, when the program starts.
}

void attach_to_parent_console() {
    // Attaching replaces the standard handles, so put back those that the parent passed on.
    constexpr std::array ids{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    std::array<HANDLE, 3> redirected{};
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const DWORD type = GetFileType(GetStdHandle(ids[i]));
        redirected[i] = type == FILE_TYPE_DISK || type == FILE_TYPE_PIPE ? GetStdHandle(ids[i]) : nullptr;
    }
    AttachConsole(ATTACH_PARENT_PROCESS);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (redirected[i] != nullptr) {
            SetStdHandle(ids[i], redirected[i]);
        }
    }
}

void close_own_console() {
    if (DWORD user = 0; GetConsoleProcessList(&user, 1) != 1) {
        return;
    }
    for (const DWORD stream : {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
        if (GetFileType(GetStdHandle(stream)) == FILE_TYPE_CHAR) { // Its number would come to mean another object.
            SetStdHandle(stream, nullptr);
        }
    }
    FreeConsole();
}

std::string shell_quote(std::string_view argument) {
    // For PowerShell, where nothing expands between single quotes. It takes the curly ones as quotes too.
    std::wstring quoted = L"'";
    for (const wchar_t letter : widen(argument)) {
        quoted.append(letter == L'\'' || (letter >= 0x2018 && letter <= 0x201B) ? 2 : 1, letter);
    }
    return narrow(quoted + L"'");
}

} // namespace threadlat::platform
