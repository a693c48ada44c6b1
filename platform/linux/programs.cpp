#include "platform/programs.h"

#include "platform/linux/posix_time.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace threadlat::platform {
namespace {

/// The folder's entries whose names are numbers, up to `most`. Its process may end at any time.
std::vector<TaskId> numbers_in(const std::filesystem::path& folder, std::size_t most) {
    std::vector<TaskId> numbers;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; entry != end && numbers.size() < most;
         entry.increment(error)) {
        if (const auto number = std::strtoul(entry->path().filename().c_str(), nullptr, 10); number != 0) {
            numbers.push_back(static_cast<TaskId>(number));
        }
    }
    return numbers;
}

/// A name can hold line breaks.
std::string whole_text(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::string text;
    std::getline(file, text, '\0');
    return text;
}

std::filesystem::path folder_of(TaskId process) { return std::filesystem::path("/proc") / std::to_string(process); }

/// As proc_pid_stat(5) and the kernel's sched-stats.rst describe the two files.
std::optional<ThreadTotals> read_thread(const std::filesystem::path& folder) {
    constexpr int name_field = 2;
    constexpr int processor_field = 39;
    ThreadTotals totals;
    std::int64_t running_ns = 0;
    std::int64_t queued_ns = 0;
    std::ifstream schedstat(folder / "schedstat");
    schedstat >> running_ns >> queued_ns >> totals.turns;
    totals.cpu_time = std::chrono::nanoseconds(running_ns);

    const std::string stat = whole_text(folder / "stat");
    std::istringstream fields(stat.substr(stat.rfind(')') + 1)); // The name before it can hold brackets too.
    std::string skipped;
    for (int field = name_field + 1; field < processor_field; ++field) {
        fields >> skipped;
    }
    fields >> totals.last_cpu;
    return schedstat && fields ? std::optional(totals) : std::nullopt;
}

} // namespace

std::map<TaskId, std::chrono::nanoseconds> cpu_times_of_processes(std::size_t most) {
    const pid_t own = getpid();
    std::map<TaskId, std::chrono::nanoseconds> times;
    for (const TaskId process : numbers_in("/proc", most)) {
        const auto id = static_cast<pid_t>(process);
        clockid_t clock = 0;
        timespec time{};
        if (id != own && clock_getcpuclockid(id, &clock) == 0 && clock_gettime(clock, &time) == 0) {
            times.emplace_hint(times.end(), process, to_duration(time));
        }
    }
    return times;
}

std::optional<Threads> threads_of(TaskId process, std::size_t most) {
    const std::filesystem::path folder = folder_of(process) / "task";
    const std::vector<TaskId> ids = numbers_in(folder, most + 1);
    if (ids.size() > most) {
        return std::nullopt;
    }
    Threads threads;
    for (const TaskId id : ids) {
        if (const auto totals = read_thread(folder / std::to_string(id))) {
            threads[id] = *totals;
        }
    }
    return threads.empty() ? std::nullopt : std::optional(threads);
}

std::string name_of_process(TaskId process) {
    const std::string line = whole_text(folder_of(process) / "comm");
    // The kernel's workers are renamed for each job, as in kworker/3:1-events.
    return line.substr(0, line.starts_with("kworker/") ? line.find_first_of(":\n") : line.rfind('\n'));
}

} // namespace threadlat::platform
