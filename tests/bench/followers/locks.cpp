// usage: follow_locks NAME THREADS HOLD_NS THINK_NS READS_PERCENT TIME_NS
// Prints the operations a second.
#include "basics.h"

#include <algorithm>
#include <climits>
#include <iostream>
#include <map>
#include <mutex>
#include <pthread.h>
#include <random>
#include <shared_mutex>
#include <thread>

namespace follower {
namespace {

void go_on() {}
void yield() { sched_yield(); }

template <void (*Wait)()> struct Spin {
    void lock() {
        while (flag.test_and_set(std::memory_order_acquire)) {
            Wait();
        }
    }
    void unlock() { flag.clear(std::memory_order_release); }

    std::atomic_flag flag;
};

struct Backoff {
    void lock() {
        for (int delay = 1; flag.test(std::memory_order_relaxed) || flag.test_and_set(std::memory_order_acquire);
             delay = std::min(2 * delay, 64)) {
            for (int count = 0; count < delay; ++count) {
                relax();
            }
        }
    }
    void unlock() { flag.clear(std::memory_order_release); }

    std::atomic_flag flag;
};

struct Flag {
    void lock() {
        while (flag.test_and_set(std::memory_order_acquire)) {
            flag.wait(true);
        }
    }
    void unlock() {
        flag.clear();
        flag.notify_one();
    }

    std::atomic_flag flag;
};

template <void (*Wait)()> struct Ticket {
    void lock() {
        for (const std::uint32_t mine = taken++; served != mine;) {
            Wait();
        }
    }
    void unlock() { served.store(served + 1, std::memory_order_release); }

    Word taken = 0;
    Word served = 0;
};

struct Mcs {
    struct alignas(128) Place {
        std::atomic<Place*> behind;
        std::atomic<bool> is_called;
    };

    void lock() {
        mine.behind.store(nullptr, std::memory_order_relaxed);
        mine.is_called.store(false, std::memory_order_relaxed);
        if (Place* ahead = tail.exchange(&mine)) {
            ahead->behind.store(&mine, std::memory_order_release);
            while (!mine.is_called) {
                relax();
            }
        }
    }
    void unlock() {
        if (Place* expected = &mine; mine.behind != nullptr || !tail.compare_exchange_strong(expected, nullptr)) {
            while (mine.behind == nullptr) {
            }
            mine.behind.load()->is_called.store(true, std::memory_order_release);
        }
    }

    static inline thread_local Place mine;
    std::atomic<Place*> tail = nullptr;
};

struct ThreeState {
    void lock() {
        if (std::uint32_t expected = 0; !state.compare_exchange_strong(expected, 1)) {
            while (state.exchange(2) != 0) {
                futex_wait(state, 2);
            }
        }
    }
    void unlock() {
        if (state.exchange(0) == 2) {
            futex_wake(state, 1);
        }
    }

    Word state = 0;
};

template <int Tries, int Woken = INT_MAX> struct TwoState {
    void lock() {
        for (int tried = 0; state.exchange(1) != 0; ++tried) {
            tried < Tries ? relax() : futex_wait(state, 1);
        }
    }
    void unlock() {
        state.store(0, std::memory_order_release);
        futex_wake(state, Woken);
    }

    Word state = 0;
};

struct Adaptive {
    void lock() { pthread_mutex_lock(&mutex); }
    void unlock() { pthread_mutex_unlock(&mutex); }

