// The logic that only a large or a mixed machine would show.

#include "core/harness/start_line.h"
#include "core/harness/team.h"
#include "core/suites/c2c/pair_crew.h"
#include "core/suites/contention/baselines.h"
#include "core/suites/contention/trial.h"
#include "core/suites/timer/stall_causes.h"
#include "core/topology/discovery.h"

#include <gmock/gmock.h>
#include <set>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

void arrive_at(StartLine& line, platform::Ticks time) {
    line.arrive([time] { return time; });
}

TEST(StartLine, IsALeadAfterTheLastThreadHoweverLongTheTimeSlices) {
    constexpr platform::Ticks quantum = 187'500'000;
    StartLine line(platform::Clock{}, 3, 10ns);
    arrive_at(line, 0);
    arrive_at(line, quantum);
    EXPECT_FALSE(line.have_all_arrived());
    EXPECT_GT(line.start(), 1000 * quantum) << "neither of the two has had to wait, and neither is being timed";
    arrive_at(line, 2 * quantum);
    EXPECT_EQ(line.start(), (2 * quantum) + 10);
    EXPECT_EQ(line.verdict().status, Status::ok);
}

TEST(StartLine, ReportsAThreadThatWasHeldUpWhileItSetTheStart) {
    StartLine line(platform::Clock{}, 1, 10ns);
    platform::Ticks time = 0;
    line.arrive([&time] { return time += 50; });
    EXPECT_EQ(line.verdict().reason.text(), "short-trial");
}

TEST(StartLine, LeavesAGovernorTenMillisecondsOnAWarmCore) {
    const Bench bench{.clock = platform::calibrate_clock(false), .cpus = platform::inherited_cpus()};
    const Job job{.key = {.setting = {{sweeps::threads, 1}}}, .cpus = {bench.cpus.front()}};
    StartLine line(bench.clock, 1, lead_time(job));
    const platform::Ticks before = bench.clock.now();
    bool was_warm = false;
    run_from_start_line(bench, {.affinities = {job.cpus}}, line,
                        [&](Member&) { was_warm = bench.warmth[job.cpus[0]].known(); });
    EXPECT_TRUE(was_warm);
    EXPECT_GE(line.start() - before, bench.clock.to_ticks(Warmth::settling_time + 10ms))
        << "the warm-up, and then the lead";
}

TEST(Baselines, AreWhatATeamOnTheseCoresWouldCostWithNothingShared) {
    const SoloCost fast{.least_ns = 2, .typical_ns = 2};
    const SoloCost beside_its_sibling{.least_ns = 2, .typical_ns = 4};
    const SoloCost small{.least_ns = 6, .typical_ns = 6};
    EXPECT_DOUBLE_EQ(uncontended_cost(std::vector(8, beside_its_sibling)), 4);
    EXPECT_DOUBLE_EQ(uncontended_cost(std::vector{fast, small, small, small}), 4);
    EXPECT_DOUBLE_EQ(uncontended_cost(std::vector(2, SoloCost{.least_ns = 2, .typical_ns = 90})), 8)
        << "copies that share a hidden lock";
}

TEST(Companions, GiveEveryBlockEightBusyCores) {
    const Topology topology = synthetic_topology("pack:2 l3:2 core:5 pu:2");
    const Layout layout(topology);
    const CpuList compact = layout.compact(topology.cpus);
    const CpuGroups blocks{{0, 2, 4, 6}, {0, 1, 2, 3, 4, 5, 6, 7}, {0, 2, 4, 6, 8, 10, 12, 14}, {37, 39}};
    for (const CpuList& block : blocks) {
        std::set<int> cores;
        for (const CpuId cpu : block) {
            cores.insert(layout.group_of(cpu, Level::core));
        }
        for (const CpuId cpu : companions_of(block, compact, layout)) {
            EXPECT_TRUE(cores.insert(layout.group_of(cpu, Level::core)).second) << "each has a core to itself";
        }
        EXPECT_EQ(cores.size(), 8U);
    }
    EXPECT_THAT(companions_of({0, 2}, {0, 2, 4, 1, 3, 5}, layout), testing::ElementsAre(4)) << "all the run's cores";
}

TEST(FreshPages, NeverGiveALineThatWasUsed) {
    FreshPages pages;
    for (std::size_t block = 0; block < 50; ++block) {
        const std::size_t pairs = 1 + (block % 4);
        const std::span<std::byte> memory = pages.take(pairs);
        ASSERT_EQ(memory.size(), pairs * PairLines::bytes_per_cpu);
        ASSERT_EQ(std::ranges::count(memory, std::byte{0}), std::ssize(memory));
        std::ranges::fill(memory, std::byte{1});
    }
}

TEST(PairLines, AreDistinctAndComeFromBothCpusInTurn) {
    FreshPages pages;
    const std::span<std::byte> memory = pages.take(2);
    FreshPages::touch(memory);
    const std::byte* second_half = &memory[PairLines::bytes_per_cpu];
    const PairLines lines(memory.data(), &memory[PairLines::bytes_per_cpu]);
    std::set<const void*> seen;
    for (std::size_t number = 0; number < 2 * PairLines::per_cpu; ++number) {
        const void* line = &lines[number];
        EXPECT_TRUE(seen.insert(line).second);
        EXPECT_EQ(line >= second_half, number % 2 == 1);
    }
}

TEST(Waits, AreSampledAsSparselyInAShortTrialAsInAUsualOne) {
    constexpr double acquisitions_in_a_us = 20;
    constexpr std::uint64_t room = 65'536;
    EXPECT_EQ(acquisitions_between_waits(12'500 * acquisitions_in_a_us, 12'500us, room), 15U);
    EXPECT_EQ(acquisitions_between_waits(750 * acquisitions_in_a_us, 750us, room), 15U);
    EXPECT_EQ(acquisitions_between_waits(500, 750us, room), 0U) << "a slow lock hides the clock";
}

TEST(ThreadStarts, AreTriedAgainAfterARefusalThatPasses) {
    const auto start_after = [](int refusals, std::errc why = std::errc::resource_unavailable_try_again) {
        return start_patiently([&refusals, why] {
            if (refusals-- > 0) {
                throw std::system_error(std::make_error_code(why));
            }
        });
    };
    EXPECT_TRUE(start_after(0));
    EXPECT_FALSE(start_after(1)) << "it started, and its sample is not to be used";
    EXPECT_THROW(start_after(100), std::system_error);
    EXPECT_THROW(start_after(1, std::errc::invalid_argument), std::system_error);
}

TEST(Interrupts, AreNamedOnlyIfTheirCountFollowsTheStalls) {
    InterruptHistory history;
    EXPECT_EQ(history.add(1, {{"usb", 1}, {"timer", 125}}), Word()) << "one stall matches anything";
    Word named;
    for (const double stalls : {5.0, 0.0, 9.0, 3.0}) {
        named = history.add(stalls, {{"usb", 1}, {"timer", 125}, {"disk", stalls}});
    }
    EXPECT_EQ(named, Word("disk"));
    for (int slice = 0; slice < 10; ++slice) {
        named = history.add(5, {{"timer", 125}});
    }
    EXPECT_EQ(named, Word());
}

} // namespace
} // namespace threadlat
