#include "core/files/input.h"
#include "core/topology/arm_names.h"
#include "core/topology/core_kinds.h"
#include "core/topology/discovery.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace threadlat {
namespace {

using testing::ElementsAre;

TEST(Layout, NamesTheSmallestSetThatHoldsBoth) {
    const Layout layout(synthetic_topology("pack:2 numa:2 die:2 l3:2 l2:2 core:2 pu:2"));
    for (const auto& [cpu, relation] : std::map<CpuId, std::string>{{0, "cpu"},
                                                                    {1, "core"},
                                                                    {2, "l2"},
                                                                    {4, "l3"},
                                                                    {8, "die"},
                                                                    {16, "numa"},
                                                                    {32, "package"},
                                                                    {64, "machine"},
                                                                    {999, ""}}) {
        EXPECT_EQ(layout.relation(0, cpu), relation);
    }
}

TEST(Layout, GivesEqualSetsTheEarlierNameButNumaOnlyBelowAPackage) {
    const Layout layout(synthetic_topology("pack:2 numa:1 l3:2 l2:2 core:1 pu:2"));
    EXPECT_EQ(layout.relation(0, 1), "core");
    EXPECT_EQ(layout.relation(0, 4), "package");
    const Layout split_cache(synthetic_topology("pack:1 l3:1 numa:2 core:2 pu:1"));
    EXPECT_EQ(split_cache.relation(0, 1), "numa");
    EXPECT_EQ(split_cache.relation(0, 2), "l3");
}

TEST(Layout, FillsDistinctCoresFirstHoweverSiblingsAreNumbered) {
    const Topology as_linux = synthetic_topology("core:3 pu:2(indexes=0,3,1,4,2,5)");
    const Topology as_windows = synthetic_topology("core:3 pu:2");
    EXPECT_THAT(Layout(as_linux).in_order(as_linux.cpus), ElementsAre(0, 3, 1, 4, 2, 5));
    EXPECT_THAT(Layout(as_linux).compact(as_linux.cpus), ElementsAre(0, 1, 2, 3, 4, 5));
    EXPECT_THAT(Layout(as_windows).compact(as_windows.cpus), ElementsAre(0, 2, 4, 1, 3, 5));
    EXPECT_THAT(Layout(as_windows).compact({1, 2, 3}), ElementsAre(1, 2, 3));
}

TEST(Topology, SaysCcxOnlyOnAmd) {
    EXPECT_EQ(describe(test::two_ccx_topology()), "AMD Generated 16-Core · 16 cores / 32 threads · 2 CCXs");
    EXPECT_EQ(group_noun(synthetic_topology("l3:2 pu:2"), Level::l3), "L3 group");
}

TEST(Topology, ReadsItsSampleAndRefusesEveryCutOfIt) {
    const std::string xml = test::file_text(test::source_path("tests/samples/topology.xml"));
    EXPECT_THAT(topology_from_xml(xml).groups(Level::l3), ElementsAre(ElementsAre(0, 1), ElementsAre(2, 3)));
    for (std::size_t length = 0; length + 20 < xml.size(); length += 97) {
        EXPECT_THROW(topology_from_xml(xml.substr(0, length)), std::runtime_error) << length;
    }
}

TEST(Topology, TakesFavouredCoresForOneKind) {
    const auto kinds_at = [](std::initializer_list<int> top_mhz) {
        std::string kinds;
        unsigned cpu = 0;
        for (const int mhz : top_mhz) {
            kinds += fmt::format(R"(<cpukind cpuset="{:#010x}"><info name="FrequencyMaxMHz" value="{}"/></cpukind>)",
                                 1U << cpu++, mhz);
        }
        std::string xml = test::file_text(test::source_path("tests/samples/topology.xml"));
        return topology_from_xml(xml.insert(xml.rfind("</topology>"), kinds)).kinds;
    };
    EXPECT_EQ(kinds_at({5480, 5050, 5760, 5190}), (CpuGroups{{0, 1, 2, 3}}));
    EXPECT_THAT(kinds_at({5100, 3300, 5160, 3300}), testing::UnorderedElementsAre(CpuList{1, 3}, CpuList{0, 2}));
}

TEST(Topology, KeepsTwoDesignsOfCoreApartAtTheSameFrequency) {
    EXPECT_EQ(merge_favoured_cores({{{0}, "IntelAtom", 4400}, {{1}, "IntelCore", 4600}}).size(), 2U);
    EXPECT_EQ(merge_favoured_cores({{{0}, "", 2000, 592}, {{1}, "", 2100, 1024}}).size(), 2U);
    EXPECT_EQ(merge_favoured_cores({{{0}}, {{1}}}).size(), 2U) << "nothing says that they are alike";
}

TEST(Topology, OfRealMachines) {
    const auto data = test::public_data();
    if (!data) {
        GTEST_SKIP() << "no public data beside the checkout";
    }
    const std::map<std::string, std::array<std::size_t, 5>> expected{
        {"epyc-9654-dual", {384, 192, 24, 2, 1}},     {"epyc-7451-dual", {96, 48, 16, 2, 1}},
        {"xeon-x5650-dual", {24, 12, 2, 2, 1}},       {"ryzen-ai-hx370", {24, 12, 2, 1, 2}},
        {"ryzen-ai-hx370-hwloc3", {24, 12, 2, 1, 2}}, {"core-i7-1370p", {20, 14, 1, 1, 2}},
        {"core-ultra5-225u", {14, 12, 1, 1, 3}},      {"offline-cpus", {7, 6, 4, 4, 1}},
        {"cpuset-no-l3", {10, 10, 0, 6, 1}}};
    for (const auto& [name, counts] : expected) {
        const Topology topology = load_topology(platform::path_to_utf8(*data / "topologies" / (name + ".xml")));
        EXPECT_EQ(
            (std::array{topology.cpus.size(), topology.groups(Level::core).size(), topology.groups(Level::l3).size(),
                        topology.groups(Level::package).size(), topology.kinds.size()}),
            counts)
            << name;
    }
}

TEST(Topology, NamesArmChipsAndOrdersTheirKindsBySpeed) {
    EXPECT_EQ(arm_model("0x41", "0xd0c"), "Arm Neoverse-N1");
    EXPECT_NE(arm_model("0x99", "0x123"), arm_model("0x99", "0x124"));
    const auto kinds = in_order_of_speed({{.cpus = {0, 1}, .capacity = 1024}, {.cpus = {2, 3}, .capacity = 400}});
    EXPECT_EQ(kinds.back().cpus, (CpuList{0, 1}));
    EXPECT_EQ(name_of_kind(kinds, 0), "small cores");
    EXPECT_EQ(name_of_kind(kinds, 1), "big cores");
}

} // namespace
} // namespace threadlat
