#include "core/files/result_file.h"
#include "core/stats/period.h"
#include "core/suites/timer/stall_causes.h"
#include "platform/interference.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>
#include <sstream>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using namespace test;
using testing::ElementsAre;
using testing::Pair;

std::vector<Stall> random_stalls(std::size_t count, Random& random) {
    std::vector<Stall> stalls;
    for (std::int64_t index = 0; stalls.size() < count; ++index) {
        stalls.push_back({.at = index * 20us,
                          .length = Nanoseconds(10'000 + (random() % 1'000'000)),
                          .cause = static_cast<StallCause>(random() % 4),
                          .culprit = Word(random() % 2 == 0 ? "" : "a \"b\"")});
    }
    return stalls;
}

TEST(Stalls, KeepOnlyTheLongestAndCountThemAll) {
    Random random(1);
    std::vector<Stall> stalls = random_stalls(LongestStalls::most + 5000, random);
    const Results results = fold_all(stall_run({stalls}));
    const Stalls& kept = results.runs.at(0).stalls;
    ASSERT_EQ(kept.longest.in_any_order().size(), LongestStalls::most);
    std::ranges::nth_element(stalls, stalls.begin() + 5000, {}, &Stall::length);
    EXPECT_EQ(std::ranges::min(kept.longest.in_any_order(), {}, &Stall::length).length, stalls[5000].length);
    EXPECT_EQ(kept.count(), stalls.size());
    EXPECT_EQ(results.runs[0].rows.at(0).figures[Figure::samples], stalls.size());
    EXPECT_THAT(results.warnings, ElementsAre(has_code("stalls-left-out")));
}

TEST(Stalls, ReadBackAsWritten) {
    Random random(2);
    for (int round = 0; round < 20; ++round) {
        const std::vector<Record> records = stall_run({random_stalls(random() % 50, random)});
        const std::string line = encode_record(records.at(2));
        const auto again = std::get<StallLog>(decode_record(line).value());
        ASSERT_EQ(again.stalls, std::get<StallLog>(records[2]).stalls);
        ASSERT_EQ(encode_record(again), line);
    }
    EXPECT_THROW(decode_record(R"({"type":"stalls","cpu_a":0,"at_ns":[1,2],"length_ns":[5],"causes":"pp"})"),
                 std::runtime_error);
    EXPECT_THROW(decode_record(R"({"type":"stalls","cpu_a":0,"until_ns":1e25})"), std::runtime_error);
}

std::string causes_of(const std::vector<SeenStall>& seen, CpuEvidence evidence) {
    std::string names;
    for (const Stall& stall : with_causes(seen, 0, evidence)) {
        names.append(name_of(stall.cause)).append(" ");
    }
    return names;
}

TEST(Stalls, GetTheCauseThatTheEvidenceBears) {
    const std::vector<SeenStall> seen{{.length = 4ms, .was_switched = true, .cpu_clock_lag = 4ms},
                                      {.length = 1ms, .cpu_clock_lag = 990us},
                                      {.length = 20us}};
    const std::vector<TakenTime> steal{{.cause = StallCause::host, .unexplained = 10ms}};
    EXPECT_EQ(causes_of(seen, {.taken = steal, .interrupts = {{"eth0", 100}}}), "preempted host interrupt ");
    EXPECT_EQ(causes_of(seen, {.taken = steal}), "preempted host unknown ");
    // With no steal time, it was the kernel that took an interrupt off the CPU clock.
    EXPECT_EQ(causes_of(seen, {.interrupts = {{"eth0", 100}}}), "preempted interrupt interrupt ");
    EXPECT_EQ(causes_of({{.length = 2ms}, {.length = 20us}}, {.interrupts = {{"eth0", 125}}}), "unknown interrupt ");
}

TEST(Stalls, AreNotBlamedOnTicksThatMadeGapsOfTheirOwn) {
    const CpuEvidence ticks{.interrupts = {{"Local timer interrupts", 125}}, .explained_interrupts = 124};
    EXPECT_EQ(causes_of({{.length = 150us}}, ticks), "unknown ");
    EXPECT_EQ(causes_of({{.length = 150us, .began_at_a_tick = true}}, ticks), "interrupt ");
    EXPECT_EQ(causes_of({{.length = 150us, .began_at_a_tick = true}}, {}), "unknown ")
        << "this system counts no interrupts";
}

TEST(Stalls, AreBlamedOnDpcsOnlyForAsLongAsWindowsCountedThem) {
    const std::vector<SeenStall> seen(2, {.length = 10ms, .cpu_clock_lag = 10ms});
    CpuEvidence evidence{.taken = {{.cause = StallCause::interrupt, .culprit = "DPCs", .unexplained = 15ms}}};
    const std::vector<Stall> stalls = with_causes(seen, 0, evidence);
    EXPECT_EQ(stalls[0].culprit.text(), "DPCs");
    EXPECT_EQ(stalls[1].cause, StallCause::unknown);
}

std::string culprits_of(const std::vector<Nanoseconds>& lengths, const std::vector<ProgramRun>& programs) {
    std::vector<Stall> stalls;
    std::ranges::transform(lengths, std::back_inserter(stalls), [](Nanoseconds length) {
        return Stall{.length = length, .cpu = 1, .cause = StallCause::preempted};
    });
    name_programs(stalls, programs, time_preempted(stalls));
    std::string names;
    for (const Stall& stall : stalls) {
        names += stall.culprit.empty() ? "?" : stall.culprit.text();
    }
    return names;
}

TEST(Stalls, GoToTheProgramWhoseTurnsFitAndOtherwiseToNone) {
    EXPECT_EQ(culprits_of({2ms, 500us, 2ms, 500us}, {{"a", 4ms, 2, 1}, {"b", 1ms, 2, 1}}), "abab");
    EXPECT_EQ(culprits_of({2ms, 20us}, {{"k", 10us, 1, 1}}), "?k") << "the program that made the long one has ended";
    EXPECT_EQ(culprits_of({2ms}, {{"a", 2ms, 1, 0}}), "?") << "it ran on another CPU";
    EXPECT_EQ(culprits_of({2ms}, {{"a", 400ms, 200, 1}}), "?") << "it only ended up on this one";
    EXPECT_EQ(culprits_of({2ms, 2ms}, {{"a", 4ms}, {"busy", 400ms}, {"idle", 1us}}), "aa")
        << "Windows does not say where";
    EXPECT_EQ(culprits_of({2ms, 2ms}, {{"a", 4ms}, {"b", 3ms}}), "a or ba or b") << "as candidates";
    EXPECT_EQ(culprits_of({4ms}, {{"far", 9ms}, {"d", 4ms}, {"c", 3ms}, {"b", 5ms}}), "b or c or d");
    EXPECT_EQ(culprits_of({4ms}, {{"tab", 4ms}, {"tab", 3ms}}), "tab") << "two processes of one program";
}

TEST(Stalls, HaveAPeriodOnlyIfItStandsOutFromRandomTimes) {
    Random random(3);
    std::uniform_real_distribution<double> share;
    const auto events = [](std::size_t count, const auto& next_gap) {
        std::vector<double> times{0};
        while (times.size() < count) {
            times.push_back(times.back() + next_gap());
        }
        return times;
    };
    int false_periods = 0;
    for (std::size_t count = 8; count < 208; count += 2) {
        false_periods +=
            steady_period(events(count, [&] { return std::exponential_distribution(1 / 70.0)(random); })) ? 1 : 0;
        false_periods += steady_period(events(count + 20, [&] { return 20 + (100 * share(random)); })) ? 1 : 0;
        // It drifts, and one in ten falls into a rest.
        const auto beat = [&] { return (share(random) < 0.1 ? 140 : 70) - 2 + (4 * share(random)); };
        EXPECT_NEAR(steady_period(events(count + 30, beat)).value_or(0), 70, 1.5);
    }
    EXPECT_LE(false_periods, 4);
    int beats = 0;
    const auto mostly_unwatched = [&beats] { return ++beats % 50 == 0 ? 3000.0 : 10.0; };
    EXPECT_NEAR(steady_period(events(400, mostly_unwatched)).value_or(0), 10, 0.1);
}

TEST(Stalls, NameInterruptsByDeviceAndCountThemByTheOsNumberOfTheCpu) {
    std::istringstream table("           CPU0       CPU2       \n"
                             "  36:          0      66914  PCI-MSIX-0000:00:02.0    1-edge      virtio1-req.0\n"
                             " LOC:      30728      36105   Local timer interrupts\n"
                             " ERR:          7\n"
                             " MCP:          3          3   Machine check polls\n");
    auto counts = platform::parse_interrupts(table);
    EXPECT_THAT(counts[0].interrupts, ElementsAre(Pair("Local timer interrupts", 30728)));
    EXPECT_THAT(counts[2].interrupts, ElementsAre(Pair("Local timer interrupts", 36105), Pair("virtio1-req.0", 66914)));
}

} // namespace
} // namespace threadlat
