// Warming a core up, with a made-up clock.
#include "core/harness/busy_work.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

/// A step of work takes what `speed` says for the time since the core last idled.
class MadeUpCore {
public:
    explicit MadeUpCore(Nanoseconds patience) : patience_(patience) {}

    /// Returns how long the warm-up took.
    Nanoseconds warm(const std::function<double(Nanoseconds)>& step_ns) {
        const Nanoseconds began = now_;
        warmth.warm(
            [&] {
                now_ += 50us;
                return Warmth::Reading{.step_ns = step_ns(now_ - began), .at = now_};
            },
            patience_);
        return now_ - began;
    }

    Warmth warmth;

private:
    Nanoseconds patience_;
    Nanoseconds now_ = 1s;
};

TEST(Warmth, WaitsForAClockThatRamps) {
    const auto ramp = [](Nanoseconds busy) { return std::max(1.0, 3 - static_cast<double>(busy / 20.0ms)); };
    MadeUpCore core(Warmth::settling_time);
    EXPECT_GE(core.warm(ramp), 40ms);
    EXPECT_NEAR(core.warmth.best_ns(), 1, 0.02);
    EXPECT_GE(core.warm(ramp), 39ms) << "it has idled since";
    EXPECT_LT(core.warm([](Nanoseconds) { return 1.0; }), 1ms) << "it is still warm";
}

TEST(Warmth, WaitsForAGovernorThatLooksEvery100Milliseconds) {
    const auto steps = [](Nanoseconds busy) { return busy < 100ms ? 2.5 : 1; };
    MadeUpCore core(Warmth::settling_time + 100ms);
    core.warm(steps);
    EXPECT_EQ(core.warmth.best_ns(), 1);
    EXPECT_GE(core.warm(steps), 100ms);
}

TEST(Warmth, KeepsTheTrueBest) {
    MadeUpCore core(Warmth::settling_time);
    core.warm([](Nanoseconds) { return 2.0; });
    core.warm([](Nanoseconds) { return 1.0; });
    EXPECT_EQ(core.warmth.best_ns(), 1) << "a better speed counts";
    const auto held_down = [](Nanoseconds) { return 1.5; };
    EXPECT_GE(core.warm(held_down), Warmth::settling_time);
    EXPECT_EQ(core.warmth.best_ns(), 1) << "a worse one does not";
    EXPECT_LT(core.warm(held_down), 1ms) << "and is not waited out each time";
}

} // namespace
} // namespace threadlat
