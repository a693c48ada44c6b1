// Made-up copies of /sys/devices/system/cpu, laid out as the kernel's admin-guide/pm/cpuidle.rst says: a folder for
// each state, with its `name`, its `time` in µs, and `disable`.

#include "core/harness/waiter_watch.h"
#include "platform/entropy.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <fstream>
#include <gmock/gmock.h>

namespace threadlat {
namespace {

class IdleStates : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove_all(root); }

    std::vector<platform::IdleState> written(CpuId cpu, const std::vector<std::string>& names,
                                             const std::vector<std::int64_t>& times_us) {
        for (std::size_t state = 0; state < names.size(); ++state) {
            const std::filesystem::path folder = root / fmt::format("cpu{}/cpuidle/state{}", cpu, state);
            std::filesystem::create_directories(folder);
            std::ofstream(folder / "name", std::ios::binary) << names[state] << '\n';
            std::ofstream(folder / "time") << times_us[state] << '\n';
            std::ofstream(folder / "usage") << 1'000'000 / (state + 1) << '\n';
            std::ofstream(folder / "disable") << (names[state] == "C10" ? 1 : 0) << '\n';
        }
        return platform::idle_states_in(root, cpu);
    }

    /// The column, after a trip through a result file and a CSV.
    std::string state_of(const std::vector<std::string>& names, const std::vector<std::int64_t>& before_us,
                         const std::vector<std::int64_t>& after_us) {
        const auto before = written(12, names, before_us);
        test::Random random(1);
        Slice slice = test::noisy_slice({.test = "wake.pipe", .metric = metrics::latency}, 5000, random);
        slice.idle_ns = stays_between(before, written(12, names, after_us));
        const Results results = test::read_text(test::to_text({RunHeader{}, slice, RunEnd{.complete = true}}));
        return test::read_text(test::csv_of(results)).runs.at(0).rows.at(0).idle_state.text();
    }

    std::filesystem::path root =
        std::filesystem::temp_directory_path() / fmt::format("threadlat-cpus-{}", platform::random_seed());
};

TEST_F(IdleStates, OnIntelItIsTheStateThatGainedMostAndNotTheOneThatHasMost) {
    const std::vector<std::string> names{"POLL", "C1E", "C6", "C8", "C10"};
    EXPECT_EQ(state_of(names, {5, 900, 70'000, 9'000'000'000'000, 0}, {9, 45'900, 71'000, 9'000'000'000'100, 0}),
              "C1E");
    const std::vector<platform::IdleState> states = platform::idle_states_in(root, 12);
    EXPECT_TRUE(states.at(3).is_enabled);
    EXPECT_FALSE(states.at(4).is_enabled);
}

TEST_F(IdleStates, OnAmdTheStatesAreThoseOfAcpi) {
    EXPECT_EQ(state_of({"POLL", "C1", "C2", "C3"}, {0, 0, 0, 0}, {10, 200, 3000, 40'000}), "C3");
}

TEST_F(IdleStates, OnArmTheNamesComeFromTheDeviceTree) {
    EXPECT_EQ(state_of({"WFI", "cpu-sleep-0", "cluster-sleep-0"}, {7, 7, 7}, {900, 48'000, 7}), "cpu-sleep-0");
}

TEST_F(IdleStates, ACpuThatNeverIdledOrHasNoDriverHasNone) {
    EXPECT_EQ(state_of({"POLL", "C1"}, {5, 6}, {5, 6}), "");
    EXPECT_TRUE(platform::idle_states_in(root, 1).empty());
}

} // namespace
} // namespace threadlat
