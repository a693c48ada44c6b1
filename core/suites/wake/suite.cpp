#include "core/suites/wake/suite.h"

#include "core/harness/pair_jobs.h"
#include "core/primitives/signals.h"
#include "core/primitives/spin_locks.h"
#include "core/suites/primitive_names.h"
#include "core/suites/wake/trial.h"
#include "platform/names.h"
#include "platform/native_mutex.h"

namespace threadlat {

namespace {

std::vector<Test> wake_tests() {
    namespace names = platform::names;
    const auto library = from_standard_library;
    return {
        wake_test<PolledSignal<Busy>>("wake.spin", "spinning", "atomic load",
                                      "The waiter spins on a flag and never sleeps.")
            .doing("waking a spinning thread")
            .with(traits::spins),
        wake_test<PolledSignal<Yield>>("wake.yield", "yielding", names::yield,
                                       "The waiter yields between looks at a flag.")
            .doing("waking a yielding thread")
            .with(traits::spins),
        wake_test<AddressSignal>("wake.address-wait", std::string(names::address_wait), names::address_wait,
                                 "The waiter sleeps on an address, with the OS's bare call.")
            .doing("waking a sleeping thread"),
        wake_test<MutexSignal<platform::NativeMutex>>("wake.native-mutex", "OS mutex", names::mutex,
                                                      "The waiter blocks on the OS's mutex, which the waker unlocks."),
        wake_test<MutexSignal<std::mutex>>("wake.std-mutex", "std::mutex",
                                           library("std::mutex", names::under::std_mutex),
                                           "The waiter blocks on a std::mutex, which the waker unlocks.")
            .with({.on_windows = 3}),
        wake_test<AtomicFlagSignal>("wake.atomic-flag", "std::atomic_flag",
                                    library("std::atomic_flag", names::under::std_atomic_wait),
                                    "Wait and notify on an atomic flag.")
            .with({.on_windows = 3}),
        wake_test<AtomicSignal<int>>("wake.atomic-int", "std::atomic<int>",
                                     library("std::atomic<int>", names::under::std_atomic_wait),
                                     "Wait and notify on a 4-byte atomic.")
            .with({.on_windows = 3}),
        wake_test<AtomicSignal<std::array<std::uint64_t, 4>>>(
            "wake.atomic-large", "32-byte std::atomic", library("32-byte std::atomic", names::under::std_atomic_wait),
            "Wait and notify on an atomic too wide to be lock-free.")
            .with({.on_windows = 3}),
        wake_test<SemaphoreSignal>("wake.semaphore", "semaphore",
                                   library("std::binary_semaphore", names::under::std_atomic_wait),
                                   "The waiter acquires a semaphore's one token.")
            .with({.on_windows = 3}),
        wake_test<CondvarSignal>("wake.condvar", "condition variable",
                                 library("std::condition_variable", names::under::std_condition_variable),
                                 "The waiter sleeps on a condition variable.")
            .with({.on_windows = 3}),
        wake_test<EventSignal>("wake.event", "kernel event", names::event,
                               "The waiter sleeps on a kernel event object."),
        wake_test<PipeSignal>("wake.pipe", "pipe", names::pipe, "The waiter reads one byte from a pipe."),
    };
}

} // namespace

void add_wake_jobs(const Job& job, Planning& planning) {
    for (const Job& placed : placed_pairs(job, planning)) {
        for (const Job& with_gap : planning.swept(placed, sweeps::gap)) {
            add_placed_pair(with_gap, planning);
        }
    }
}

Timing wake_timing(const Job& job, const RunSize& size) { return timing_of_rounds(job, size, 1); }

Suite wake_suite() {
    return {.id = "wake",
            .title = "Wake-up",
            .description = "The time from one thread's signal until the waiting thread runs.",
            .metrics = {{metrics::latency, "From one thread's signal until the waiting thread runs."},
                        {metrics::cost, "How long signalling holds up the thread that signals."}},
            .sweeps = {&sweeps::gap, &sweeps::placement, &sweeps::load, &sweeps::priority},
            .tests = wake_tests()};
}

} // namespace threadlat
