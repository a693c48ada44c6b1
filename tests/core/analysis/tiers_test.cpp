#include "core/analysis/maps/advice.h"
#include "core/files/input.h"
#include "core/questions/maps/map_findings.h"
#include "core/questions/overview.h"
#include "core/text/quantities.h"
#include "core/topology/discovery.h"
#include "core/wording/advice_words.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace test;
using testing::Contains;
using testing::Field;
using testing::Not;

/// Groups of the given sizes nested in each other, on shuffled CPU numbers.
struct PlantedChip {
    std::vector<std::size_t> places;
    std::vector<std::pair<std::size_t, double>> levels;

    PlantedChip(std::vector<std::pair<std::size_t, double>> sizes_and_latencies, Random& random)
        : places(sizes_and_latencies.back().first), levels(std::move(sizes_and_latencies)) {
        std::iota(places.begin(), places.end(), std::size_t{0});
        std::ranges::shuffle(places, random);
    }
    [[nodiscard]] double latency(std::size_t i, std::size_t j) const {
        return std::ranges::find_if(
                   levels, [&](const auto& level) { return places[i] / level.first == places[j] / level.first; })
            ->second;
    }
    [[nodiscard]] CpuGroups groups(std::size_t level) const {
        CpuGroups all(places.size() / levels[level].first);
        for (CpuId cpu = 0; cpu < places.size(); ++cpu) {
            all[places[cpu] / levels[level].first].push_back(cpu);
        }
        std::ranges::sort(all);
        return all;
    }
};

TEST(Tiers, FindPlantedGroupsThroughNoiseOutliersAndGaps) {
    Random random(1);
    const std::vector<std::vector<std::pair<std::size_t, double>>> shapes{{{8, 20}, {16, 80}},
                                                                          {{2, 8}, {16, 20}, {32, 85}},
                                                                          {{6, 25}, {48, 95}},
                                                                          {{2, 9}, {8, 25}, {32, 100}, {64, 200}},
                                                                          {{24, 50}, {48, 80}}};
    for (int round = 0; round < 100; ++round) {
        const PlantedChip planted(shapes[random() % shapes.size()], random);
        std::lognormal_distribution noise(0.0, round % 2 == 0 ? 0.03 : 0.1);
        const LatencyMap map = make_map(planted.places.size(), [&](std::size_t i, std::size_t j) {
            const double ns = planted.latency(i, j) * noise(random);
            const auto luck = ns < 14 ? 99 : random() % 100; // A pair's only cell cannot be outvoted, so it is spared.
            return luck < 2 ? ns * 5 : (luck < 7 ? 0 : ns);
        });
        const std::vector<Tier> tiers = find_tiers(map);
        ASSERT_EQ(tiers.size(), planted.levels.size()) << round;
        for (std::size_t level = 0; level < tiers.size(); ++level) {
            ASSERT_EQ(tiers[level].groups, planted.groups(level)) << round;
            ASSERT_NEAR(tiers[level].median_ns / planted.levels[level].second, 1, 0.1) << round;
        }
    }
}

TEST(Tiers, AFewFalselyFastCellsMoveNoCpu) {
    Random random(2);
    for (int round = 0; round < 50; ++round) {
        const PlantedChip planted({{8, 20}, {48, 80}}, random);
        std::lognormal_distribution noise(0.0, 0.05);
        LatencyMap map = make_map(48, [&](auto i, auto j) { return planted.latency(i, j) * noise(random); });
        for (int outlier = 0; outlier < 3; ++outlier) {
            map.set(random() % 48, random() % 48, 5);
        }
        const std::vector<Tier> tiers = find_tiers(map);
        ASSERT_EQ(tiers.size(), 2U) << round;
        ASSERT_EQ(tiers[0].groups, planted.groups(0)) << round;
    }
}

/// Log-normal, by Marsaglia's polar method. Standard libraries draw different values from the same seed, and these
/// maps must be the same on every system.
class Noise {
public:
    Noise(double median, double spread) : median_(median), spread_(spread) {}

