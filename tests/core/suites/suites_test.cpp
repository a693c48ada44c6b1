#include "core/primitives/arenas.h"
#include "core/primitives/counters.h"
#include "core/primitives/signals.h"
#include "core/primitives/spin_locks.h"
#include "core/stats/intervals.h"
#include "core/suites/contention/lock_free.h"
#include "core/suites/contention/suite.h"
#include "core/suites/queue/trial.h"
#include "core/suites/wake/trial.h"
#include "tests/support/synthetic.h"

#include <deque>
#include <gmock/gmock.h>
#include <thread>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

class Suites : public testing::Test {
protected:
    void SetUp() override {
        if (bench.cpus.size() < 2) {
            GTEST_SKIP() << "needs two CPUs";
        }
    }

    Outcome measure(const threadlat::Test& test, Budget budget = {.time = 40ms, .samples = 200},
                    std::int64_t hold_ns = 0) {
        Job job{.test = &test,
                .key = {.test = test.id,
                        .setting = {{sweeps::clients, 3}, {sweeps::gap, 200'000}, {sweeps::hold, hold_ns}},
                        .cpu_a = bench.cpus[0],
                        .cpu_b = bench.cpus[1]},
                .cpus = {bench.cpus[0], bench.cpus[1]}};
        job.key.setting.set(sweeps::threads, test.id == "fanout.spin" ? 1 : 2);
        // ThreadSanitizer replaces a new thread's attributes, so that each sample would rightly be rejected.
        // The command's tests start threads on another CPU.
        if (suite_of(test.id) == "thread") {
            job.key.cpu_a = job.key.cpu_b = std::nullopt;
        }
        return test.measure(bench, {&job, 1}, budget).front();
    }
    static const threadlat::Test& named(std::string_view id) { return *test::catalogue().find_test(id); }

    Bench bench{.clock = platform::calibrate_clock(platform::cycle_counter_is_trusted()),
                .counts_switches = platform::switches_are_counted(),
                .cpus = platform::inherited_cpus()};
};

TEST_F(Suites, EveryTestGivesSamplesForEachMetricAndPassesItsOwnCheck) {
    ASSERT_EQ(test::catalogue().tests().size(), 61U);
    for (const threadlat::Test* listed : test::catalogue().tests()) {
        const threadlat::Test& test = *listed;
        SCOPED_TRACE(test.id);
        // On a busy machine a short trial can pass before its threads have had a turn.
        const auto is_full = [](const Outcome& tried) {
            return std::ranges::none_of(tried.series, [](const Series& series) { return series.samples.empty(); });
        };
        bench.stall_threshold = Nanoseconds(std::llround(4 * std::max(bench.clock.read_ns, bench.clock.step_ns)) + 1);
        Outcome outcome = measure(test);
        for (int retry = 0; retry < 5 && !is_full(outcome) && outcome.verdict.has_figures(); ++retry) {
            outcome = measure(test, {.time = 200ms, .samples = 2000});
        }
        EXPECT_TRUE(outcome.verdict.has_figures()) << outcome.verdict.note;
        EXPECT_EQ(outcome.series.size(), test.metrics.size());
        EXPECT_TRUE(is_full(outcome));
    }
}

struct SlowSignal : NeedsNoArming {
    PolledSignal<Busy> inner;

    void signal() { inner.signal(); }
    void reset() { inner.reset(); }
    void wait() const {
        inner.wait();
        for (const auto end = platform::monotonic_now() + 300us; platform::monotonic_now() < end;) {
        }
    }
};

TEST_F(Suites, FindAPlantedDelayInAWakeUp) {
    const Outcome outcome = measure(wake_test<SlowSignal>("wake.slow", "", "", ""));
    EXPECT_GE(std::ranges::min(outcome.series[0].samples), 0.99 * 300'000);
}

TEST_F(Suites, FindThePlantedWorkInsideALock) {
    // Two threads take turns, so each spends twice the hold on an operation; the core's speed may change meanwhile.
    const Tally tally = measure(named("contention.spin-pause"), {.time = 40ms, .samples = 400}, 20'000).series[0].tally;
    EXPECT_GE(tally.thread_ns / tally.ops, 15'000);
}

TEST_F(Suites, TellASleepingWaiterFromASpinningOne) {
    if (!bench.counts_switches) {
        EXPECT_EQ(measure(named("wake.address-wait")).series[0].tally.parked_of, 0) << "unknown must not read as 0%";
        return;
    }
    const Tally sleeping = measure(named("wake.address-wait")).series[0].tally;
    const Tally spinning = measure(named("wake.spin")).series[0].tally;
    EXPECT_GT(sleeping.parked / sleeping.parked_of, 0.5);
    EXPECT_LT(spinning.parked / spinning.parked_of, 0.5);
}

TEST_F(Suites, NoticeACpuThatIsShared) {
    std::atomic<bool> stop = false;
    const auto compete = [&] {
        EXPECT_TRUE(platform::pin_to(bench.cpus[0]));
        while (!stop) {
        }
    };
    const std::jthread first(compete);
    const std::jthread second(compete);
    const Outcome team = measure(named("contention.spin"), {.time = 500ms, .samples = 60'000});
    const Outcome pair = measure(named("c2c.cas"), {.time = 500ms, .samples = 60'000});
    stop = true;
    EXPECT_EQ(team.disturbance.reason.text(), "shared-cpu");
    EXPECT_EQ(pair.disturbance.reason.text(), "shared-cpu");
}

/// The first thread to ask for it while another holds it has to wait a long time.
class StarvingLock {
public:
    static constexpr auto starvation = 150ms;

    void lock() {
        if (inner_.try_lock()) {
            return;
        }
        if (!has_starved_.exchange(true)) {
            platform::sleep_for(starvation);
        }
        inner_.lock();
    }
    void unlock() { inner_.unlock(); }

private:
    std::mutex inner_;
    std::atomic<bool> has_starved_ = false;
};

TEST_F(Suites, CountAWaitThatBeganBeforeTheStartAndOutlastedThePass) {
    const threadlat::Test test = contention_test(
        "", "", "", "", {.kind = Subject::Kind::lock, .make = make_contended<ContendedLock<StarvingLock>>});
    for (const std::int64_t hold_ns : {1'000'000, 1000}) { // With each acquisition sampled, and with few.
        const Outcome outcome = measure(test, {.time = 80ms, .samples = 800}, hold_ns);
        EXPECT_THAT(outcome.series[1].samples, testing::Contains(testing::Ge(0.99 * (StarvingLock::starvation / 1ns))));
    }
}

TEST_F(Suites, NeverReportAPinThatDidNotHold) {
    bench.cpus[1] = platform::online_cpus().back() + 1;
    EXPECT_THROW(measure(named("wake.spin")), Unmeasurable);
    EXPECT_THROW(measure(named("contention.atomic-add")), Unmeasurable);
    EXPECT_EQ(measure(named("c2c.cas")).verdict.reason.text(), "pin-failed");
}

TEST_F(Suites, LoseOnlyThePairsOfACpuThatIsGone) {
    const threadlat::Test& test = named("c2c.cas");
    const CpuId gone = platform::online_cpus().back() + 1;
    std::vector<Job> jobs;
    for (const auto& [a, b] : {std::pair(gone, bench.cpus[0]), std::pair(bench.cpus[0], bench.cpus[1]),
                               std::pair(bench.cpus[1], gone), std::pair(bench.cpus[1], bench.cpus[0])}) {
        jobs.push_back({.test = &test, .key = {.cpu_a = a, .cpu_b = b}});
    }
    std::vector<std::string> reasons;
    for (const Outcome& outcome : test.measure(bench, jobs, {.time = 1ms, .samples = 20})) {
        reasons.push_back(outcome.verdict.reason.text());
        EXPECT_EQ(outcome.series[0].samples.empty(), !outcome.verdict.has_figures());
    }
    EXPECT_THAT(reasons, testing::ElementsAre("pin-failed", "", "pin-failed", ""));
}

TEST_F(Suites, MeasureARoundsPairsSideBySideAndLoseOnlyThoseOfCpusThatAreGone) {
    const threadlat::Test& test = named("c2c.cas");
    const CpuId gone = platform::online_cpus().back() + 1;
    std::vector<Job> jobs{{.test = &test, .key = {.cpu_a = gone, .cpu_b = gone + 1}, .at_once = 4}};
    for (std::size_t first = 0; first + 1 < std::min<std::size_t>(bench.cpus.size(), 6); first += 2) {
        jobs.push_back(
            {.test = &test, .key = {.cpu_a = bench.cpus[first], .cpu_b = bench.cpus[first + 1]}, .at_once = 4});
    }
    const std::vector<Outcome> outcomes = test.measure(bench, jobs, {.time = 1ms, .samples = 20});
    EXPECT_EQ(outcomes.at(0).verdict.reason.text(), "pin-failed");
    for (const Outcome& outcome : std::span(outcomes).subspan(1)) {
        EXPECT_THAT(outcome.series[0].samples, testing::SizeIs(testing::Ge(16U)));
    }
}

TEST_F(Suites, FlagATrialTooShortForEachThreadToHaveATurn) {
    const threadlat::Test& test = named("contention.std-mutex");
    const Job job{.test = &test,
                  .key = {.setting = {{sweeps::threads, 8}, {sweeps::hold, 10'000'000}}},
                  .cpus = {bench.cpus[0], bench.cpus[1]}};
    const Outcome outcome = test.measure(bench, {&job, 1}, {.time = 10ms, .samples = 100}).front();
    EXPECT_EQ(outcome.series[0].verdict.reason.text(), "short-trial");
    EXPECT_EQ(outcome.series[1].verdict.reason.text(), "short-trial");
    EXPECT_EQ(check_turns(job, 8).status, Status::ok);
}

TEST_F(Suites, LengthenBurstsForACoarseClock) {
    bench.clock.step_ns = 1000;
    const Series series = measure(named("c2c.cas"), {.time = 1ms, .samples = 20}).series[0];
    EXPECT_GE(series.tally.sample_ops / static_cast<double>(series.samples.size()), 4);
    EXPECT_GE(median(series.samples) * series.tally.sample_ops / static_cast<double>(series.samples.size()),
              10 * bench.clock.step_ns);
}

// The broken primitives lose updates without a data race, so that they can run under ThreadSanitizer too.

struct ForgetfulCounter : SharedByAll {
    using SharedByAll::SharedByAll;
    void add(Cursor& /*unused*/) { count = count.load() + 1; }
    [[nodiscard]] std::uint64_t total() const { return count; }
    Count count = 0;
};

struct OverlappingArena : ArenaSpace {
    using ArenaSpace::ArenaSpace;
    std::byte* allocate(std::size_t bytes) {
        const std::size_t start = used;
        used = start + bytes;
        return base() + start;
    }
    std::atomic<std::size_t> used = 0;
};

enum class Flaw : std::uint8_t { loses, repeats, reorders };

template <Flaw Kind> struct FlawedQueue {
    bool try_push(const QueueItem& item) {
        const std::scoped_lock guard(mutex);
        const bool struck = item.sequence == 77;
        if (Kind == Flaw::reorders && struck) {
            held = item;
        } else if (Kind != Flaw::loses || !struck) {
            items.insert(items.end(), Kind == Flaw::repeats && struck ? 2 : 1, item);
            if (Kind == Flaw::reorders && item.sequence == 78) {
                items.push_back(held);
            }
        }
        return true;
    }
    bool try_pop(QueueItem& item) {
        const std::scoped_lock guard(mutex);
        if (items.empty()) {
            return false;
        }
        item = items.front();
        items.pop_front();
        return true;
    }
    std::mutex mutex;
    std::deque<QueueItem> items;
    QueueItem held;
};

TEST_F(Suites, FailABrokenCounterArenaOrQueue) {
    const Budget budget{.time = 150ms, .samples = 2000};
    EXPECT_EQ(
        measure(contention_test("", "", "", "", {.make = make_contended<ContendedCounter<ForgetfulCounter>>}), budget)
            .verdict.reason.text(),
        "lost-updates");
    EXPECT_EQ(
        measure(contention_test("", "", "", "", {.make = make_contended<ContendedArena<OverlappingArena>>}), budget)
            .verdict.reason.text(),
        "lost-updates");
    EXPECT_EQ(measure(queue_test<FlawedQueue<Flaw::loses>>("", "", "", "")).verdict.reason.text(), "lost-items");
    EXPECT_EQ(measure(queue_test<FlawedQueue<Flaw::repeats>>("", "", "", "")).verdict.reason.text(), "lost-items");
    EXPECT_EQ(measure(queue_test<FlawedQueue<Flaw::reorders>>("", "", "", "")).verdict.reason.text(), "lost-items");
}

constexpr platform::TickAccounting on_linux{.tick = 4ms, .guesses_unseen_time = true};
constexpr platform::TickAccounting on_windows{.tick = 15'625us};

TEST(KernelTime, NeedsATickForEachThreadOnlyOnLinux) {
    const std::vector<Tally> sleepers(32, {.cpu_ticks = 0.25});
    EXPECT_EQ(team_usage(sleepers, 32, on_linux).cpu_ticks, 0);
    EXPECT_EQ(team_usage(sleepers, 32, on_windows).cpu_ticks, 8);
}

TEST(KernelTime, OfALockWhoseWaitersSleepGetsItsTicksOnWindows) {
    Job job{.test = test::catalogue().find_test("contention.queued-fifo"), .key = {.setting = {{sweeps::threads, 2}}}};
    EXPECT_GT(time_for_kernel_share(job, Teamwork::takes_turns, on_windows),
              least_ticks_for_kernel_share * on_windows.tick);
    job.key.setting.set(sweeps::threads, 32);
    EXPECT_EQ(time_for_kernel_share(job, Teamwork::takes_turns, on_windows), 2 * on_windows.tick) << "as for three";
    EXPECT_EQ(time_for_kernel_share(job, Teamwork::takes_turns, on_linux), 8ms);
}

TEST(Windows, AHoggingThreadDoesNotSupplyTheMedian) {
    const platform::Clock clock;
    const WindowGrid grid{.span = 1ms, .windows = 10};
    std::vector<WindowCounts> threads(2, WindowCounts(clock, grid));
    threads[0].note(-500'000, 1'500'000, 200'000); // 10 ns an operation, and half of them outside the trial.
    const Series series = per_operation_series(threads, grid);
    EXPECT_THAT(series.samples, testing::AllOf(testing::SizeIs(10), testing::Each(testing::DoubleNear(20, 1e-6))));
    EXPECT_NEAR(series.tally.ops, 100'000, 1e-3);
    EXPECT_NEAR(jain_index(series.thread_ops), 0.5, 1e-9);
}

TEST(Windows, WaitingInsideASlowOperationIsNoProgress) {
    const WindowGrid grid{.span = 10ms, .windows = 100};
    std::vector<WindowCounts> threads(2, WindowCounts(platform::Clock{}, grid));
    threads[0].note(-2'000'000, 8'000'000, 1); // Two threads take turns to hold a lock for 10 ms.
    threads[1].note(-2'000'000, 18'000'000, 1);
    threads[0].note(8'000'000, 28'000'000, 1);
    EXPECT_EQ(per_operation_series(threads, grid).tally.ops, 1);
}

TEST(Windows, TheirEdgesDoNotRoundSlowOperations) {
    const WindowGrid grid{.span = 10ms, .windows = 100};
    std::vector<WindowCounts> threads(2, WindowCounts(platform::Clock{}, grid));
    for (std::int64_t op = 0; op < 500; ++op) { // They take turns, and hand over every 23 µs.
        const std::int64_t end = (op * 23'000) - 40'000;
        threads[static_cast<std::size_t>(op % 2)].note(end - 46'000, end, 1);
    }
    EXPECT_THAT(per_operation_series(threads, grid).samples,
                testing::AllOf(testing::SizeIs(43), testing::Each(testing::DoubleNear(46'000, 1e-3))));
}

TEST(Windows, AStallThatOutlastsTheTrialCounts) {
    const WindowGrid grid{.span = 10ms, .windows = 100};
    std::vector<WindowCounts> threads(1, WindowCounts(platform::Clock{}, grid));
    threads[0].note(0, 6'050'000, 6050);
    threads[0].note(6'050'000, 30'000'000, 1);
    const std::vector<double> samples = per_operation_series(threads, grid).samples;
    EXPECT_NEAR(samples.front(), 1000, 1e-3);
    EXPECT_NEAR(samples.back(), 80'000, 1) << "4 ms over the last window's 50 operations";
}

TEST(Windows, AreJoinedWhereOperationsAreFew) {
    const WindowGrid grid{.span = 500ms, .windows = 5000};
    std::vector<WindowCounts> threads(1, WindowCounts(platform::Clock{}, grid));
    threads[0].note(0, 500'000'000, 255);
    EXPECT_EQ(per_operation_series(threads, grid).samples.size(), 25U);
}

} // namespace
} // namespace threadlat
