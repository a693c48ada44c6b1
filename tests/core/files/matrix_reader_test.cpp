#include "core/exports/exports.h"
#include "core/files/input.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

LatencyMap map_of(std::string_view text) { return tiered_map(read_text(text), imported_map_test).latencies; }

/// One way in which a tool, a spreadsheet and an editor between them might write a matrix.
struct Style {
    char delimiter = ',';
    bool decimal_comma = false;
    bool lower_triangle = false;
    bool trimmed = false;
    bool titled = false;
    bool utf16 = false;
    std::string diagonal;
    std::optional<std::string> cpu_word;
    std::string line_end;

    explicit Style(Random& random)
        : delimiter(",;\t"[random() % 3]), decimal_comma(delimiter != ',' && random() % 2 == 0),
          lower_triangle(random() % 2 == 0), trimmed(random() % 2 == 0), titled(random() % 2 == 0),
          utf16(random() % 4 == 0), diagonal(std::array{"", "x", "0", "NaN"}[random() % 4]),
          cpu_word(std::array<std::optional<std::string>, 4>{std::nullopt, "", "Core ", "CPU"}[random() % 4]),
          line_end(std::array{"\n", "\r\n", "\r"}[random() % 3]) {}

    [[nodiscard]] std::string write(const LatencyMap& map) const {
        std::string text = titled ? "Bench PC, stock settings" + line_end + line_end : "";
        for (std::size_t i = 0; cpu_word && i < map.size(); ++i) {
            text += delimiter + *cpu_word + std::to_string(i) + (i + 1 == map.size() ? line_end : "");
        }
        for (std::size_t i = 0; i < map.size(); ++i) {
            text += row(map, i) + line_end;
        }
        std::string wide = "\xFF\xFE";
        for (const char letter : text) {
            wide.append({letter, '\0'});
        }
        return utf16 ? wide : text;
    }

    [[nodiscard]] std::string row(const LatencyMap& map, std::size_t i) const {
        std::string line = cpu_word ? *cpu_word + std::to_string(i) + delimiter : "";
        for (std::size_t j = 0; j < map.size(); ++j) {
            std::string cell = i == j ? diagonal : fmt::format("{:.2f}", map.at(i, j).value());
            std::ranges::replace(cell, '.', decimal_comma ? ',' : '.');
            line += (lower_triangle && j > i ? "" : cell) + (j + 1 < map.size() ? std::string(1, delimiter) : "");
        }
        return trimmed ? line.substr(0, line.find_last_not_of(delimiter) + 1) : line;
    }
};

TEST(MatrixReader, ReadsTheSameMapFromEveryStyle) {
    Random random(1);
    for (int round = 0; round < 1500; ++round) {
        const LatencyMap map =
            make_map(3 + (random() % 6), [&](auto, auto) { return static_cast<double>(20 + (random() % 4000)) / 4; });
        const std::string text = Style(random).write(map);
        ASSERT_EQ(refusal_of(text), "") << text;
        ASSERT_EQ(map_of(text).values(), map.values()) << text;
    }
}

TEST(MatrixReader, ReadsEachToolsLayout) {
    for (const char* text :
         {" CPU    2    3    8\n   2    0   20   80\n   3   20    0   81\n   8   80   81    0\n",
          "set title \"Latency\"\n$data << EOD\n CPU 2 3 8\n 2 0 20 80\n 3 20 0 81\n 8 80 81 "
          "0\nEOD\nplot '$data' matrix\n",
          "Num cores: 3\n\n       2       3       8\n  2\n  3   \x1B[1m20\x1B[0m±0\n  8   80±12   "
          "81±3\n\nMin  latency: 20.0ns ±0.1 cores: (3,2)\n",
          "    2    3    8\n2        20±0 80±0\n3 20±0        81±0\n8 80±0 81±0\n",
          "cpu,8,2,3\n8,,80,81\n2,80,,20\n3,81,20,\n", "2,x,20,80\n3,20,x,81\n8,80,81,x\n",
          "2,0,20,80\n3,20,0,81\n8,80,81,0\n", "2,,,\n3,20,,\n8,80,81,\n",
          "   2      3      8\n2  -      20 ns  80 ns\n3  20 ns  -      81 ns\n8  80 ns  81 ns  -\n"}) {
        EXPECT_THAT(map_of(text).cpus(), ElementsAre(2, 3, 8)) << text;
        EXPECT_THAT(map_of(text).values(), ElementsAre(20, 80, 81)) << text;
    }
    for (const char* text :
         {",20,80\n,,81\n,,\n", ",20,80\n20,,81\n80,81,\n", "0,19,80\n21,0,81\n80,81,0\n", "20\n80,81\n",
          "-\n20 -\n80 81 -\n", "1,2,3\n,20,80\n,,81\n,,\n", "1,2,3\n,,\n20,,\n80,81,\n", "0,20,80\n,0,81\n,,0\n",
          "0\n20,0\n80,81,0\n", "0,0,0\n20,0,0\n80,81,0\n", "20,80\n81\n", "20 80\n   81\n", "x,20,80\nx,81\nx\n",
          "4,,,\n5,20,,\n6,80,81,\n", "x,20 ns,80 ns\n20 ns,x,81 ns\n80 ns,81 ns,x\n"}) {
        EXPECT_THAT(map_of(text).values(), ElementsAre(20, 80, 81)) << text;
    }
}

