#include "core/engine/watchdog.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using State = Watchdog::State;

void let_pass(Watchdog& watchdog, Nanoseconds time) {
    for (; time > 0s; time -= longest_poll) {
        watchdog.count({.elapsed = longest_poll});
    }
}

TEST(Watchdog, TellsAHangFromASlowConvoy) {
    Watchdog watchdog;
    watchdog.start(5s, 60s);
    for (int turn = 0; turn < 16; ++turn) {
        let_pass(watchdog, 4s);
        ASSERT_EQ(watchdog.state(), State::waiting);
        watchdog.saw_progress();
    }
    let_pass(watchdog, 2s);
    EXPECT_EQ(watchdog.state(), State::too_slow);
    watchdog.start(5s, 60s);
    let_pass(watchdog, 6s);
    EXPECT_EQ(watchdog.state(), State::hung);
}

TEST(Watchdog, CountsNoPauseAndRemembersASuspend) {
    Watchdog watchdog;
    watchdog.start(5s, 60s);
    watchdog.count({.elapsed = 8h});
    EXPECT_EQ(watchdog.state(), State::waiting);
    EXPECT_FALSE(watchdog.saw_suspend());
    watchdog.count({.elapsed = 100ms, .suspended = 8h});
    EXPECT_TRUE(watchdog.saw_suspend());
}

TEST(PollInterval, HoldsAPauseOnlyIfNothingElseExplainsIt) {
    EXPECT_TRUE((PollInterval{.elapsed = 1500ms}).held_pause());
    EXPECT_TRUE((PollInterval{.elapsed = 20ms, .suspended = 3s}).held_pause());
    EXPECT_FALSE((PollInterval{.elapsed = 1500ms, .queued = 1200ms}).held_pause())
        << "it waited behind our own threads";
    EXPECT_FALSE((PollInterval{.elapsed = longest_poll + 100ms}).held_pause()) << "a CPU quota";
    EXPECT_FALSE((PollInterval{.elapsed = 20ms, .suspended = 16ms}).held_pause()) << "a tick on Windows";
}

TEST(Watchdog, SilenceIsNoHangInAConvoyOrOnACrowdedHost) {
    const auto state_after_silence = [](Nanoseconds last_progress, int late_wakes) {
        Watchdog watchdog;
        watchdog.start(10s, 60s, 2s);
        while (watchdog.waited() < last_progress) {
            watchdog.count({.elapsed = longest_poll});
        }
        watchdog.saw_progress();
        while (watchdog.state() == Watchdog::State::waiting) {
            watchdog.count({.elapsed = late_wakes-- > 0 ? 3s : longest_poll});
        }
        return watchdog.state();
    };
    EXPECT_EQ(state_after_silence(1s, 1), Watchdog::State::hung);
    EXPECT_EQ(state_after_silence(3s, 0), Watchdog::State::too_slow);
    EXPECT_EQ(state_after_silence(1s, 6), Watchdog::State::too_slow);
}

} // namespace
} // namespace threadlat
