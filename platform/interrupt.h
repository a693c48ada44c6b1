#pragma once

#include "platform/event.h"

namespace threadlat::platform {

inline constexpr int broken_pipe_signal = 13;

/// Makes a closed pipe and a file size limit into write errors instead of the end of the process.
void survive_write_errors();

/// From now on Ctrl-C, quit, termination and hang-up set the returned event instead of ending the process.
const Event& catch_interrupts();

/// For a process that hands over to a child on the same console. On Windows it stays as the child's parent, and if
/// Ctrl-C ended it, that would end the child before its files are finished.
void leave_interrupts_to_child();

/// The POSIX number of the first signal caught, or zero.
int caught_signal();

} // namespace threadlat::platform
