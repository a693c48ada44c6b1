// What the followers share. They use none of threadlat's code, so that they can check its advice.
#pragma once

#include <atomic>
#include <chrono>
#include <climits>
#include <cstdint>
#include <linux/futex.h>
#include <sched.h>
#include <string>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace follower {

using Word = std::atomic<std::uint32_t>;

inline std::int64_t read_ns(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
}

inline std::int64_t now_ns() { return read_ns(CLOCK_MONOTONIC); }
inline std::int64_t thread_cpu_ns() { return read_ns(CLOCK_THREAD_CPUTIME_ID); }

inline void sleep_until(std::int64_t ns) {
    const timespec when{.tv_sec = ns / 1'000'000'000, .tv_nsec = ns % 1'000'000'000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &when, nullptr);
}

inline void spin_until(std::int64_t ns) {
    while (now_ns() < ns) {
    }
}

inline void relax() {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

inline void futex_wait(Word& word, std::uint32_t seen) { syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, seen, nullptr); }
inline void futex_wake(Word& word, int count = INT_MAX) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, count); }

/// Ask before any thread is pinned.
inline std::vector<std::size_t> allowed_cpus() {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    std::vector<std::size_t> cpus;
    for (std::size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &set)) {
            cpus.push_back(cpu);
        }
    }
    return cpus;
}

inline void pin_to(std::size_t cpu) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    sched_setaffinity(0, sizeof set, &set);
}

/// The arguments from the `first` on.
inline std::vector<std::int64_t> numbers_in(int argc, char** argv, int first) {
    std::vector<std::int64_t> numbers;
    for (int index = first; index < argc; ++index) {
        numbers.push_back(std::stoll(argv[index]));
    }
    return numbers;
}

} // namespace follower
