#pragma once

#include "core/engine/prepared_run.h"
#include "platform/process.h"

namespace threadlat {

struct Progress {
    double share = 0; ///< Of all repeats.
    Nanoseconds left{};
    std::string test{}; ///< What is being measured, by its id and in plain words.
    std::string action{};
};

struct Supervision {
    platform::Command worker;
    bool raw = false;                    ///< Whether slices carry their samples.
    std::optional<std::uint64_t> seed{}; ///< For the order of the slices. If empty, each run has its own.

    /// How far past its budget a slice may go with no progress before it counts as hung.
    Nanoseconds grace = std::chrono::seconds(5);
    /// How much longer one may take that does make progress, before it is skipped.
    Nanoseconds overtime = std::chrono::seconds(60);
    /// How long a command that wraps the worker may go on after it, to clean up.
    std::chrono::milliseconds time_to_end{};

    /// Gets the records while the worker rests, and the worker waits for it. False stops the run.
    std::function<bool(std::vector<Record>, const Progress&)> deliver{};
};

/// The program that measures for the window: the one that started it, or else the `threadlat` beside it.
std::filesystem::path stock_program();

/// The variable in which the command tells the window where it is, since it may have been renamed.
inline constexpr const char* command_variable = "THREADLAT_COMMAND";

/// That program, or another with the same catalogue as ours, as a worker.
platform::Command as_worker(std::filesystem::path program);

/// Measures in worker processes. A hang or a crash costs the job that caused it. Returns whether the run was complete;
/// throws std::runtime_error if no worker could start.
bool supervise(const PreparedRun& run, const Supervision& supervision, const platform::Event& stop);

/// Where a run stands that ends after `limit`, if that is further on than its own progress says.
Progress against_limit(Progress own, Nanoseconds elapsed, Nanoseconds limit);

} // namespace threadlat
