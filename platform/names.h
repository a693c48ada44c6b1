#pragma once

// What each mechanism is called on this system, for the `primitive` column.

#include <string>
#include <string_view>

namespace threadlat::platform::names {

#ifdef _WIN32
inline constexpr std::string_view thread = "CreateThread";
inline constexpr std::string_view yield = "SwitchToThread";
inline constexpr std::string_view address_wait = "WaitOnAddress";
inline constexpr std::string_view mutex = "SRWLock";
inline constexpr std::string_view adaptive_mutex = "CRITICAL_SECTION with a spin count";
inline constexpr std::string_view rwlock = "SRWLock";
inline constexpr std::string_view event = "Event";
inline constexpr std::string_view pipe = "CreatePipe";
inline constexpr std::string_view poller = "IOCP";
inline constexpr std::string_view sleep = "Sleep";
inline constexpr std::string_view precise_sleep = "a high-resolution waitable timer";
inline constexpr std::string_view os_clock = "QueryPerformanceCounter";
inline constexpr std::string_view executable_suffix = ".exe";
#else
inline constexpr std::string_view thread = "pthread_create";
inline constexpr std::string_view yield = "sched_yield";
inline constexpr std::string_view address_wait = "futex";
inline constexpr std::string_view mutex = "pthread_mutex";
inline constexpr std::string_view adaptive_mutex = "PTHREAD_MUTEX_ADAPTIVE_NP";
inline constexpr std::string_view rwlock = "pthread_rwlock";
inline constexpr std::string_view event = "eventfd";
inline constexpr std::string_view pipe = "pipe";
inline constexpr std::string_view poller = "epoll";
inline constexpr std::string_view sleep = "clock_nanosleep";
inline constexpr std::string_view precise_sleep = "clock_nanosleep after prctl(PR_SET_TIMERSLACK, 1)";
inline constexpr std::string_view os_clock = "CLOCK_MONOTONIC";
inline constexpr std::string_view executable_suffix;
#endif

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

/// What the standard library builds on, where its name does not say so.
namespace under {
#if defined(_WIN32) && !defined(__GLIBCXX__)
inline constexpr std::string_view std_thread = "_beginthreadex";
inline constexpr std::string_view std_mutex = "SRWLock";
inline constexpr std::string_view std_condition_variable = "SleepConditionVariableSRW";
inline constexpr std::string_view std_atomic_wait = "WaitOnAddress";
#else
inline constexpr std::string_view std_thread;
inline constexpr std::string_view std_mutex;
inline constexpr std::string_view std_condition_variable;
inline constexpr std::string_view std_atomic_wait;
#endif
} // namespace under

inline std::string standard_library() {
#if defined(_MSVC_STL_VERSION)
    return "MSVC STL " + std::to_string(_MSVC_STL_VERSION);
#elif defined(_LIBCPP_VERSION)
    return "libc++ " + std::to_string(_LIBCPP_VERSION / 10000);
#elif defined(_WIN32)
    return "libstdc++ " + std::to_string(_GLIBCXX_RELEASE) + " on winpthreads";
#else
    return "libstdc++ " + std::to_string(_GLIBCXX_RELEASE);
#endif
}

} // namespace threadlat::platform::names
