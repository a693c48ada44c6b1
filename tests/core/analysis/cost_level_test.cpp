#include "core/model/cost_level.h"
#include "core/questions/overview.h"
#include "core/stats/intervals.h"
#include "core/text/quantities.h"
#include "core/text/words.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

TEST(CostLevel, FollowsTheEvidence) {
    const auto level = [](double op, double solo, std::size_t threads, double switches, double kernel) {
        return cost_level({.op_ns = op,
                           .solo_ns = solo,
                           .bare_ns = std::min(solo, 30.0), // The rest is a hold.
                           .threads = threads,
                           .cpus = 2,
                           .switches_per_op = switches,
                           .kernel_share = kernel,
                           .kernel_ticks = 100},
                          {.atomic_ns = 6, .syscall_ns = 200});
    };
    EXPECT_EQ(level(2, 2, 2, 0, 0), 0);
    EXPECT_EQ(level(4, 2, 4, 0, 0), 0) << "waiting for a CPU is not sharing";
    EXPECT_EQ(level(6, 6, 1, 0, 0), 1);
    EXPECT_EQ(level(12, 10, 2, 0, 0), 1);
    EXPECT_EQ(level(45, 6, 2, 0, 0), 2);
    EXPECT_EQ(level(120, 20, 2, 0.001, 0.3), 2) << "a rare system call is not one for each operation";
    EXPECT_EQ(level(900, 10, 2, 0, 0.6), 3);
    EXPECT_EQ(level(50'000, 30, 2, 1, 0.9), 4);
    EXPECT_EQ(level(140'000, 30, 4, 3, 0.9), 4) << "slow, but in the kernel";
    EXPECT_EQ(level(8e6, 10, 4, 1, 0), 5) << "a switch for each operation too, but in user code";
    EXPECT_EQ(level(4e6, 1e6, 4, 0, 0), 2) << "a long hold is not a convoy";
}

TEST(CostLevel, IsNotGuessedWhereKernelTimeWouldDecide) {
    const auto level = [](double op, std::size_t threads) {
        return cost_level(
            {.op_ns = op, .solo_ns = 10, .bare_ns = 10, .threads = threads, .cpus = 2, .switches_per_op = 1},
            {.atomic_ns = 6, .syscall_ns = 200});
    };
    EXPECT_EQ(level(50'000, 2), 4);
    EXPECT_EQ(level(8e6, 4), std::nullopt);
}

constexpr CostBaselines guest{.atomic_ns = 2, .syscall_ns = 500};

TEST(CostLevel, OfASystemCallForEachUnlockSurvivesAnUnluckySampleOfTicks) {
    const auto level = [](std::size_t threads, std::optional<double> kernel_share, double syscall_ns = 500) {
        return cost_level({.op_ns = 509,
                           .solo_ns = 509,
                           .bare_ns = 497,
                           .threads = threads,
                           .cpus = 2,
                           .switches_per_op = 4e-5,
                           .kernel_share = kernel_share,
                           .kernel_ticks = 8},
                          {.atomic_ns = 2, .syscall_ns = syscall_ns});
    };
    for (const std::size_t threads : {1U, 2U}) {
        EXPECT_EQ(level(threads, 0.5), 3);
        EXPECT_EQ(level(threads, 0.13), 3);
        EXPECT_EQ(level(threads, 0.4, 1100), 3) << "the system call was timed at a slow moment";
        EXPECT_EQ(level(threads, 0), std::nullopt) << "slow user code would look the same";
        EXPECT_EQ(level(threads, std::nullopt), std::nullopt);
        EXPECT_EQ(level(threads, std::nullopt, 1100), std::nullopt);
        EXPECT_EQ(level(threads, 0.13, 1100), std::nullopt) << "one tick can be a stray";
    }
}

TEST(CostLevel, BlamesTheLockForNeitherItsHoldNorPreemptions) {
    const auto level = [](std::size_t threads, double hold_ns, std::optional<double> switches, double sleeps = 0) {
        return cost_level({.op_ns = 1.1 * hold_ns * static_cast<double>(threads),
                           .solo_ns = hold_ns,
                           .bare_ns = 4.5,
                           .threads = threads,
                           .cpus = 2,
                           .switches_per_op = switches,
                           .sleeps_per_op = sleeps,
                           .kernel_share = 0,
                           .kernel_ticks = 50},
                          guest);
    };
    for (const double hold_ns : {1e6, 1e7}) {
        EXPECT_EQ(level(1, hold_ns, hold_ns / 3e6), 1);
        EXPECT_EQ(level(1, hold_ns, std::nullopt), 1);
        EXPECT_EQ(level(2, hold_ns, hold_ns / 3e6), std::nullopt);
        EXPECT_EQ(level(2, hold_ns, std::nullopt), std::nullopt);
        EXPECT_EQ(level(4, hold_ns, 0), 2) << "a hold that ran a tenth long is no wait for the scheduler";
        EXPECT_EQ(level(2, hold_ns, 1, 1), 4);
    }
}

TEST(CostLevel, OfPaddedCountersIsOneOrNoneHoweverManyThreads) {
    for (const std::size_t threads : {2U, 3U, 8U, 64U}) {
        const auto level = [threads](double slowdown) {
            const double waiting_for_a_cpu = static_cast<double>(threads) / 2;
            return cost_level({.op_ns = 3 * slowdown * waiting_for_a_cpu,
                               .solo_ns = 3,
                               .bare_ns = 2.9,
                               .threads = threads,
                               .cpus = 2,
                               .switches_per_op = 1e-6,
                               .kernel_share = 0.01,
                               .kernel_ticks = 250},
                              guest);
        };
        EXPECT_EQ(level(1.1), 1);
        EXPECT_EQ(level(1.6), std::nullopt);
    }
}

/// These files have times alone, so the kernel's share is given here: most of the time, for the two locks that sleep.
TEST(CostLevel, OfOtherMachines) {
    const auto data = test::public_data();
    if (!data) {
        GTEST_SKIP() << "no public data beside the checkout";
    }
    for (const auto& [file, cpus] : {std::pair("skylake.csv", 4U), std::pair("graviton2.csv", 16U)}) {
        const std::string text = test::file_text(*data / "contention" / file);
        std::map<std::pair<std::string, std::size_t>, std::vector<double>> times;
        for (const std::string_view line : split(text, '\n')) {
            if (const auto cells = split(line, ','); cells.size() > 3 && to_number(cells[1])) {
                times[{std::string(cells[2]), static_cast<std::size_t>(to_number(cells[1]).value())}].push_back(
                    to_number(cells[3]).value());
            }
        }
        const std::size_t all = cpus;
        const auto level = [&](const std::string& lock, std::size_t threads) {
            const auto ns = [&](std::size_t count) { return median(times.at({lock, count})); };
            return cost_level({.op_ns = ns(threads),
                               .solo_ns = ns(1),
                               .bare_ns = ns(1),
                               .threads = threads,
                               .cpus = all,
                               .kernel_share = lock == "ticket blocking" || lock == "queued fifo" ? 0.9 : 0,
                               .kernel_ticks = 100},
                              {.atomic_ns = median(times.at({"atomic add", 1}))});
        };
        SCOPED_TRACE(file);
        EXPECT_EQ(level("atomic add", 1), 1);
        EXPECT_EQ(level("ticket spin", cpus + 1), 5);
        for (std::size_t threads = 2; threads <= cpus + 1; ++threads) {
            EXPECT_EQ(level("tls add", threads), 0);
            EXPECT_EQ(level("cas multi", threads), 1);
            EXPECT_EQ(level("atomic add", threads), 2);
            EXPECT_EQ(level("mutex add", threads), 2);
            EXPECT_EQ(level("ticket blocking", threads), 4);
            EXPECT_EQ(level("queued fifo", threads), 4);
        }
    }
}

TEST(Findings, ComeOnlyWithEvidence) {
    test::Random random(1);
    const auto codes = [](std::vector<Record> slices) {
        slices.insert(slices.begin(), RunHeader{.cpus = {0, 1}});
        std::vector<std::string> found;
        std::ranges::transform(test::overview_of(test::fold_all(slices)).findings, std::back_inserter(found),
                               [](const Finding& finding) { return finding.code.text(); });
        return found;
    };
    const auto latency = [&](const char* id, double ns, std::size_t samples = 4000) {
        return test::noisy_slice({.test = id, .metric = metrics::latency}, ns, random, samples);
    };
    const auto op = [&](std::uint32_t threads, double ns) {
        return test::noisy_slice(
            {.test = "contention.x", .metric = metrics::op, .setting = {{sweeps::threads, threads}}}, ns, random);
    };
    const auto with = [](Slice slice, const Slice& more) {
        slice.histogram.merge(more.histogram);
        return slice;
    };
    using testing::ElementsAre;
    using testing::IsEmpty;
    EXPECT_THAT(codes({latency("wake.spin", 100), latency("thread.pool", 5000), op(2, 100), op(4, 250)}), IsEmpty());
    EXPECT_THAT(codes({latency("wake.spin", 100), latency("wake.address-wait", 5000)}), ElementsAre("spin-or-sleep"));
    EXPECT_THAT(codes({latency("thread.std", 30'000), latency("thread.pool", 5000)}), ElementsAre("thread-or-pool"));
    EXPECT_THAT(codes({op(2, 100), op(4, 8e6)}), ElementsAre("lock-collapse"));
    EXPECT_THAT(codes({with(latency("wake.pipe", 100), latency("", 9000, 20))}), ElementsAre("long-tail"));
    EXPECT_THAT(codes({with(latency("wake.pipe", 100), latency("", 400, 2000))}), ElementsAre("two-modes"));
    Slice disturbed = latency("wake.spin", 100);
    disturbed.verdict = {.status = Status::suspect, .reason = reasons::shared_cpu};
    EXPECT_THAT(codes({disturbed, latency("wake.address-wait", 5000)}), IsEmpty());
}

} // namespace
} // namespace threadlat