    double operator()(Random& random) {
        if (normals_.empty()) {
            draw_two(random);
        }
        const double normal = normals_.back();
        normals_.pop_back();
        return median_ * std::exp(spread_ * normal);
    }

private:
    void draw_two(Random& random) {
        const auto coordinate = [&random] { return std::ldexp(static_cast<double>(random()), -63) - 1; };
        while (normals_.empty()) {
            const double x = coordinate();
            const double y = coordinate();
            if (const double square = (x * x) + (y * y); square > 0 && square <= 1) {
                const double scale = std::sqrt(-2 * std::log(square) / square);
                normals_ = {x * scale, y * scale};
            }
        }
    }

    double median_;
    double spread_;
    std::vector<double> normals_;
};

TEST(Tiers, FindNoneInNoiseOrAMesh) {
    Random random(3);
    for (int round = 0; round < 300; ++round) {
        Noise noise(50, std::array{0.02, 0.1, 0.3}[random() % 3]);
        const auto tiers = find_tiers(make_map(8 + (random() % 40), [&](auto, auto) { return noise(random); }));
        ASSERT_EQ(tiers.size(), 1U) << round << testing::PrintToString(tiers[0].groups) << tiers[0].median_ns;
    }
    const auto hops = [](std::size_t i, std::size_t j) {
        return std::abs(static_cast<int>(i / 8) - static_cast<int>(j / 8)) +
               std::abs(static_cast<int>(i % 8) - static_cast<int>(j % 8));
    };
    EXPECT_EQ(find_tiers(make_map(64, [&](auto i, auto j) { return 30.0 + (4 * hops(i, j)); })).size(), 1U);
}

TEST(MapFindings, NameTiersByTheTopologyAndReportWhereTheyDisagree) {
    Results results = fold_all(whole_run(two_ccx_topology()));
    const Overview known = test::overview_of(results);
    EXPECT_THAT(known.map()->tiers, testing::ElementsAre(Field(&Tier::name, "core"), Field(&Tier::name, "CCX"),
                                                         Field(&Tier::name, "machine")));
    EXPECT_THAT(known.findings, Contains(test::says(testing::StartsWith("Crossing between the 2 CCXs costs 4."))));
    EXPECT_THAT(known.findings,
                Not(Contains(test::has_code(testing::AnyOf("hidden-structure", "unseen-structure", "slow-cpu")))));

    apply_topology(results, synthetic_topology("pack:4 core:8 pu:1"));
    EXPECT_THAT(test::overview_of(results).findings,
                testing::IsSupersetOf({test::has_code("hidden-structure"), test::has_code("unseen-structure")}));
}

TEST(MapFindings, OneSlowCpuIsAFindingAndNoTier) {
    TieredMap map{.latencies = make_map(16, [](auto i, auto j) { return i == 5 || j == 5 ? 100.0 : 50.0; })};
    map.tiers = find_tiers(map.latencies);
    EXPECT_EQ(map.tiers.size(), 1U);
    EXPECT_THAT(map_findings(map, {}), Contains(test::says(testing::StartsWith("Pairs with CPU 5 take 2.0 times"))));
}

TEST(Advice, EqualsTheBestOfAllChoices) {
    Random random(4);
    for (int round = 0; round < 60; ++round) {
        const TieredMap map{.latencies =
                                make_map(10, [&](auto, auto) { return static_cast<double>(20 + (random() % 200)); })};
        const auto count = static_cast<int>(2 + (random() % 8));
        double best = 1e9;
        for (unsigned set = 0; set < 1024; ++set) {
            double worst = 0;
            for (unsigned cell = 0; cell < 100 && std::popcount(set) == count; ++cell) {
                worst = std::max(worst, ((set >> (cell / 10)) & (set >> (cell % 10)) & 1U) != 0
                                            ? map.latencies.at(cell / 10, cell % 10).value_or(0)
                                            : 0);
            }
            best = worst > 0 ? std::min(best, worst) : best;
        }
        ASSERT_EQ(advise(map, {}, static_cast<std::size_t>(count)).worst_pair_ns, best);
    }
}

