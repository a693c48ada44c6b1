#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace threadlat {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> tests_in(std::string_view text) {
    std::vector<std::string> tests;
    const Results results = read_text(text);
    std::ranges::transform(results.runs.at(0).rows, std::back_inserter(tests),
                           [](const Row& row) { return row.key.test; });
    return tests;
}

TEST(Samples, GiveTheSameFiguresInEveryUnitAndStyle) {
    constexpr auto headers = std::to_array<std::pair<std::string_view, double>>(
        {{"wait_ns", 1}, {"Wait (µs)", 1e3}, {"\"wait [ms]\"", 1e6}, {"wait_us", 1e3}});
    Random random(1);
    for (std::size_t round = 0; round < 300; ++round) {
        const auto& [header, unit] = headers.at(random() % headers.size());
        const char delimiter = ",;\t"[random() % 3];
        const bool has_index = random() % 2 == 0;
        const bool has_commas = (delimiter != ',' || !has_index) && random() % 2 == 0;
        const std::string_view ending = std::array{"\n", "\r\n", "\r\r\n"}[random() % 3];
        std::string text = fmt::format("{}{}{}{}", round % 3 == 0 ? "My game, level 2\n\n" : "",
                                       has_index ? std::string("n") + delimiter : "", header, ending);
        std::vector<double> samples(5 + (random() % 400));
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const double value = static_cast<double>(1 + (random() % 100'000)) / 4;
            std::string cell = fmt::format("{:.2f}", value);
            std::ranges::replace(cell, '.', has_commas ? ',' : '.');
            text += fmt::format("{}{}{}", has_index ? std::to_string(index) + delimiter : "", cell, ending);
            samples[index] = value * unit;
        }
        ASSERT_EQ(refusal_of(text), "") << text.substr(0, 100);
        const Results results = read_text(text);
        const Row& row = results.runs.at(0).rows.at(0);
        ASSERT_EQ(row.key, (RowKey{.test = "samples.wait", .metric = metrics::latency})) << text.substr(0, 100);
        ASSERT_EQ(row.histogram.code(), Histogram(samples).code()) << text.substr(0, 100);
        ASSERT_EQ(results.has_warning(warnings::not_times), has_index);
    }
}

TEST(Samples, HaveARowForEachColumnOfTimesAndColumnsMayDifferInLength) {
    const std::string text = "frame time (ms),gpu_wait_us,fps\n16.6,20,60\n16.8,,59\n17.1\n";
    EXPECT_THAT(tests_in(text), ElementsAre("samples.frame-time", "samples.gpu_wait"));
    EXPECT_EQ(read_text(text).runs[0].rows[0].figures[Figure::samples], 3);
    EXPECT_EQ(read_text(text).runs[0].rows[1].figures[Figure::max], 20'000);
}

TEST(Samples, AreNeitherTimestampsNorRates) {
    EXPECT_THAT(tests_in("time_s,wait_us\n1700000000,9\n1700000001,7\n"), ElementsAre("samples.wait"));
    EXPECT_THAT(tests_in("time_us,wait_us\n9,9\n7,7\n"), ElementsAre("samples.time", "samples.wait"));
    EXPECT_THAT(tests_in("ops / s,wait_us\n250,9\n240,7\n"), ElementsAre("samples.wait"));
}

TEST(Samples, AreRefusedWithTheCause) {
    const std::map<std::string, std::string> refusals{
        {"latency\n1\n2\n3\n", "'latency' has no unit"},
        {"11\n12\n13\n", "no header, and so no unit"},
        {"a_ns\n1\nslow\n3\n", "line 3: 'slow' in the column 'a_ns' is no time"},
        {"a_ns\n1\n2\n-3\n", "line 4: '-3'"},
        {"a_ms\n1\n2\n3 ns\n", "line 4: '3 ns'"},
        {"a_ns\n36,029\n9,768\n", "'36,029' is ambiguous"},
        {"a_ns\n\"36,029\"\n\"9,768\"\n", "'36,029' is ambiguous"},
        {"# Histogram\n5 1\n2 1\n", "do not rise"},
        {"a_s\n1\n1e9\n", "limit of 11 days"},
        {"a_ns,a_us\n1,2\n", "two columns are called 'a'"},
        {"ops_per_s\n1\n2\n3\n", "has no unit"}};
    for (const auto& [text, message] : refusals) {
        EXPECT_THAT(refusal_of(text), HasSubstr(message)) << text;
    }
}

TEST(Samples, AreNotTakenFromAMapUnderATitleWithAUnit) {
    for (const char* text : {"Latency (ns)\n20.5\n80.5,81.5\n82.5,83.5,21.5\n",
                             "Latency in ns\nx 20 80\n20 x 81\n80 81 x\n", "Latency in ns\nx,20,80\n20,x,81\n80,81,x\n",
                             "cpu (ns),0,1\n0,,20\n1,20,\n", "cpu_a,cpu_b,latency_ns\n0,1,20\n0,2,21\n1,2,22\n"}) {
        EXPECT_THAT(tests_in(text), testing::Each(imported_map_test)) << text;
    }
}

constexpr std::string_view histogram =
    "# Histogram\n000000 000000\t000000\n000002 000410\t000380\n000003 000570\t000600\n000004 000020\t000020\n";

TEST(Cyclictest, GivesARowForEachThreadAfterAnyProgress) {
    std::string text = "# /dev/cpu_dma_latency set to 0us\n";
    for (int line = 0; line < 500; ++line) {
        text += "T: 0 ( 4711) P:80 I:1000 C:   1000 Min:      2 Act:    3 Avg:    3 Max:       4\n";
    }
    const Results results = read_text(text + std::string(histogram) + "# Total: 000001000 000001000\n");
    EXPECT_THAT(results.warnings, testing::IsEmpty());
    ASSERT_EQ(results.runs.at(0).rows.size(), 2U);
    for (const Row& row : results.runs[0].rows) {
        EXPECT_EQ(row.figures[Figure::samples], 1000);
        EXPECT_EQ(row.figures[Figure::p50], 3000);
    }
    EXPECT_EQ(results.runs[0].rows[1].key.test, "samples.thread-1");
}

TEST(Cyclictest, TakesZeroForUnderOneMicrosecond) {
    EXPECT_EQ(read_text("# Histogram\n0 90\n1 10\n# Total: 100\n").runs.at(0).rows.at(0).figures[Figure::min], 500);
}

TEST(Cyclictest, CountsOverflowsAndGivesNoFigureThatLiesAmongThem) {
    const Results results =
        read_text(std::string(histogram) + "# Max Latencies: 00004 00900\n# Histogram Overflows: 00000 00050\n");
    const Figures& figures = results.runs.at(0).rows.at(1).figures;
    EXPECT_EQ(figures[Figure::samples], 1050);
    EXPECT_EQ(figures[Figure::max], 900'000);
    EXPECT_EQ(figures[Figure::p90], 3000);
    EXPECT_FALSE(figures[Figure::p99] || figures[Figure::mean]);
    EXPECT_THAT(results.warnings, ElementsAre(testing::Field(&Notice::text, HasSubstr("50 overflows"))));
}

TEST(Cyclictest, PassesOverTheColumnOfSumsAndSaysWhatIsWrong) {
    EXPECT_THAT(tests_in(std::string(histogram) + "# Min Latencies: 00002\n"), ElementsAre("samples.thread-0"));
    EXPECT_THAT(read_text(histogram).warnings, ElementsAre(has_code("torn-line")));
    EXPECT_THAT(refusal_of(std::string(histogram) + "000005 000001\n"), HasSubstr("line 6"));
    EXPECT_THAT(refusal_of("# Histogram\n"), HasSubstr("no rows"));
}

} // namespace
} // namespace threadlat