TEST(MatrixReader, TellsRisingLatenciesFromCpuNumbersOrSaysThatItGuessed) {
    EXPECT_THAT(map_of("x,24,38,44,53\n24,x,24,37,42\n38,24,x,27,34\n44,37,27,x,25\n53,42,34,25,x\n").cpus(),
                ElementsAre(0, 1, 2, 3, 4));
    EXPECT_THAT(map_of(",6,8,19\n6,-\n8,24,-\n19,34,27,-\n").cpus(), ElementsAre(6, 8, 19));
    EXPECT_THAT(read_text(",8,9,10\n8,,20,80\n9,20,,81\n10,80,81,\n").warnings,
                ElementsAre(test::has_code("cpus-guessed")));
}

Results sample(const std::string& name) {
    return load_results(platform::path_to_utf8(source_path("tests/samples/maps/" + name)));
}

TEST(MatrixReader, ReadsEachSampleFile) {
    const std::vector<double> two_groups{20.5, 80.5, 82.5, 81.5, 83.5, 21.5};
    const std::map<std::string, std::vector<double>> expected{{"lower-triangle.csv", two_groups},
                                                              {"powershell-utf16.csv", two_groups},
                                                              {"excel-german.csv", two_groups},
                                                              {"title-and-blank-rows.csv", two_groups},
                                                              {"x-diagonal.txt", two_groups},
                                                              {"core-headers.csv", two_groups},
                                                              {"microseconds.csv", two_groups},
                                                              {"c2clat.txt", {20, 80, 82, 81, 83, 21}},
                                                              {"pair-list-triangle.csv", {41.5, 42.5, 43.5}},
                                                              {"round-trips.cnc", {30, 31, 32}},
                                                              {"prompt-before-row.txt", {30.55, 31.55, 32.55}},
                                                              {"quoted-paste.txt", {30, 31, 32}},
                                                              {"node-table-tabs.txt", {90.5, 300.5, 310.5}}};
    for (const auto& [name, values] : expected) {
        EXPECT_THAT(tiered_map(sample(name), imported_map_test).latencies.values(),
                    testing::Pointwise(testing::DoubleNear(1e-9), values))
            << name;
    }
}

TEST(MatrixReader, WarnsOfOrRefusesWhatIsNoCacheLineLatency) {
    EXPECT_THAT(sample("node-memory-table.txt").warnings,
                ElementsAre(has_code("not-cpus"), has_code("filled-diagonal")));
    EXPECT_THAT(warnings_of(tiered_map(sample("lopsided.csv"), imported_map_test)).at(0).text,
                HasSubstr("CPUs 0 and 1: Its two directions differ 100 times"));
    EXPECT_THAT(refusal_of(file_text(source_path("tests/samples/maps/not-a-matrix.csv"))),
                HasSubstr("no latency matrix"));
    EXPECT_THAT(refusal_of("cpu,0,1\n0,,0.02\n1,0.02,\n"), HasSubstr("If the unit is µs"));
    for (const auto& [title, code] :
         {std::pair("In cycles", "other-unit"), std::pair("Round trip time", "round-trips")}) {
        EXPECT_THAT(read_text(std::string(title) + "\ncpu,0,1\n0,,60\n1,60,\n").warnings, ElementsAre(has_code(code)));
    }
}

TEST(MatrixReader, ReadsARowForEachPair) {
    for (const char* text : {"2,3,20\n2,8,80\n3,8,81\n", "from to ns\n3 2 20\n8 2 80\n8 3 81\n",
                             "a;b;ns\n2;2;0\n2;3;19\n2;8;80\n3;2;21\n3;3;0\n3;8;81\n8;2;80\n8;3;81\n8;8;0\n",
                             "latency_ns,cpu_a,cpu_b\n20,2,3\n80,2,8\n81,3,8\n",
                             "core1,core2,min,median,max\n2,3,1,20,99\n2,8,1,80,99\n3,8,1,81,99\n"}) {
        EXPECT_THAT(map_of(text).cpus(), ElementsAre(2, 3, 8)) << text;
        EXPECT_THAT(map_of(text).values(), ElementsAre(20, 80, 81)) << text;
    }
}