    pthread_mutex_t mutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
};

struct Workload {
    std::int64_t threads;
    std::int64_t hold_steps;
    std::int64_t think_steps;
    std::int64_t reads_percent;
    std::int64_t time_ns;
};

std::uint64_t churn(std::uint64_t value, std::int64_t steps) {
    for (; steps > 0; --steps) {
        value = (value ^ (value >> 7U)) + 1;
    }
    return value;
}

double steps_in_a_ns() {
    constexpr std::int64_t steps = 1'000'000;
    volatile std::uint64_t value = 1;
    std::int64_t least_ns = INT64_MAX;
    for (int attempt = 0; attempt < 20; ++attempt) {
        const std::int64_t start = now_ns();
        value = churn(value, steps);
        least_ns = std::min(least_ns, now_ns() - start);
    }
    return steps / static_cast<double>(least_ns);
}

template <typename Lock> struct alignas(128) Guarded {
    volatile std::uint64_t data = 1;
    Lock lock;

    std::uint64_t use(bool only_reads, std::int64_t steps) {
        if constexpr (requires { lock.lock_shared(); }) {
            if (only_reads) {
                const std::shared_lock reader(lock);
                const volatile std::uint64_t result = churn(data, steps);
                return result;
            }
        }
        const std::scoped_lock writer(lock);
        const volatile std::uint64_t result = churn(data, steps);
        if (!only_reads) {
            data = result + 1;
        }
        return result;
    }
};

template <typename Lock> double throughput(const Workload& work) {
    Guarded<Lock> guarded;
    alignas(128) std::atomic<int> phase = 0; // Warming up, counting, and over.
    alignas(128) std::atomic<std::uint64_t> total = 0;
    const std::vector<std::size_t> cpus = allowed_cpus();
    const auto run = [&](std::size_t index) {
        pin_to(cpus[index % cpus.size()]);
        std::mt19937 random(index);
        std::uint64_t count = 0;
        for (volatile std::uint64_t kept = 0; phase < 2; count += phase == 1 ? 1U : 0U) {
            const auto draw = static_cast<std::int64_t>(work.think_steps + work.reads_percent > 0 ? random() : 0);
            kept = guarded.use(draw % 100 < work.reads_percent, work.hold_steps);
            kept = churn(kept, (work.think_steps / 2) + (((draw >> 16) * work.think_steps) >> 16));
        }
        total += count;
    };
    std::vector<std::jthread> threads;
    threads.reserve(static_cast<std::size_t>(work.threads));
    while (std::ssize(threads) < work.threads) {
        threads.emplace_back(run, threads.size());
    }
    sleep_until(now_ns() + (work.time_ns / 5));
    const std::int64_t start = now_ns();
    phase = 1;
    sleep_until(start + work.time_ns);
    phase = 2;
    const std::int64_t took_ns = now_ns() - start;
    threads.clear();
    return 1e9 * static_cast<double>(total) / static_cast<double>(took_ns);
}

} // namespace
} // namespace follower

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    using namespace follower;
    const std::map<std::string, double (*)(const Workload&)> locks{{"std-mutex", throughput<std::mutex>},
                                                                   {"native-mutex", throughput<std::mutex>},
                                                                   {"native-adaptive", throughput<Adaptive>},
                                                                   {"std-shared-mutex", throughput<std::shared_mutex>},
                                                                   {"native-rwlock", throughput<std::shared_mutex>},
                                                                   {"atomic-flag", throughput<Flag>},
                                                                   {"spin", throughput<Spin<go_on>>},
                                                                   {"spin-pause", throughput<Spin<relax>>},
                                                                   {"spin-yield", throughput<Spin<yield>>},
                                                                   {"spin-backoff", throughput<Backoff>},
                                                                   {"mcs", throughput<Mcs>},
                                                                   {"spin-wake-all", throughput<TwoState<100>>},
                                                                   {"wake-all", throughput<TwoState<0>>},
                                                                   {"wake-one", throughput<TwoState<0, 1>>},
                                                                   {"three-state", throughput<ThreeState>},
                                                                   {"ticket-spin", throughput<Ticket<go_on>>},
                                                                   {"ticket-yield", throughput<Ticket<yield>>}};
    const std::vector<std::int64_t> numbers = numbers_in(argc, argv, 2);
    const double rate = steps_in_a_ns();
    const auto steps = [rate](std::int64_t ns) { return static_cast<std::int64_t>(rate * static_cast<double>(ns)); };
    const Workload work{numbers.at(0), steps(numbers.at(1)), steps(numbers.at(2)), numbers.at(3), numbers.at(4)};
    std::cout << locks.at(argv[1])(work) << '\n';
}
