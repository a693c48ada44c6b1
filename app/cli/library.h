// threadlat as a library: its whole command, with locks of your own among the contention tests.
//
//     int main(int argc, char** argv) {
//         return threadlat::run(argc, argv, {threadlat::lock_test<MyLock>("my-lock", "What it is, in a sentence.")});
//     }
//
// `lock_test` and `run` are all that later releases promise to keep. The rest is here so that your lock is inlined into
// the same timed loop as ours are.
#pragma once

#include "core/suites/contention/contended.h"

#include <string>
#include <vector>

#ifndef THREADLAT_PROGRAM_FOLDER // The CMake package sets it, so that `plot` finds threadlat-gui.
#define THREADLAT_PROGRAM_FOLDER ""
#endif

namespace threadlat {

struct LockTest {
    std::string name;
    std::string description;
    MakeContended make = nullptr;
    bool is_optimised = true;
    bool has_shared_mode = false;
};

/// The test `contention.NAME`. The name takes lower-case letters, digits, hyphens and underscores. `Lock` is made with
/// no arguments, afresh for each trial. If it has lock_shared() and unlock_shared(), reads use those.
template <typename Lock> LockTest lock_test(const std::string& name, const std::string& description) {
    static_assert(
        requires(Lock lock) {
            lock.lock();
            lock.unlock();
        }, "threadlat::lock_test needs a type with lock() and unlock()");
#if defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(_DEBUG))
    constexpr bool is_optimised = true;
#else
    constexpr bool is_optimised = false;
#endif
    return {.name = name,
            .description = description,
            .make = make_contended<ContendedLock<Lock>>,
            .is_optimised = is_optimised,
            .has_shared_mode = HasSharedMode<Lock>};
}

int run_with_locks(int argc, char** argv, const std::vector<LockTest>& locks, const char* program_folder);

/// Does what the command line asks, and returns the exit code. threadlat measures in further copies of your program, so
/// call this first thing in `main`, and print nothing before it.
inline int run(int argc, char** argv, const std::vector<LockTest>& locks) {
    return run_with_locks(argc, argv, locks, THREADLAT_PROGRAM_FOLDER);
}

} // namespace threadlat