TEST(MatrixReader, RefusesPairsWithNoLatencies) {
    EXPECT_THAT([] { read_text(",cpu_a,cpu_b\n0,2,3\n1,2,8\n2,3,8\n"); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("no column of latencies")));
}

/// Whole numbers on any CPUs, in any shape and frame. Some of these can be read in two ways.
std::string bare_layout(const LatencyMap& map, Random& random) {
    const auto shape = random() % 4; // A square, a lower or an upper triangle, or a list of pairs.
    const bool header = shape != 3 && random() % 2 == 0;
    const bool labels = random() % 2 == 0;
    const std::string diagonal = std::array{"", "x", "0"}[random() % 3];
    std::string text = header && labels && random() % 2 == 0 ? "cpu" : "";
    text += header ? fmt::format("{}{}\n", labels ? "," : "", fmt::join(map.cpus(), ",")) : "";
    for (std::size_t i = 0; i < map.size(); ++i) {
        std::vector<std::string> cells(labels ? 1 : 0, std::to_string(map.cpus()[i]));
        for (std::size_t j = 0; j < map.size(); ++j) {
            const bool is_left_out = (shape == 1 && j > i) || (shape == 2 && j < i);
            cells.push_back(i == j ? diagonal : (is_left_out ? "" : fmt::format("{}", map.at(i, j).value())));
            text += shape == 3 && i < j ? fmt::format("{},{},{}\n", map.cpus()[i], map.cpus()[j], cells.back()) : "";
        }
        text += shape == 3 ? "" : fmt::format("{}\n", fmt::join(cells, ","));
    }
    return text;
}

TEST(MatrixReader, ReadsAnAmbiguousLayoutRightlyOrSaysSo) {
    Random random(2);
    int read_rightly = 0;
    constexpr int rounds = 1000;
    for (int round = 0; round < rounds; ++round) {
        CpuList cpus{static_cast<CpuId>(random() % 2 * (random() % 40))};
        for (const std::size_t count = 3 + (random() % 5); cpus.size() < count;) {
            cpus.push_back(cpus.back() + 1 + static_cast<CpuId>(round % 2 == 0 ? 0 : random() % 9));
        }
        LatencyMap map(cpus);
        for (std::size_t cell = 0; cell < cpus.size() * cpus.size(); ++cell) {
            map.set(cell / cpus.size(), cell % cpus.size(), static_cast<double>(8 + (random() % 120)));
        }
        const std::string text = bare_layout(map, random);
        if (!refusal_of(text).empty()) {
            continue;
        }
        const Results results = read_text(text);
        const bool is_right = tiered_map(results, imported_map_test).latencies.values() == map.values();
        ASSERT_TRUE(is_right || results.has_warning(warnings::cpus_guessed) ||
                    results.has_warning(warnings::filled_diagonal))
            << text;
        read_rightly += is_right ? 1 : 0;
    }
    EXPECT_GT(read_rightly, rounds * 95 / 100);
}

TEST(MatrixReader, ReadsOurOwnMatrix) {
    LatencyMap map({3, 5, 64});
    map.set(0, 1, 20.125);
    map.set(1, 2, 1234.5);
    std::string text;
    write_matrix_csv(map, [&text](std::string_view piece) { text += piece; });
    EXPECT_EQ(map_of(text).cpus(), map.cpus());
    EXPECT_EQ(map_of(text).values(), map.values());
    EXPECT_FALSE(map_of(text).at(0, 2));
}

TEST(MatrixReader, TakesTheFirstOfSeveralAndSaysSo) {
    for (const char* text : {"Offset: 0\nx,20\n20,x\nOffset: 1\nx,30\n30,x\n", "x,20\n20,x\n\nx,30\n30,x\n"}) {
        EXPECT_THAT(map_of(text).values(), ElementsAre(20));
        EXPECT_THAT(read_text(text).warnings, testing::Contains(test::has_code("several-matrices")));
    }
}

