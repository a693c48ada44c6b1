#include "core/suites/contention/suite.h"

#include "core/harness/os_traits.h"
#include "core/harness/team.h"
#include "core/primitives/arenas.h"
#include "core/primitives/counters.h"
#include "core/primitives/fair_locks.h"
#include "core/primitives/sleeping_locks.h"
#include "core/primitives/spin_locks.h"
#include "core/suites/contention/lock_free.h"
#include "core/suites/primitive_names.h"
#include "platform/names.h"
#include "platform/native_mutex.h"

#include <algorithm>
#include <shared_mutex>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

void add_lock_free_jobs(const Job& job, Planning& planning) {
    for (const Job& team : teams_of(job, planning, {})) {
        planning.add(team);
    }
}

template <bool ShowsConvoys> void add_lock_jobs(const Job& job, Planning& planning) {
    for (const Job& team : teams_of(job, planning, {.shows_convoys = ShowsConvoys})) {
        for (const Job& with_hold : planning.swept(team, sweeps::hold)) {
            for (const Job& with_think : planning.swept(with_hold, sweeps::think)) {
                for (const Job& with_reads : planning.swept(with_think, sweeps::reads)) {
                    planning.add(with_reads);
                }
            }
        }
    }
}

/// Each job gets a share of the suite's time. But a cost level needs enough ticks, in all and for each thread, and a
/// lock's threads need time for their turns.
template <Teamwork Work> Timing timing(const Job& job, const RunSize& size) {
    constexpr Nanoseconds for_the_suite = 2800ms; // Which keeps the default run under 20 s.
    constexpr Nanoseconds least_share = 10ms;
    constexpr Nanoseconds most_share = 200ms;
    constexpr Nanoseconds turn = Work == Teamwork::takes_turns ? 150us : 0us;
    const Nanoseconds share = std::clamp(for_the_suite / size.jobs_in_suite, least_share, most_share);
    const Nanoseconds for_ticks = time_for_kernel_share(job, Work, os_traits().ticks);
    const Nanoseconds for_turns = turn * static_cast<std::int64_t>(job.threads());
    return team_timing(job, size, Work, std::max({share, for_ticks, for_turns}));
}

template <typename Counter>
Test counter(std::string id, const std::string& name, std::string_view primitive, std::string description) {
    return contention_test(std::move(id), name, primitive, std::move(description),
                           {.make = make_contended<ContendedCounter<Counter>>});
}

template <typename Arena>
Test arena(std::string id, const std::string& name, std::string_view primitive, std::string description) {
    return contention_test(std::move(id), name, primitive, std::move(description),
                           {.make = make_contended<ContendedArena<Arena>>});
}

template <typename Lock>
Test lock(std::string id, const std::string& name, std::string_view primitive, std::string description) {
    return contention_test(std::move(id), name, primitive, std::move(description),
                           {.kind = Subject::Kind::lock,
                            .make = make_contended<ContendedLock<Lock>>,
                            .has_shared_mode = HasSharedMode<Lock>});
}

/// Even the quick preset runs this lock with more threads than CPUs.
Test oversubscribed(Test test) {
    test.add_jobs = add_lock_jobs<true>;
    return test;
}

