// Pools, work outside a lock, load and stalls, measured for real.

#include "core/harness/background_load.h"
#include "core/primitives/pool_signals.h"
#include "core/suites/contention/contended.h"
#include "core/suites/contention/suite.h"
#include "core/suites/fanout/trial.h"
#include "core/suites/timer/sleeps.h"
#include "platform/memory.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>
#include <thread>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

class Workloads : public testing::Test {
protected:
    void SetUp() override {
        if (bench.cpus.size() < 2) {
            GTEST_SKIP() << "needs two CPUs";
        }
        bench.cpus.resize(2);
    }

    Outcome measure(const threadlat::Test& test, Setting setting, Budget budget = {.time = 20s, .samples = 30}) {
        const Job job{
            .test = &test,
            .key = {.test = test.id, .setting = std::move(setting), .cpu_a = bench.cpus[0], .cpu_b = bench.cpus[1]},
            .cpus = bench.cpus};
        return measure_beside_load(bench, {&job, 1}, budget).front();
    }
    static const threadlat::Test& named(std::string_view id) { return *test::catalogue().find_test(id); }

    Bench bench{.clock = platform::calibrate_clock(platform::cycle_counter_is_trusted()),
                .counts_switches = platform::switches_are_counted(),
                .cpus = platform::inherited_cpus()};
};