TEST(MatrixReader, NamesTheLineAndTheCause) {
    const std::map<std::string, std::string> refusals{
        {",,,\n20.5,,,\n80.5,81.5,,,79.0\n82.5,83.5,21.5,\n", "line 3: it has 5 values"},
        {",,,\n20.5,,,\n8O.5,81.5,,\n82.5,83.5,21.5,\n", "line 3: '8O.5' is not a number"},
        {",,,\n20.5,,,\n80.5,-81.5,,\n82.5,83.5,21.5,\n", "line 3: value 2 is not a latency"},
        {",,,,\n20.5,,,,\n80.5,81.5,,,\n82.5,83.5,21.5,,\n82.5,8", "line 5: the matrix is cut short"},
        {"x,20,80\n20,x,81\n", "line 2: the matrix is cut short"},
        {"cpu,0,1\n0,,20\n0,20,\n", "line 3: CPU 0 has a row already"},
        {"x\t20\t1,080\n20\tx\t81\n1,080\t81\tx\n", "line 1: column 3 could be 1.08 or 1080"},
        {"x\t1,234\n1,234\tx\n", "line 1: column 2 could be 1.234 or 1234"},
        {"Dear diary\n", "no line of it"},
        {"", "empty"}};
    for (const auto& [text, message] : refusals) {
        EXPECT_THAT(refusal_of(text), HasSubstr(message)) << text;
    }
    std::string wide = "x";
    for (int cpu = 0; cpu < 1100; ++cpu) {
        wide += ",20.5";
    }
    EXPECT_THAT(refusal_of(wide), HasSubstr("1024"));
}

TEST(MatrixReader, ReadsAListOfPairsOfAnyLengthAndInAnyOrder) {
    Random random(5);
    const auto headers =
        std::to_array<std::string_view>({"cpu_a,cpu_b,min_ns,median_ns", "Core 1;Core 2;samples;Latency (ns)",
                                         "from\tto\tstddev\tmean", "ping_core,pong_core,round,time_ns"});
    for (std::size_t round = 0; round < 12; ++round) {
        const std::size_t cpus = round == 0 ? 100 : 4 + (random() % 9);
        const LatencyMap map = make_map(cpus, [&](auto, auto) { return 20.5 + static_cast<double>(random() % 80); });
        const std::string_view header = headers.at(round % headers.size());
        const char mark = header[header.find_first_of(",;\t")];
        const bool has_index = round % 3 == 1;
        std::vector<std::string> lines;
        for (std::size_t a = 0; a < cpus; ++a) {
            for (std::size_t b = a + 1; b < cpus; ++b) {
                for (std::size_t times = 1 + (random() % 3); times > 0; --times) {
                    const bool is_reversed = random() % 2 == 0;
                    const std::string index = has_index ? std::to_string(lines.size()) + mark : "";
                    lines.push_back(fmt::format("{1}{2}{0}{3}{0}7{0}{4}\n", mark, index, is_reversed ? b : a,
                                                is_reversed ? a : b, map.at(a, b).value()));
                }
            }
        }
        std::ranges::shuffle(lines, random);
        const std::string text =
            fmt::format("{}{}\n{}", std::string(has_index ? 1 : 0, mark), header, fmt::join(lines, ""));
        ASSERT_EQ(map_of(text).values(), map.values()) << text.substr(0, 200);
    }
}

TEST(MatrixReader, DoesNotTakeAListWithNoHeaderAndAGapForASmallMatrix) {
    EXPECT_EQ(map_of("0,1,20\n0,2,21\n0,3,80\n1,2,22\n2,3,82\n0,4,83\n1,4,81\n3,4,23\n").size(), 5U);
}

TEST(MatrixReader, RefusesWhatIsNoSquareTriangleOrListOfTimes) {
    Random random(6);
    for (int round = 0; round < 200; ++round) {
        const std::size_t columns = 1 + (random() % 3);
        std::string samples;
        for (std::size_t rows = 8 + (random() % 30); rows > 0; --rows) {
            for (std::size_t column = 1; column <= columns; ++column) {
                samples += fmt::format("{}.5{}", 20 + (random() % 9000), column == columns ? '\n' : ',');
            }
        }
        ASSERT_THAT(refusal_of(samples), HasSubstr(columns == 1 ? "no unit" : "A map is a square or a triangle"))
            << samples;
    }
    EXPECT_THAT(refusal_of("0 0 0\n1 0 0\n2 410 380\n3 570 600\n4 19 18\n5 7 9\n"), HasSubstr("A map is"));
    EXPECT_THAT(refusal_of("Copy (MB/s)\ncpu,0,1\n0,,5000\n1,5000,\n"), HasSubstr("a map holds times"));
}

TEST(MatrixReader, PassesOverAnIndex) {
    const LatencyMap map = map_of(",cpu,2,3,8\n0,2,,20,80\n1,3,20,,81\n2,8,80,81,\n");
    EXPECT_THAT(map.cpus(), ElementsAre(2, 3, 8));
    EXPECT_THAT(map.values(), ElementsAre(20, 80, 81));
}

} // namespace
} // namespace threadlat
