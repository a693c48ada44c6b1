#include "core/primitives/arenas.h"
#include "core/primitives/counters.h"
#include "core/primitives/fair_locks.h"
#include "core/primitives/queues.h"
#include "core/primitives/signals.h"
#include "core/primitives/sleeping_locks.h"
#include "core/primitives/spin_locks.h"
#include "platform/native_mutex.h"

#include <gmock/gmock.h>
#include <shared_mutex>
#include <thread>

namespace threadlat {
namespace {

template <typename Work> void on_threads(std::size_t count, Work work) {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (std::size_t thread = 0; thread < count; ++thread) {
        threads.emplace_back(work, thread);
    }
}

template <typename Primitive> class Lock : public testing::Test {};
using Locks = testing::Types<std::mutex, platform::NativeMutex, AtomicFlagLock, SpinLock<Busy>, SpinLock<Pause>,
                             SpinLock<Yield>, WakeAllLock<100>, WakeAllLock<0>, WakeOneLock, ThreeStateLock,
                             TicketLock<Busy>, TicketLock<Yield>, BlockingTicketLock, QueuedFifoLock, BackoffLock,
                             McsLock, platform::NativeAdaptiveMutex, platform::NativeRwLock, std::shared_mutex>;
TYPED_TEST_SUITE(Lock, Locks, );

TYPED_TEST(Lock, LetsOneThreadInAtATime) {
    TypeParam lock;
    std::uint64_t count = 0;
    std::atomic<std::uint64_t> entries = 0;
    // By time, since a convoy would take minutes over any useful count. The yield invites the others in.
    const auto end = platform::monotonic_now() + std::chrono::milliseconds(60);
    on_threads(3, [&](std::size_t) {
        for (int round = 0; round < 3 || platform::monotonic_now() < end; ++round) {
            const std::scoped_lock guard(lock);
            const std::uint64_t seen = count;
            if (round % 64 == 0) {
                platform::yield();
            }
            count = seen + 1;
            entries.fetch_add(1, std::memory_order_relaxed); // Must not do the lock's ordering for it.
        }
    });
    EXPECT_EQ(count, entries);
}

template <typename> class SharedLock : public testing::Test {};
using SharedLocks = testing::Types<platform::NativeRwLock, std::shared_mutex>;
TYPED_TEST_SUITE(SharedLock, SharedLocks, );

TYPED_TEST(SharedLock, LetsReadersInTogetherAndNoWriterWithThem) {
    TypeParam lock;
    int data = 0;
    std::shared_lock reader(lock);
    std::jthread([&] { const std::shared_lock second_reader(lock); }).join();
    std::jthread writer([&] {
        const std::scoped_lock guard(lock);
        data = 1;
    });
    platform::sleep_for(std::chrono::milliseconds(20));
    EXPECT_EQ(data, 0);
    reader.unlock();
    writer.join();
    EXPECT_EQ(data, 1);
}

template <typename> class Counter : public testing::Test {};
using Counters =
    testing::Types<ThreadLocalCounter, ShardedCounter, FalselySharedCounter, AddCounter, CasCounter<1>, CasCounter<4>>;
TYPED_TEST_SUITE(Counter, Counters, );

TYPED_TEST(Counter, LosesNoIncrement) {
    TypeParam counter(10);
    on_threads(10, [&](std::size_t thread) {
        auto cursor = counter.cursor(thread);
        for (int i = 0; i < 20'000; ++i) {
            counter.add(cursor);
        }
    });
    EXPECT_EQ(counter.total(), 200'000U);
}

template <typename> class Arena : public testing::Test {};
using Arenas = testing::Types<CasArena, AddArena>;
TYPED_TEST_SUITE(Arena, Arenas, );

TYPED_TEST(Arena, HandsOutAllItsSpaceOnceAndUsable) {
    constexpr std::size_t block = 256;
    constexpr std::size_t space = 3U << 20U;
    TypeParam arena(space);
    std::array<std::vector<std::byte*>, 4> blocks;
    on_threads(blocks.size(), [&](std::size_t thread) {
        while (std::byte* start = arena.allocate(block)) {
            std::fill_n(start, block, static_cast<std::byte>(thread));
            blocks[thread].push_back(start);
        }
    });
    std::set<std::byte*> distinct;
    for (std::size_t thread = 0; thread < blocks.size(); ++thread) {
        for (std::byte* start : blocks[thread]) {
            ASSERT_EQ(std::count(start, start + block, static_cast<std::byte>(thread)), block);
            ASSERT_TRUE(distinct.insert(start).second);
        }
    }
    EXPECT_EQ(distinct.size(), space / block);
}

template <typename> class Queue : public testing::Test {};
using Queues = testing::Types<SeqCstRing, AcqRelRing, LockedQueue<1>, LockedQueue<2>>;
TYPED_TEST_SUITE(Queue, Queues, );

TYPED_TEST(Queue, DeliversEachItemOnceInItsProducersOrder) {
    constexpr std::uint32_t sides = requires { TypeParam::single_producer_and_consumer; } ? 1 : 3;
    constexpr std::uint32_t each = 5000;
    TypeParam queue;
    std::vector<std::vector<QueueItem>> taken(sides);
    on_threads(2 * sides, [&](std::size_t thread) {
        for (std::uint32_t done = 0; done < each;) {
            QueueItem item{.producer = static_cast<std::uint32_t>(thread), .sequence = done + 1};
            if (!(thread < sides ? queue.try_push(item) : queue.try_pop(item))) {
                platform::yield();
                continue;
            }
            ++done;
            if (thread >= sides) {
                taken[thread - sides].push_back(item);
            }
        }
    });
    std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
    for (const auto& items : taken) {
        std::vector<std::uint32_t> latest(sides);
        for (const QueueItem& item : items) {
            ASSERT_GT(item.sequence, std::exchange(latest.at(item.producer), item.sequence));
            seen.emplace(item.producer, item.sequence);
        }
    }
    EXPECT_EQ(seen.size(), sides * each);
    QueueItem item;
    EXPECT_FALSE(queue.try_pop(item));
}

template <typename Primitive> class Signal : public testing::Test {};
using Signals =
    testing::Types<PolledSignal<Busy>, PolledSignal<Yield>, AddressSignal, MutexSignal<platform::NativeMutex>,
                   MutexSignal<std::mutex>, AtomicFlagSignal, AtomicSignal<int>,
                   AtomicSignal<std::array<std::uint64_t, 4>>, SemaphoreSignal, CondvarSignal, EventSignal, PipeSignal>;
TYPED_TEST_SUITE(Signal, Signals, );

TYPED_TEST(Signal, WakesOnlyAfterTheSignalWhicheverComesFirst) {
    TypeParam signal;
    int message = 0;
    for (int round = 1; round <= 20; ++round) {
        signal.arm();
        std::jthread waiter([&] {
            signal.wait();
            EXPECT_EQ(message, round);
            signal.reset();
        });
        if (round % 2 == 0) {
            platform::sleep_for(std::chrono::milliseconds(1));
        }
        message = round;
        signal.signal();
    }
}

} // namespace
} // namespace threadlat
