#pragma once

#include <chrono>
#include <map>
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

/// Makes the calling thread's sleep_until as exact as it can be without privilege.
void make_sleeps_precise();

/// Windows raises a thread's priority when another thread wakes it, and a thread that mostly sleeps keeps that gain.
void allow_priority_boosts(bool is_allowed);

/// For the harness's own waits, which the program that a test stands for would not have.
struct WithoutBoost {
    WithoutBoost() { allow_priority_boosts(false); }
    WithoutBoost(const WithoutBoost&) = delete;
    WithoutBoost& operator=(const WithoutBoost&) = delete;
    ~WithoutBoost() { allow_priority_boosts(true); }
};

/// How the calling thread is scheduled, by the keys in docs/formats.md.
std::map<std::string, std::string> describe_scheduling();

} // namespace threadlat::platform
