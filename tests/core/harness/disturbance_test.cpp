#include "core/harness/disturbance.h"

#include <gmock/gmock.h>
#include <random>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

bool is_disturbed(const CpuAccount& affinity) {
    return check_foreign_share(foreign_share(affinity)).reason.text() == "shared-cpu";
}

/// Idle time comes in steps of 10 ms, and a thread's time on the run queue is known.
CpuAccount on_linux(Nanoseconds wall, Nanoseconds cpu, Nanoseconds idle, std::uint64_t sleeps, Nanoseconds queued) {
    return {.capacity = wall,
            .own = cpu,
            .idle = idle,
            .rounding = 10ms,
            .only_thread = ThreadAccount{
                .wall = wall, .cpu = cpu, .never_slept = sleeps == 0, .sleeps = sleeps, .queued = queued}};
}

/// Idle time is nearly exact, and every preemption counts as a sleep.
CpuAccount on_windows(Nanoseconds wall, Nanoseconds cpu, Nanoseconds idle, std::uint64_t switches) {
    CpuAccount affinity = on_linux(wall, cpu, idle, switches, 0ms);
    affinity.rounding = 1ms;
    return affinity;
}

TEST(Disturbance, OfThreadsRecordedAloneAndBesideAShellLoop) {
    EXPECT_FALSE(is_disturbed(on_linux(50'050us, 25'569us, 30ms, 3443, 60us))) << "ping-pong";
    EXPECT_TRUE(is_disturbed(on_linux(116'678us, 48'029us, 0ms, 4997, 49'649us)));
    EXPECT_FALSE(is_disturbed(on_linux(533'596us, 19'431us, 510ms, 5000, 2539us))) << "a waiter";
    EXPECT_TRUE(is_disturbed(on_linux(540'865us, 39'955us, 0ms, 5000, 243us))) << "it preempts the loop at once";
    EXPECT_FALSE(is_disturbed(on_linux(544'045us, 541'686us, 0ms, 0, 1422us))) << "a waker";
}

TEST(Disturbance, BeginsAtATenth) {
    EXPECT_FALSE(is_disturbed(on_linux(20ms, 18'100us, 0ms, 0, 1900us)));
    EXPECT_TRUE(is_disturbed(on_linux(20ms, 17'900us, 0ms, 0, 2100us)));
    EXPECT_TRUE(is_disturbed(on_linux(20ms, 15ms, 0ms, 0, 0ms))) << "the host took it, which no run queue shows";
    EXPECT_TRUE(is_disturbed(on_linux(20ms, 12ms, 0ms, 100, 4ms))) << "less than the idle time's step";
    EXPECT_TRUE(is_disturbed(on_linux(22ms, 12ms, 10ms, 5, 8ms))) << "and the idle time was rounded up";
}

TEST(Disturbance, IsNotOneInterruptOrAThreadsOwnWakeUps) {
    EXPECT_FALSE(is_disturbed({.only_thread = ThreadAccount{.wall = 400us, .cpu = 250us, .never_slept = true}}));
    EXPECT_TRUE(is_disturbed({.only_thread = ThreadAccount{.wall = 4ms, .cpu = 250us, .never_slept = true}}));
    EXPECT_FALSE(is_disturbed(on_linux(50ms, 20ms, 20ms, 5000, 12ms)));
    EXPECT_FALSE(is_disturbed(on_linux(50ms, 2ms, 50ms, 330, 16ms))) << "leaving a deep idle state";
}

TEST(Disturbance, OfAnOversubscribedCpuShowsInWhatIsNeitherOursNorIdle) {
    EXPECT_FALSE(is_disturbed({.capacity = 540ms, .own = 538ms, .idle = 0ms, .rounding = 10ms}));
    EXPECT_FALSE(is_disturbed({.capacity = 540ms, .own = 190ms, .idle = 340ms, .rounding = 10ms}));
    EXPECT_TRUE(is_disturbed({.capacity = 540ms, .own = 360ms, .idle = 0ms, .rounding = 10ms}));
    EXPECT_FALSE(is_disturbed({.capacity = 540ms, .own = 190ms})) << "no evidence";
}

TEST(Disturbance, OnWindows) {
    EXPECT_TRUE(is_disturbed(on_windows(62ms, 31ms, 0ms, 1))) << "preempted for one quantum";
    EXPECT_FALSE(is_disturbed(on_windows(62ms, 31ms, 30ms, 1))) << "asleep for as long";
    EXPECT_TRUE(is_disturbed(on_windows(50ms, 3ms, 30ms, 400)));
}

TEST(Disturbance, IsNeverMadeUpByTheIdleTimesRounding) {
    std::mt19937_64 random(1);
    const auto up_to = [&random](Nanoseconds most) {
        return Nanoseconds(std::uniform_int_distribution<std::int64_t>(0, most.count())(random));
    };
    for (int round = 0; round < 5000; ++round) {
        const Nanoseconds wall = 1ms + up_to(200ms);
        const Nanoseconds own = up_to(wall);
        const Nanoseconds foreign = round % 2 == 0 ? 0ns : up_to(wall - own);
        const Nanoseconds idle_read = (up_to(10ms - 1ns) + wall - own - foreign) / 10ms * 10ms;
        const double share = foreign_share({.capacity = wall, .own = own, .idle = idle_read, .rounding = 10ms});
        const auto share_in = [wall](Nanoseconds time) { return std::chrono::duration<double>(time) / wall; };
        ASSERT_LE(share, share_in(foreign) + 1e-9);
        ASSERT_GE(share, share_in(foreign - 21ms));
    }
}

TEST(Disturbance, BlamesTheHostWhereItsStealTimeExplainsTheLoss) {
    EXPECT_EQ(check_foreign_share(0.25, 0.2).reason.text(), "steal-time");
    EXPECT_EQ(check_foreign_share(0.6, 0.2).reason.text(), "shared-cpu");
    EXPECT_EQ(check_foreign_share(0.05, 0.2).status, Status::ok);
}

TEST(Disturbance, AWideTeamIsJudgedByItsWholeLoss) {
    const auto status_of = [](std::size_t affinities, std::size_t disturbed, double share) {
        std::vector<CpuLoss> losses(affinities);
        std::fill_n(losses.begin(), disturbed, CpuLoss{.share = share});
        return check_team(losses).status;
    };
    EXPECT_EQ(status_of(2, 1, 0.11), Status::suspect);
    EXPECT_EQ(status_of(32, 1, 0.3), Status::ok);
    EXPECT_EQ(status_of(32, 1, 0.6), Status::suspect);
    EXPECT_EQ(status_of(32, 16, 0.11), Status::suspect);
}

} // namespace
} // namespace threadlat