TEST_F(Workloads, EachWayWakesEveryWorkerAndTheFirstComesBeforeTheLast) {
    for (const char* id : {"fanout.broadcast", "fanout.one-by-one", "fanout.tree", "fanout.condvar"}) {
        const Outcome outcome = measure(named(id), {{sweeps::threads, 9}, {sweeps::gap, 50'000}});
        ASSERT_EQ(outcome.verdict.status, Status::ok) << id;
        ASSERT_EQ(outcome.series[2].samples.size(), 30U) << id;
        for (std::size_t round = 0; round < 30; ++round) {
            EXPECT_LT(outcome.series[0].samples[round], outcome.series[1].samples[round]) << id;
            EXPECT_LE(outcome.series[1].samples[round], outcome.series[2].samples[round]) << id;
        }
    }
}

TEST_F(Workloads, APairThatCannotNapHandsOverByWakingEachOther) {
    const OsTraits real = os_traits();
    os_traits().timer_step = 15'625us;
    for (const char* id : {"wake.address-wait", "thread.native", "thread.pool"}) {
        const Job job{.test = &named(id),
                      .key = {.test = id, .setting = {{sweeps::load, "cpu"}, {sweeps::gap, 50'000}}},
                      .cpus = bench.cpus};
        EXPECT_EQ(idling_in_pair(job), Idling::nap);
        EXPECT_EQ(idling_through_gaps(job), Idling::spin);
        EXPECT_EQ(job.test->measure(bench, {&job, 1}, {.time = 60s, .samples = 30}).front().series[0].samples.size(),
                  30U)
            << id;
    }
    os_traits() = real;
}

/// Waits before it wakes the last worker.
struct LateForOne {
    explicit LateForOne(std::size_t workers) : words(workers) {}
    void signal() {
        words.wake(0, words.size() - 1);
        platform::sleep_for(2ms);
        words.wake(words.size() - 1, words.size());
    }
    void wait(std::size_t worker) { words.wait(worker); }

    OwnWords words;
};

TEST_F(Workloads, TheLastWorkersTimeIncludesTheCallsBeforeItsOwn) {
    EXPECT_THAT(measure(fanout_test<LateForOne>("", "", "", ""), {{sweeps::threads, 3}}).series[1].samples,
                testing::Each(testing::Ge(1.98e6)));
}

struct LosesOne {
    explicit LosesOne(std::size_t workers) : words(workers) {}
    void signal() { words.wake(++rounds == 5 ? 1 : 0, words.size()); }
    void wait(std::size_t worker) { words.wait(worker); }

    OwnWords words;
    int rounds = 0;
};

struct DoublesOne {
    explicit DoublesOne(std::size_t workers) : inner(workers) {}
    void signal() { inner.signal(); }
    void wait(std::size_t worker) {
        if (worker != 0 || ++waits != 5) {
            inner.wait(worker);
        }
    }

    BroadcastSignal inner;
    int waits = 0;
};

TEST_F(Workloads, ALostOrDoubledWakeUpFailsTheRow) {
    for (const threadlat::Test& test :
         {fanout_test<LosesOne>("", "", "", ""), fanout_test<DoublesOne>("", "", "", "")}) {
        const Verdict verdict = measure(test, {{sweeps::threads, 3}}).verdict;
        EXPECT_EQ(verdict.status, Status::failed);
        EXPECT_EQ(verdict.reason.text(), "lost-wake-ups");
    }
}

TEST_F(Workloads, AnOperationIncludesTheWorkOutsideTheLock) {
    const Outcome outcome = measure(named("contention.std-mutex"), {{sweeps::threads, 2}, {sweeps::think, 40'000}},
                                    {.time = 60ms, .samples = 600});
    EXPECT_EQ(outcome.verdict.status, Status::ok);
    EXPECT_GE(outcome.series[0].tally.thread_ns / outcome.series[0].tally.ops, 15'000) << "the core's speed may change";
}

TEST_F(Workloads, EveryLockKeepsReadersAndWritersApart) {
    for (const threadlat::Test* test : test::catalogue().tests()) {
        for (const std::int64_t reads : {90, 100}) {
            if (test->info().has(traits::lock) && !test->info().has(traits::teaches)) {
                const Outcome outcome =
                    measure(*test, {{sweeps::threads, 2}, {sweeps::hold, 200}, {sweeps::reads, reads}},
                            {.time = 20ms, .samples = 200});
                EXPECT_TRUE(outcome.verdict.has_figures()) << test->id << outcome.verdict.note;
            }
        }
    }
}

/// Its writers exclude each other, so no update is lost. Its readers exclude nobody.
class LeakyRwLock {
public:
    void lock() { writers_.lock(); }
    void unlock() { writers_.unlock(); }
    static void lock_shared() {}
    static void unlock_shared() {}

private:
    std::mutex writers_;
};

TEST_F(Workloads, AReaderWriterLockThatLetsAWriterInWithAReaderFails) {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "the race is the point";
#endif
    const threadlat::Test leaky =
        contention_test("contention.leaky", "", "", "",
                        {.kind = Subject::Kind::lock, .make = make_contended<ContendedLock<LeakyRwLock>>});
    const Budget budget{.time = 200ms, .samples = 2000};
    EXPECT_TRUE(measure(leaky, {{sweeps::threads, 2}, {sweeps::hold, 200}}, budget).verdict.has_figures());
    for (const std::int64_t hold_ns : {0, 200}) {
        EXPECT_EQ(measure(leaky, {{sweeps::threads, 2}, {sweeps::hold, hold_ns}, {sweeps::reads, 90}}, budget)
                      .verdict.reason.text(),
                  "lost-updates");
    }
}

TEST_F(Workloads, AWorkerThatSpinsPastTheGapUsesMoreOfItsCpu) {
    for (const char* id : {"fanout.broadcast", "fanout.one-by-one", "fanout.tree", "fanout.condvar"}) {
        const auto share_with = [&](std::int64_t spin_ns) {
            const Tally tally =
                measure(named(id), {{sweeps::threads, 1}, {sweeps::gap, 5'000'000}, {sweeps::spin, spin_ns}})
                    .series[1]
                    .tally;
            return tally.busy_ns / tally.waiting_ns;
        };
        EXPECT_GT(share_with(1'000'000'000), share_with(0) + 0.1) << id;
    }
}

TEST_F(Workloads, TheFrameLoopLearnsItsMarginFirstAndThenKeepsIt) {
    const auto slice = [this] {
        return measure(named("timer.frames"), {{sweeps::period, 5'000'000}},
                       {.time = 50ms, .samples = 100, .time_of_all_slices = 200ms})
            .series[0];
    };
    EXPECT_EQ(slice().tally.frames + slice().tally.frames, 0);
    const Series third = slice();
    EXPECT_EQ(third.samples.size(), 10U);
    EXPECT_GT(third.tally.margin_ns, 0);
    EXPECT_EQ(slice().tally.margin_ns, third.tally.margin_ns);
}

TEST(FrameMargin, CoversTheTailNineteenTimesInTwentyAndLeavesHalfTheFrame) {
    test::Random random(1);
    std::exponential_distribution lateness(1 / 50e3);
    int too_short = 0;
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<double> samples(370 + (random() % 2000));
        std::ranges::generate(samples, [&] { return lateness(random); });
        too_short += static_cast<double>(margin_for(Histogram(samples), 16ms).count()) < 50e3 * std::log(100) ? 1 : 0;
    }
    EXPECT_LE(too_short, 10);
    EXPECT_EQ(margin_for(Histogram(std::vector{9e6}), 4ms), 2ms);
}

TEST(Thinking, VariesFromHalfToOneAndAHalfTimesItsMean) {
    Thinker thinker(1000, 1);
    std::vector<std::uint64_t> steps(10'000);
    std::ranges::generate(steps, [&thinker] { return thinker.next_steps(); });
    EXPECT_THAT(std::ranges::minmax(steps), testing::FieldsAre(500, 1500));
    EXPECT_NEAR(std::accumulate(steps.begin(), steps.end(), 0.0) / 10'000, 1000, 10);
}

TEST_F(Workloads, OurOwnLoadRunsOnlyDuringTheSliceAndIsNoDisturbance) {
    const threadlat::Test sleeper{.measure = one_job([](const Bench&, const Job&, const Budget&) {
                                      platform::sleep_for(300ms);
                                      return Outcome{
                                          .disturbance = {.status = Status::suspect, .reason = reasons::shared_cpu}};
                                  })};
    for (const char* load : {"cpu", "memory"}) {
        const Nanoseconds before = platform::process_cpu_time();
        EXPECT_NE(measure(sleeper, {{sweeps::load, load}}).disturbance.reason.text(), "shared-cpu");
        const Nanoseconds after = platform::process_cpu_time();
        EXPECT_GE(after - before, 60ms) << load;
        platform::sleep_for(100ms);
        EXPECT_LE(platform::process_cpu_time() - after, 40ms) << load;
    }
    bench.cpus[1] = platform::online_cpus().back() + 1;
    EXPECT_THROW(measure(sleeper, {{sweeps::load, "cpu"}}), Unmeasurable);
}

TEST(Load, IsBoundedAndCheckedToHaveRun) {
    EXPECT_EQ(memory_load_bytes(32'000'000, 8'000'000'000), 128'000'000U);
    EXPECT_EQ(memory_load_bytes(768'000'000, 500'000'000'000), 3'072'000'000U);
    EXPECT_EQ(memory_load_bytes(768'000'000, 2'000'000'000), 1'000'000'000U);
    EXPECT_EQ(check_load_size(1'000'000'000, 768'000'000).reason.text(), "weak-load");
    EXPECT_EQ(check_load_size(3'072'000'000, 768'000'000).status, Status::ok);
    EXPECT_GT(platform::available_memory(), 0U);
    EXPECT_EQ(check_load_ran(95ms, 100ms).status, Status::ok);
    EXPECT_EQ(check_load_ran(15ms, 100ms).reason.text(), "weak-load");
}

TEST_F(Workloads, AnotherThreadOnTheCpuShowsAsStalls) {
    std::atomic<bool> is_seated = false;
    const std::jthread rival([&](const std::stop_token& stop) {
        EXPECT_TRUE(platform::pin_to(bench.cpus[0]));
        is_seated = true;
        while (!stop.stop_requested()) {
        }
    });
    idle_until(Idling::yield, [&is_seated] { return is_seated.load(); });
    const Outcome outcome = measure(named("timer.stalls"), {}, {.time = 400ms, .samples = 60'000});
    const StallLog& log = outcome.stall_logs.at(0);
    const StallCause expected = bench.counts_switches ? StallCause::preempted : StallCause::unknown;
    EXPECT_GE(log.totals.by_cause.at(static_cast<std::size_t>(expected)).lost_ns, 50e6);
    EXPECT_EQ(outcome.series[0].samples.size(), log.stalls.size());
    EXPECT_TRUE(std::ranges::is_sorted(log.stalls, {}, &Stall::at));
    EXPECT_LE(log.totals.watched, log.totals.until - log.totals.from);
}

TEST_F(Workloads, AThresholdThatTheClockCannotResolveIsRefused) {
    bench.clock.step_ns = 100;
    bench.stall_threshold = 200ns;
    EXPECT_THROW(measure(named("timer.stalls"), {}), Unmeasurable);
}

} // namespace
} // namespace threadlat