TEST(Advice, KeepsSiblingsApartWhileThereAreCoresWithOrWithoutATopology) {
    const Topology topology = two_ccx_topology();
    for (const Topology& known : {topology, Topology{}}) {
        TieredMap map = tiered_map(fold_all(whole_run(topology)), "c2c.cas");
        map.tiers = find_tiers(map.latencies);
        name_tiers(map.tiers, known);
        for (const std::size_t count : {8U, 16U}) {
            const Advice advice = advise(map, {.topology = known}, count);
            EXPECT_EQ(restricted_to(topology, advice.cpus).groups(Level::core).size(), count);
            EXPECT_EQ(restricted_to(topology, advice.cpus).groups(Level::l3).size(), count / 8);
        }
        EXPECT_THAT(explain(advise(map, {.topology = known}, 17), map, {.topology = known}),
                    testing::HasSubstr("only 16 cores"));
    }
    EXPECT_EQ(windows_affinity({0, 1, 7}), "0x83");
    EXPECT_EQ(windows_affinity({1, 66}), "group 0: 0x2, group 1: 0x4");
}

TEST(Advice, SaysToPinEachThreadWhereItsCpusAreIsolated) {
    const TieredMap map = tiered_map(fold_all(whole_run(two_ccx_topology())), "c2c.cas");
    const Advice isolated = advise(map, {.machine = {{"isolated_cpus", "1-31"}}}, 4);
    EXPECT_TRUE(isolated.has_isolated_cpus);
    EXPECT_THAT(explain(isolated, map, {}), testing::HasSubstr("pin each thread"));
    for (const char* others : {"40-47", "(null)"}) {
        EXPECT_FALSE(advise(map, {.machine = {{"isolated_cpus", others}}}, 4).has_isolated_cpus);
    }
}

TEST(Tiers, OfRealMachines) {
    const auto data = public_data();
    if (!data) {
        GTEST_SKIP() << "no public data beside the checkout";
    }
    // The file, then for each tier that must be there its number of groups and its first group.
    const std::map<std::string, std::vector<std::pair<std::size_t, std::string>>> expected{
        {"ryzen-2700x", {{8, "0-1"}, {2, "0-7"}}},
        {"ryzen-5950x", {{16, "0,16"}, {2, "0-7,16-23"}}},
        {"ryzen-7950x", {{2, "0-15"}}},
        {"ryzen-9950x-fast", {{2, "0-7,16-23"}}},
        {"ryzen-9950x-slow", {{2, "0-7,16-23"}}},
        {"threadripper-3960x", {{8, "0-2,24-26"}}},
        {"epyc-7r13-dual", {{96, "0,96"}, {12, "0-7,96-103"}}},
        {"epyc-9654-dual", {{24, "0-7"}, {2, "0-95"}}},
        {"xeon-x5650-dual", {{12, "0,12"}, {2, "0-5,12-17"}}},
        {"core-i9-12900k", {{16, "0-1"}}},
        {"apple-m1-pro", {{3, "0-1"}}},
        {"core-i7-8565u-full", {{4, "0-1"}}},
        {"graviton3", {{1, "0-63"}}},
        {"core2-q9550", {{1, "0-3"}}},
        {"ppc970-console-text", {{1, "0-1"}}}};
    for (const auto& [name, wanted] : expected) {
        std::vector<std::pair<std::size_t, std::string>> found;
        const Overview overview =
            test::overview_of(load_results(platform::path_to_utf8(*data / "matrices" / (name + ".csv"))));
        for (const Tier& tier : overview.map()->tiers) {
            found.emplace_back(tier.groups.size(), format_cpus(tier.groups.front()));
        }
        EXPECT_THAT(found, testing::IsSupersetOf(wanted)) << name;
        EXPECT_TRUE(name != "graviton3" || found.size() == 1);
    }
}

} // namespace
} // namespace threadlat
