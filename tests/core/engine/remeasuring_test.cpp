#include "core/engine/remeasuring.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

/// Plays back tries of 10 ms: `c` is clean, `d` disturbed, `p` paused, `u` unpinned, and `f` disturbed and failed. A
/// try's one sample is its number.
class Script {
public:
    explicit Script(std::string tries, Nanoseconds allowance = 1s) : tries_(std::move(tries)), remeasurer_(allowance) {}

    std::vector<Remeasurer::Kept> measure(std::size_t first_job = 0, std::size_t count = 1) {
        return remeasurer_.measure(std::span(jobs_).subspan(first_job, count),
                                   [this](std::span<const Job> jobs, bool is_repeat) { return play(jobs, is_repeat); });
    }
    /// "try 2" or "try 3 shared-cpu"
    std::string kept(std::size_t job = 0) { return describe(measure(job).front()); }

    static std::string describe(const Remeasurer::Kept& kept) {
        const std::string& reason = kept.outcome.verdict.reason.text();
        return "try " + std::to_string(static_cast<int>(kept.outcome.series[0].samples[0])) +
               (reason.empty() ? "" : " " + reason);
    }

    int repeats = 0;

private:
    Attempt play(std::span<const Job> jobs, bool is_repeat) {
        repeats += is_repeat ? 1 : 0;
        Attempt attempt{.wall = 10ms};
        for (std::size_t job = 0; job < jobs.size(); ++job) {
            const char kind = tries_.at(played_++);
            Outcome outcome{.series = {{.samples = {static_cast<double>(played_)}}}, .elapsed = 10ms};
            if (kind == 'd' || kind == 'f') {
                outcome.disturbance = {.status = Status::suspect, .reason = reasons::shared_cpu, .note = "."};
            }
            if (kind == 'f') {
                outcome.verdict = {.status = Status::failed, .reason = reasons::lost_updates, .note = "."};
            }
            if (kind == 'u') {
                outcome.verdict = {.status = Status::skipped, .reason = reasons::pin_failed, .note = "."};
            }
            attempt.paused = kind == 'p';
            attempt.outcomes.push_back(outcome);
        }
        return attempt;
    }

    std::string tries_;
    std::size_t played_ = 0;
    std::vector<Job> jobs_ = std::vector<Job>(3);
    Remeasurer remeasurer_;
};

TEST(Remeasuring, RepeatsTwiceAndFlagsOnlyIfThatFails) {
    EXPECT_EQ(Script("c").kept(), "try 1");
    EXPECT_EQ(Script("dc").kept(), "try 2");
    EXPECT_EQ(Script("ddc").kept(), "try 3");
    EXPECT_EQ(Script("dddc").kept(), "try 3 shared-cpu");
    EXPECT_EQ(Script("ddc").measure().front().discarded_time, 20ms);
}

TEST(Remeasuring, NeverHidesAFailure) {
    EXPECT_EQ(Script("fc").kept(), "try 1 lost-updates");
    EXPECT_EQ(Script("dfc").kept(), "try 2 lost-updates");
}

TEST(Remeasuring, KeepsWithinItsAllowance) {
    Script script("dcddc", 25ms);
    EXPECT_EQ(script.kept(0), "try 2");
    EXPECT_EQ(script.kept(1), "try 4 shared-cpu");
    EXPECT_EQ(script.repeats, 2);
}

TEST(Remeasuring, SpendsNothingOnARowThatIsFlaggedAlready) {
    Script script("dddddc");
    EXPECT_EQ(script.kept(0), "try 3 shared-cpu");
    EXPECT_EQ(script.kept(0), "try 4 shared-cpu");
    EXPECT_EQ(script.kept(1), "try 6");
}

TEST(Remeasuring, RepeatsOnlyTheDisturbedPairOfABlock) {
    std::vector<std::string> kept;
    std::ranges::transform(Script("cdcc").measure(0, 3), std::back_inserter(kept), Script::describe);
    EXPECT_THAT(kept, testing::ElementsAre("try 1", "try 4", "try 3"));
}

TEST(Remeasuring, LeavesOutAPauseWhateverTheAllowance) {
    Script script("ppc", 0s);
    const Remeasurer::Kept kept = script.measure().front();
    EXPECT_EQ(Script::describe(kept), "try 3");
    EXPECT_EQ(kept.discarded_time, 0s);
    EXPECT_EQ(script.repeats, 0);
    EXPECT_EQ(Script("ppppc").kept(), "try 4 paused");
}

TEST(Remeasuring, TriesOnceMoreAfterTheAffinityWasReset) {
    EXPECT_EQ(Script("uc", 0s).kept(), "try 2");
    EXPECT_EQ(Script("uuc").kept(), "try 2 pin-failed");
}

} // namespace
} // namespace threadlat
