// Which cores to pin to: groups, kinds of core, and what a sample of a large machine can still tell.
#include "core/analysis/maps/advice.h"
#include "core/files/input.h"
#include "core/questions/reports.h"
#include "core/suites/c2c/map_sample.h"
#include "core/topology/discovery.h"
#include "core/wording/advice_words.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <set>

namespace threadlat {
namespace {

using namespace test;
using testing::HasSubstr;

using Latency = std::function<double(CpuId, CpuId)>;

/// As another tool would write it, with a little noise.
Results matrix_of(CpuId cpus, const Latency& latency) {
    std::string text;
    for (CpuId row = 0; row < cpus; ++row) {
        for (CpuId column = 0; column < cpus; ++column) {
            const double noise = 1 + (0.002 * (((7 * row) + (3 * column)) % 5));
            text += fmt::format("{}{}", column < row ? fmt::format("{:.1f}", noise * latency(column, row)) : "",
                                column + 1 < cpus ? "," : "\n");
        }
    }
    return read_text(text);
}

Advice advice_from(const Results& results, std::size_t count) {
    return advise(test::tiered_map(results, imported_map_test), results.header(), count);
}

std::string decision_on_cores(const Results& results) {
    return decision_of(report_of(test::overview_of(results)).finding);
}

constexpr CpuId first_small_core = 8;

/// Four cores with SMT, and four small ones. The first of those is a little nearer to the large cores than they are.
Results hybrid_matrix() {
    return matrix_of(12, [](CpuId a, CpuId b) {
        if (b < first_small_core) {
            return a / 2 == b / 2 ? 5.0 : 33.0;
        }
        return a >= first_small_core ? 48 : 31.5 + (b == first_small_core ? 0 : 5.5);
    });
}

Topology hybrid_topology() {
    Topology topology = synthetic_topology("pack:1 l3:1 core:12 pu:1");
    topology.groups(Level::core) = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {8}, {9}, {10}, {11}};
    topology.kinds = {{8, 9, 10, 11}, {0, 1, 2, 3, 4, 5, 6, 7}};
    topology.kind_names = {"E cores", "P cores"};
    return topology;
}

TEST(CoreGroups, AKindOfCoreIsAGroupWithOrWithoutATopology) {
    Results results = hybrid_matrix();
    for (const bool has_topology : {false, true}) {
        if (has_topology) {
            apply_topology(results, hybrid_topology());
        }
        EXPECT_EQ(decision_on_cores(results), "Keep threads that share data on CPUs 0-7");
        EXPECT_THAT(advice_from(results, 4).cpus, testing::Each(testing::Lt(first_small_core))) << has_topology;
    }
    EXPECT_THAT(explain(advice_from(results, 4), test::tiered_map(results, imported_map_test), results.header()),
                HasSubstr("4 P cores"));
    EXPECT_THAT(explain(advice_from(results, 6), test::tiered_map(results, imported_map_test), results.header()),
                HasSubstr("P cores and E cores"));
}

TEST(CoreGroups, SlowPairsHalfTheMachineApartAreSiblings) {
    const Results results = matrix_of(8, [](CpuId a, CpuId b) { return b - a == 4 ? 19 : 60; });
    EXPECT_THAT(said(results, "tier-crossing"), HasSubstr("probably SMT siblings"));
    std::set<CpuId> cores;
    for (const CpuId cpu : advice_from(results, 4).cpus) {
        cores.insert(cpu % 4);
    }
    EXPECT_EQ(cores.size(), 4U);
}

TEST(CoreGroups, OneCpuThatIsNearToAllMakesNoOtherSlow) {
    const Results results = matrix_of(6, [](CpuId a, CpuId b) { return a == 2 || b == 2 ? 22 : 28; });
    EXPECT_EQ(said(results, "slow-inside") + said(results, "slow-cpu"), "");
    EXPECT_EQ(decision_on_cores(results), "No group of cores is better for sharing data");
}

std::set<std::string_view> relations_among(const CpuList& cpus, const Layout& layout) {
    std::set<std::string_view> relations;
    for (const CpuId a : cpus) {
        for (const CpuId b : cpus) {
            relations.insert(layout.relation(a, b));
        }
    }
    return relations;
}

constexpr std::size_t default_sample = 256;
constexpr std::size_t gates_sample = 32;

void expect_every_relation(const Topology& topology) {
    const RunCpus cpus(topology, topology.cpus);
    for (const std::size_t most : {default_sample, gates_sample}) {
        const CpuList sample = sample_of(cpus, most);
        EXPECT_LE(sample.size(), most);
        EXPECT_EQ(relations_among(sample, cpus.layout()), relations_among(topology.cpus, cpus.layout())) << most;
    }
}

TEST(MapSample, HoldsEveryRelationAndEveryCoreThatFits) {
    for (const char* layout :
         {"pack:2 l3:12 core:8 pu:2", "pack:2 die:4 l3:2 l2:2 core:4 pu:2", "pack:8 l3:1 core:60 pu:2",
          "pack:2 group:4 [numa] l3:2 core:3 pu:2", "l3:1 core:320 pu:1"}) {
        SCOPED_TRACE(layout);
        expect_every_relation(synthetic_topology(layout));
    }
    const Topology server = synthetic_topology("pack:2 l3:12 core:8 pu:2");
    const RunCpus cpus(server, server.cpus);
    EXPECT_EQ(cpus.layout().cores_of(sample_of(cpus, default_sample)).size(), 192U);
}

TEST(MapSample, OfARealMachineGivesTheAdviceOfItsWholeMap) {
    const auto data = public_data();
    if (!data) {
        GTEST_SKIP() << "no public data lies beside the checkout";
    }
    for (const std::string name : {"epyc-9654-dual", "xeon-x5650-dual"}) {
        SCOPED_TRACE(name);
        const Topology topology = load_topology(platform::path_to_utf8(*data / "topologies" / (name + ".xml")));
        expect_every_relation(topology);
        Results whole = load_results(platform::path_to_utf8(*data / "matrices" / (name + ".csv")));
        apply_topology(whole, topology);
        const CpuList sample = sample_of(RunCpus(topology, topology.cpus), default_sample);
        Results sampled = whole;
        std::erase_if(sampled.runs.front().rows, [&sample](const Row& row) {
            return std::ranges::count(sample, row.key.cpu_a) == 0 || std::ranges::count(sample, row.key.cpu_b) == 0;
        });
        for (const std::size_t count : {2U, 4U, 8U}) {
            EXPECT_LE(advice_from(sampled, count).worst_pair_ns.value(),
                      1.1 * advice_from(whole, count).worst_pair_ns.value());
        }
    }
    EXPECT_EQ(decision_on_cores(load_results(platform::path_to_utf8(*data / "matrices/core-i9-12900k.csv"))),
              "Keep threads that share data on CPUs 0-15");
}

} // namespace
} // namespace threadlat
