#include "core/analysis/compare/changes.h"
#include "core/analysis/maps/published_chips.h"
#include "core/topology/discovery.h"
#include "core/wording/plain_names.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <set>

namespace threadlat {
namespace {

using namespace test;

std::map<std::string, double> measured_headlines(const Results& results) {
    std::map<std::string, double> found;
    for (const Headline& headline : overview_of(results).headlines) {
        if (headline.ns) {
            found.emplace(headline.id, *headline.ns);
        }
    }
    return found;
}

TEST(Headlines, OfAMapSkipSmtSiblingsAndHaveAFarOneOnlyWhereThatDiffers) {
    const auto two_sockets = measured_headlines(fold_all(whole_run(topology_of(64))));
    EXPECT_NEAR(two_sockets.at("cache-line-near"), 20, 1);
    EXPECT_NEAR(two_sockets.at("cache-line-far"), 200, 5);
    EXPECT_FALSE(measured_headlines(fold_all(whole_run(topology_of(16)))).contains("cache-line-far"));
    EXPECT_FALSE(measured_headlines(fold_all(whole_run(topology_of(2)))).contains("cache-line-near")) << "one core";
}

TEST(Headlines, ComeOnlyFromRowsAtTheDefaults) {
    Random random(1);
    const RowKey usual{.test = "wake.spin",
                       .metric = metrics::latency,
                       .setting = {{sweeps::placement, "near"}, {sweeps::gap, 100'000}}};
    std::vector<Record> records{RunHeader{}};
    for (const auto& [sweep, value] : std::vector<std::pair<Sweep, SweepValue>>{
             {sweeps::gap, 0}, {sweeps::placement, "far"}, {sweeps::load, "cpu"}, {sweeps::priority, "realtime"}}) {
        RowKey other = usual;
        other.setting.set(sweep, value);
        records.emplace_back(noisy_slice(other, 9000, random));
    }
    EXPECT_THAT(measured_headlines(fold_all(records)), testing::IsEmpty());
    records.emplace_back(noisy_slice(usual, 100, random));
    EXPECT_THAT(measured_headlines(fold_all(records)),
                testing::ElementsAre(testing::Pair("wake-spinning", testing::DoubleNear(100, 3))));
}

TEST(PlainNames, ExistForEveryTestAndTellItFromItsSuite) {
    std::set<std::string> seen;
    for (const threadlat::Test* test : catalogue().tests()) {
        EXPECT_NE(test->name, "") << test->id;
        EXPECT_NE(test->action, "") << test->id;
        EXPECT_TRUE(seen.insert(fmt::format("{} {}", suite_of(test->id), test->name)).second) << test->id;
    }
}

TEST(Changes, LeaveOutDoubtfulRowsAndClaimNoMoreThanThatARowIsWithinItsLimit) {
    const Comparison comparison{.rows = {{.ratio = 9, .change = Change::inconclusive},
                                         {.ratio = 1.3, .change = Change::slower},
                                         {.ratio = 0.5, .change = Change::faster}}};
    EXPECT_THAT(sure_changes(comparison), testing::ElementsAre(&comparison.rows[2], &comparison.rows[1]));
    EXPECT_EQ(change_in_words({.interval = Interval{0.5, 1.04}, .change = Change::same}), "within the limit");
}

TEST(PublishedChips, AreOfAboutTheSameSizeAndOfSeveralMakers) {
    EXPECT_THAT(chips_for_scale(128),
                testing::ElementsAre(testing::Field(&PublishedChip::name, "AMD EPYC 9754"),
                                     testing::Field(&PublishedChip::name, testing::HasSubstr("Intel")), testing::_));
}

TEST(Csv, DiffersFromItsOwnResultFileInNoFact) {
    const Results results = fold_all(whole_run(synthetic_topology("core:2 pu:1")));
    EXPECT_THAT(environment_changes(results.runs.at(0), read_text(csv_of(results)).runs.at(0)), testing::IsEmpty());
}

} // namespace
} // namespace threadlat