std::vector<Test> contention_tests() {
    namespace names = platform::names;
    const auto library = from_standard_library;
    return {
        counter<ThreadLocalCounter>("contention.thread-local", "thread-local counter", "load and store",
                                    "Each thread has a counter of its own."),
        counter<ShardedCounter>("contention.sharded-cas", "sharded counter", "compare_exchange",
                                "Many padded counters; a thread that collides moves to the next.")
            .with({.on_linux = 2, .on_windows = 2}),
        counter<FalselySharedCounter>("contention.false-sharing", "false sharing", "fetch_add",
                                      "Private atomic counters that share a cache line."),
        counter<AddCounter>("contention.atomic-add", "atomic add", "fetch_add", "One counter, one atomic add."),
        counter<CasCounter<1>>("contention.cas-loop", "compare-and-swap loop", "compare_exchange",
                               "One counter: load, then compare and swap until it holds.")
            .with({.on_linux = 2, .on_windows = 2}),
        counter<CasCounter<4>>("contention.atomic-large", "32-byte std::atomic", library("32-byte std::atomic", {}),
                               "The same loop on an atomic too wide to be lock-free.")
            .with({.on_windows = 2}),
        oversubscribed(lock<std::mutex>("contention.std-mutex", "std::mutex",
                                        library("std::mutex", names::under::std_mutex),
                                        "A counter under the standard library's mutex.")
                           .with(traits::no_convoy)
                           .with({.on_windows = 2})),
        lock<platform::NativeMutex>("contention.native-mutex", "OS mutex", names::mutex,
                                    "A counter under the OS's mutex.")
            .with(traits::no_convoy),
        lock<platform::NativeAdaptiveMutex>("contention.native-adaptive", "adaptive OS mutex", names::adaptive_mutex,
                                            "The OS's lock that spins for a while, and then sleeps.")
            .with(traits::no_convoy),
        lock<std::shared_mutex>("contention.std-shared-mutex", "std::shared_mutex", library("std::shared_mutex", {}),
                                "The standard library's reader-writer lock.")
            .with(traits::no_convoy)
            .with(traits::differs_in_msvc),
        lock<platform::NativeRwLock>("contention.native-rwlock", "OS reader-writer lock", names::rwlock,
                                     "The OS's reader-writer lock.")
            .with(traits::no_convoy),
        lock<AtomicFlagLock>("contention.atomic-flag", "std::atomic_flag lock",
                             library("std::atomic_flag", names::under::std_atomic_wait),
                             "A lock made of test_and_set, wait and notify_one.")
            .with(traits::differs_in_msvc)
            .with(traits::no_convoy)
            .with({.on_windows = 2}),
        lock<SpinLock<Busy>>("contention.spin", "plain spinlock", "exchange",
                             "An unfair spinlock that retries at once.")
            .with(traits::teaches)
            .with(traits::spins)
            .with({.on_linux = 2, .on_windows = 2}),
        lock<SpinLock<Pause>>("contention.spin-pause", "pausing spinlock", "exchange and pause",
                              "An unfair spinlock that pauses between tries.")
            .with({.more_on_arm = 1})
            .with(traits::no_convoy)
            .with(traits::spins),
        lock<SpinLock<Yield>>("contention.spin-yield", "yielding spinlock", names::yield,
                              "An unfair spinlock that yields between tries.")
            .with(traits::no_convoy)
            .with(traits::spins),
        lock<BackoffLock>("contention.spin-backoff", "back-off spinlock", "load, exchange and pause",
                          "An unfair spinlock that reads before it tries, and backs off.")
            .with({.more_on_arm = 1})
            .with(traits::spins)
            .with(traits::no_convoy),
        lock<McsLock>("contention.mcs", "MCS lock", "exchange and pause",
                      "A fair queue in which each waiter spins on its own node.")
            .with({.more_on_arm = 1})
            .with(traits::spins),
        lock<WakeAllLock<100>>("contention.spin-wake-all", "spin-then-sleep lock", names::address_wait,
                               "Spins 100 times, then sleeps; every unlock wakes all.")
            .with({.more_on_arm = 1})
            .with(traits::teaches),
        lock<WakeAllLock<0>>("contention.wake-all", "wake-all lock", names::address_wait,
                             "Sleeps at once; every unlock wakes all.")
            .with(traits::teaches),
        lock<WakeOneLock>("contention.wake-one", "wake-one lock", names::address_wait,
                          "Sleeps at once; every unlock wakes one, as with MSVC's std::atomic_flag.")
            .with(traits::no_convoy),
        lock<ThreeStateLock>("contention.three-state", "three-state lock", names::address_wait,
                             "Free, held or contended; wakes one, and only if any sleeps.")
            .with(traits::no_convoy),
        oversubscribed(lock<TicketLock<Busy>>("contention.ticket-spin", "spinning ticket lock", "fetch_add",
                                              "A fair ticket lock whose waiters spin.")
                           .with(traits::spins)),
        oversubscribed(lock<TicketLock<Yield>>("contention.ticket-yield", "yielding ticket lock", names::yield,
                                               "A fair ticket lock whose waiters yield.")
                           .with(traits::teaches)
                           .with(traits::spins)),
        oversubscribed(
            lock<BlockingTicketLock>("contention.ticket-blocking", "sleeping ticket lock",
                                     library("std::condition_variable", names::under::std_condition_variable),
                                     "A fair ticket lock whose waiters share one condition variable.")
                .with(traits::teaches)
                .with({.on_windows = 2})),
        lock<QueuedFifoLock>("contention.queued-fifo", "queued lock",
                             library("std::condition_variable", names::under::std_condition_variable),
                             "A fair lock in which each waiter sleeps on its own node.")
            .with(traits::teaches)
            .with({.on_windows = 2}),
        arena<CasArena>("contention.arena-cas", "arena by compare-and-swap", "compare_exchange",
                        "A bump allocator that claims by compare and swap.")
            .with({.on_linux = 2, .on_windows = 2}),
        arena<AddArena>("contention.arena-add", "arena by atomic add", "fetch_add",
                        "A bump allocator that claims by atomic add and checks afterwards.")
            .with({.on_linux = 2, .on_windows = 2}),
    };
}

} // namespace

Test contention_test(std::string id, const std::string& name, std::string_view primitive, std::string description,
                     const Subject& subject) {
    Test test{.id = std::move(id),
              .name = name,
              .action = "an operation with the " + name,
              .primitive = std::string(primitive),
              .description = std::move(description),
              .metrics = {metrics::op},
              .add_jobs = add_lock_free_jobs,
              .timing = timing<Teamwork::independent>,
              .measure = one_job([subject](const Bench& bench, const Job& job, const Budget& budget) {
                  return measure_contention(bench, job, budget, subject);
              }),
              .in_default_run = true};
    if (subject.is_lock()) {
        test.traits = {traits::lock};
        if (subject.has_shared_mode) {
            test.traits.emplace_back(traits::shared_mode);
        }
        test.metrics.push_back(metrics::wait);
        test.add_jobs = add_lock_jobs<false>;
        test.timing = timing<Teamwork::takes_turns>;
    } else {
        test.ignored_options = {sweeps::hold.option, sweeps::think.option, sweeps::reads.option};
    }
    return test;
}

Suite contention_suite() {
    return {
        .id = contention_suite_id,
        .title = "Contention",
        .description = "What one increment costs a thread while others increment too.",
        .metrics = {{metrics::op,
                     "One thread's time for an increment. Samples average 100 µs, which hides single stalls."},
                    {metrics::wait,
                     "The time to take the lock, with one reading of the clock. Among readers, that of the writers."}},
        .sweeps = {&sweeps::threads, &sweeps::hold, &sweeps::think, &sweeps::reads, &sweeps::load},

        .tests = contention_tests()};
}

} // namespace threadlat
