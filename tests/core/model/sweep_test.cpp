#include "core/harness/catalogue.h"
#include "core/text/errors.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>
#include <random>

namespace threadlat {
namespace {

using testing::ElementsAre;

TEST(Sweep, ParsesByItsRowAndCountsAValueOnce) {
    EXPECT_THAT(parse_sweep(sweeps::gap, "0, 50us,0.05ms"), ElementsAre(SweepValue(0), SweepValue(50'000)));
    EXPECT_THAT(parse_sweep(sweeps::placement, "FAR"), ElementsAre(SweepValue("far")));
    EXPECT_THROW(parse_sweep(sweeps::threads, "4097"), UsageError);
    EXPECT_THROW(parse_sweep(sweeps::hold, "11ms"), UsageError);
    EXPECT_THROW(parse_sweep(sweeps::placement, "compact"), UsageError);
}

TEST(Sweep, IsDescribedFromItsColumnAlone) {
    const Sweep pause{.column = "sweep_pause_ns"};
    EXPECT_EQ(describe_setting({.setting = {{pause, 2000}, {sweeps::hold, 0}, {sweeps::threads, 4}}}),
              "4 threads, pause 2us");
    EXPECT_FALSE(sweep_in_column("comment"));
    EXPECT_FALSE(sweep_in_column("sweep_a\",\"b"));
}

TEST(Setting, SortsAsItsColumnsDo) {
    test::Random random(1);
    const auto any = [&random] {
        std::pair<Setting, std::array<std::optional<std::int64_t>, sweeps::in_column_order.size()>> both;
        for (std::size_t column = both.second.size(); column-- > 0;) {
            if (random() % 2 == 0) {
                both.second[column] = static_cast<std::int64_t>(random() % 2);
                both.first.set(*sweeps::in_column_order[column], both.second[column].value());
            }
        }
        return both;
    };
    for (int round = 0; round < 2000; ++round) {
        const auto a = any();
        const auto b = any();
        ASSERT_EQ(a.first <=> b.first, a.second <=> b.second);
    }
}

TEST(TestList, PutsAnUnknownTestAtTheEndOfItsSuite) {
    const TestList list({{.id = "b.y"}, {.id = "b.x"}, {.id = "a.z"}});
    std::vector<std::string> ids{"new.a", "a.z", "b.a", "b.x", "b.y"};
    std::ranges::sort(ids, {}, [&list](const std::string& id) { return list.rank_of(id); });
    EXPECT_THAT(ids, ElementsAre("b.y", "b.x", "b.a", "a.z", "new.a"));
}

TEST(Catalogue, RefusesWhatAFileCouldNotTellApart) {
    const auto with_tests = [](const char* a, const char* b) {
        return Catalogue({{.id = "s", .tests = {{.id = a}, {.id = b}}}});
    };
    EXPECT_EQ(with_tests("s.a", "s.b-2").tests().size(), 2U);
    for (const char* bad : {"s.a", "s.", "t.b", "s.B", "s.b,c", "s.b*", "s.b.c"}) {
        EXPECT_THROW(with_tests("s.a", bad), std::invalid_argument) << bad;
    }
    for (const Sweep& bad : {Sweep{.option = "depth", .column = "depth"}, Sweep{.option = "gap", .column = "sweep_gap"},
                             Sweep{.option = "pause", .column = "sweep_pause", .unit = Sweep::Unit::duration}}) {
        EXPECT_THROW(Catalogue({{.id = "s", .sweeps = {&bad}}}), std::invalid_argument) << bad.column;
    }
}

TEST(Sweeps, TakeSharesAndRatesAsPeopleTypeThem) {
    EXPECT_EQ(parse_sweep(sweeps::reads, "0, 90 %,50,1%"), (std::vector<SweepValue>{0, 90, 50, 1}));
    EXPECT_EQ(parse_sweep(sweeps::period, "1ms,144Hz,60 fps,59.94hz"),
              (std::vector<SweepValue>{1'000'000, 6'944'444, 16'666'667, 16'683'350}));
    for (const auto& [sweep, text] : {std::pair(&sweeps::reads, "101%"),
                                      {&sweeps::reads, "0.9"},
                                      {&sweeps::reads, "1"},
                                      {&sweeps::reads, "-1%"},
                                      {&sweeps::period, "0Hz"},
                                      {&sweeps::period, "144"},
                                      {&sweeps::period, "99us"},
                                      {&sweeps::spin, "2s"}}) {
        EXPECT_THROW(parse_sweep(*sweep, text), UsageError) << text;
    }
    std::mt19937 random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        const SweepValue period =
            parse_sweep(sweeps::period, trial % 2 == 0 ? std::to_string(1 + (random() % 10'000)) + "Hz"
                                                       : std::to_string(100'000 + (random() % 999'000'000)) + "ns")
                .front();
        ASSERT_EQ(parse_sweep(sweeps::period, as_typed(sweeps::period, period)).front(), period);
    }
}

} // namespace
} // namespace threadlat
