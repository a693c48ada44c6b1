#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>

namespace threadlat::platform {

/// Linux kills the process if one of its real-time threads runs for this long without sleeping.
inline constexpr std::chrono::seconds longest_realtime_spin{1};

/// Puts the calling thread ahead of all ordinary ones: the lowest priority of SCHED_FIFO, or
/// THREAD_PRIORITY_TIME_CRITICAL. False if the OS refuses.
[[nodiscard]] bool make_thread_realtime();

/// What a user can do when it refuses, as a sentence.
const char* how_to_allow_realtime();

/// Takes away a real-time policy that the calling thread has inherited, and says whether it had one. Throws
/// std::system_error if the OS refuses.
bool make_thread_ordinary();

/// Makes the calling thread's sleeps as exact as they can be without privilege. Keep the result for as long as it
/// sleeps.
[[nodiscard]] std::shared_ptr<void> make_sleeps_precise();

/// How the calling thread is scheduled, by the keys in docs/formats.md.
std::map<std::string, std::string> describe_scheduling();

} // namespace threadlat::platform
