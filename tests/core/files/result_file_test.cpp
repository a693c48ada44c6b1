#include "core/files/result_file.h"
#include "core/questions/overview.h"
#include "core/stats/bucket_code.h"
#include "core/topology/discovery.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <regex>
#include <utility>

namespace threadlat {
namespace {

using namespace test;
using testing::HasSubstr;

std::string small_file(const std::string& label = "") {
    return to_text(whole_run(synthetic_topology("core:2 pu:1"), label));
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

TEST(ResultFile, OfFormat1StillGivesItsCsv) {
    const std::string stem = "tests/samples/format-1";
    const std::string released_csv = file_text(source_path(stem + ".csv"));
    const auto released = read_text(released_csv).runs.at(0).rows;
    Results results = read_text(file_text(source_path(stem + ".threadlat")));
    // That release had no `resolution_ns`, and called a row suspect for the clock's step instead.
    for (std::size_t index = 0; index < released.size(); ++index) {
        Row& row = results.runs.at(0).rows.at(index);
        EXPECT_EQ(row.figures[Figure::resolution] > 0, row.verdict.has_figures());
        row.figures.set(Figure::resolution, std::nullopt);
        if (released[index].verdict.reason.text() == "coarse-clock") {
            EXPECT_EQ(std::exchange(row.verdict, released[index].verdict).status, Status::ok);
        }
    }
    const std::regex later_columns("(,[^,\n]*){14}\n");
    EXPECT_EQ(std::regex_replace(csv_of(results), later_columns, "\n"), released_csv);
}

TEST(ResultFile, KeepsTheNameOfABusyProgramAsText) {
    std::vector<Record> records = whole_run(synthetic_topology("core:2 pu:1"));
    records.back() = RunEnd{.complete = true, .busy_program = "a \"b\", c"};
    EXPECT_EQ(read_text(to_text(records)).runs.at(0).busy_program, "a \"b\", c");
}

TEST(ResultFile, OfFormat2StillGivesItsCsv) {
    ASSERT_EQ(newest_result_format, 2) << "keep a sample of each format";
    const std::string csv = file_text(source_path("tests/samples/format-2.csv"));
    const std::regex later_columns("(,[^,\n]*){7}\n");
    for (const std::string& text : {file_text(source_path("tests/samples/format-2.threadlat")), csv}) {
        EXPECT_EQ(std::regex_replace(csv_of(read_text(text)), later_columns, "\n"), csv);
    }
}

/// The sample's CSV without the four columns of probes, which are no longer measured. `after` columns follow them.
std::string without_probes(std::string_view sample, int after) {
    const std::regex probes(fmt::format("(?:,[^,\n]*){{4}}((?:,[^,\n]*){{{}}}\n)", after));
    return std::regex_replace(file_text(source_path(sample)), probes, "$1");
}

TEST(ResultFile, AndCsvWithProbesOpenWithEveryOtherFigure) {
    for (const char* sample : {"tests/samples/format-2-probes.threadlat", "tests/samples/format-3.csv"}) {
        const std::string text = file_text(source_path(sample));
        ASSERT_THAT(text, testing::HasSubstr("smt_probe_a"));
        EXPECT_EQ(csv_of(read_text(text)), without_probes("tests/samples/format-3.csv", 0));
    }
    const std::string newest = file_text(source_path("tests/samples/format-4.csv"));
    EXPECT_EQ(csv_of(read_text(newest)), without_probes("tests/samples/format-3.csv", 0));
}

TEST(ResultFile, OfFormat2WithSweepsAndCulpritsStillGivesItsCsv) {
    const std::string csv = without_probes("tests/samples/format-2-sweeps.csv", 3);
    const std::string text = file_text(source_path("tests/samples/format-2-sweeps.threadlat"));
    EXPECT_EQ(csv_of(read_text(text)), csv);
    EXPECT_EQ(csv_of(read_text(file_text(source_path("tests/samples/format-2-sweeps.csv")))), csv);
    EXPECT_THAT(said(read_text(text), "cpu-not-quiet"), testing::HasSubstr("Keep “planted” off CPU 1"));
}

TEST(ResultFile, KeepsARemedyApartFromItsSentence) {
    const Notice warning{.code = warnings::other_load, .text = "Choose idle CPUs.", .remedy = by_option("cpus", "2-3")};
    const auto again = std::get<Notice>(decode_record(encode_record(warning)).value());
    EXPECT_EQ(again, warning);
    EXPECT_EQ(with_flag(again), "Choose idle CPUs. Use --cpus 2-3");
}

TEST(ResultFile, EncodingWhatWasDecodedChangesNothing) {
    for (const Record& record : whole_run(two_ccx_topology(), "Büro \"1\"\n")) {
        const std::string line = encode_record(record);
        ASSERT_EQ(encode_record(decode_record(line).value()), line);
    }
}

TEST(ResultFile, BucketsReadBackAsWritten) {
    Random random(1);
    for (int round = 0; round < 500; ++round) {
        std::vector<Bucket> buckets;
        BucketWriter writer;
        for (std::uint64_t index = random() % 3; index < Bucket::indices;
             index += 1 + (random() % 2 * (random() % 900))) {
            writer.add(buckets.emplace_back(Bucket{.index = index, .count = 1 + (random() >> (17 + (random() % 47)))}));
        }
        const std::string code = writer.code();
        BucketReader reader(code);
        for (const Bucket& bucket : buckets) {
            ASSERT_EQ(reader.next(), bucket);
        }
        ASSERT_FALSE(reader.next());
    }
}

TEST(ResultFile, APairTakesFewEnoughBytesFor256CpusIn20MB) {
    Random random(1);
    Slice slice =
        noisy_slice({.test = "c2c.cas", .metric = metrics::latency, .cpu_a = 100, .cpu_b = 200}, 70, random, 384, 0.25);
    slice.tally.sample_ops = 384 * 32;
    EXPECT_LT(encode_record(slice).size() * 32'640, 20'000'000U);
}

TEST(ResultFile, IgnoresWhatItDoesNotKnowAndNamesANewerFormat) {
    const std::string text = small_file();
    const std::string later = replaced(replaced(text, R"({"type":"slice",)", R"({"type":"slice","new":{"a":[1]},)"),
                                       "\n", "\n{\"type\":\"later\"}\n");
    EXPECT_EQ(csv_of(read_text(later)), csv_of(read_text(text)));
    EXPECT_THAT(refusal_of(replaced(text, R"("format":2)", R"("format":3)")), HasSubstr("newer"));
}

TEST(ResultFile, ATornLastLineCostsThatLineEvenWhenJoinedToAnother) {
    const std::string text = small_file();
    const std::string torn = text.substr(0, text.rfind("\"buckets\""));
    const Results results = read_text(torn);
    EXPECT_EQ(results.runs[0].rows.size(), read_text(text).runs[0].rows.size() - 1);
    EXPECT_THAT(results.warnings, testing::Contains(test::has_code("torn-line")));
    const Results joined = read_text(torn + text);
    ASSERT_EQ(joined.runs.size(), 2U);
    EXPECT_FALSE(joined.runs[0].complete);
    EXPECT_TRUE(joined.runs[1].complete);
}

TEST(ResultFile, NamesTheLineOfOtherDamage) {
    const std::string text = small_file();
    EXPECT_THAT(refusal_of(replaced(text, R"("buckets":")", R"("buckets":"!)")), HasSubstr("line 3"));
    EXPECT_THAT(refusal_of(replaced(text, R"("min_ns":)", R"("min_ns":9)")), HasSubstr("line 3"));
    EXPECT_THAT(refusal_of(replaced(text, R"("cpu_a":0)", R"("cpu_a":"0")")), HasSubstr("cpu_a"));
    EXPECT_THAT(refusal_of(replaced(text, R"({"type":"calibration")", "garbage")), HasSubstr("line 2"));
    EXPECT_THAT(refusal_of(replaced(text, R"("format":2)",
                                    R"("format":2,"x":)" + std::string(300'000, '[') + std::string(300'000, ']'))),
                HasSubstr("limit of 200000"));
    EXPECT_THAT(refusal_of(text.substr(text.find('\n') + 1)), HasSubstr("no run"));
}

TEST(ResultFile, GivesTheSameForASliceWithOrWithoutItsShortWay) {
    Random random(3);
    const std::string original = encode_record(
        noisy_slice({.test = "c2c.cas", .metric = metrics::latency, .cpu_a = 3, .cpu_b = 70}, 70, random, 20));
    const auto decoded = [](const std::string& line) {
        try {
            const auto record = decode_record(line);
            return record ? encode_record(*record) : "unknown";
        } catch (const std::runtime_error&) {
            return std::string("refused");
        }
    };
    for (int round = 0; round < 3000; ++round) {
        std::string line = original.substr(0, original.size() - 1);
        line.replace(random() % line.size(), random() % 3, random() % 2, "019,.-e\":{}\\ x"[random() % 14]);
        ASSERT_EQ(decoded(line), decoded(" " + line)) << line; // The blank sends it the long way.
    }
}

TEST(Readers, EitherReadOrRefuseWhateverIsChanged) {
    Random random(2);
    const std::string results = file_text(source_path("tests/samples/format-1.threadlat")).substr(0, 6000);
    for (const std::string& original :
         {results, csv_of(read_text(results)), std::string("cpu,0,1,2\n0,,20,80\n1,20,,81\n2,80,81,\n"),
          std::string(",,,\n20.5,,,\n80.5,81.5,,\n82.5,83.5,21.5,\n")}) {
        int refused = 0;
        for (int round = 0; round < 150; ++round) {
            std::string text = original;
            for (int change = 0; change < 3; ++change) {
                text.replace(random() % text.size(), random() % 3, 1, "019,;.-e\"{}[ \nx"[random() % 15]);
            }
            try {
                test::overview_of(read_text(text));
            } catch (const std::runtime_error&) {
                ++refused;
            }
        }
        EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(150)));
    }
}

TEST(Csv, KeepsAnyLabelAsTextAndReadsItBack) {
    for (const std::string label : {"=1+1", "-2", "@x", " +x", "'=x", "a,b;\"c\"", "two\nlines", "Büro"}) {
        const std::string csv = csv_of(read_text(small_file(label)));
        const std::string_view cell = std::string_view(csv).substr(csv.find("\n1,") + 3);
        EXPECT_EQ(std::string_view("=+-@").find(cell[cell.find_first_not_of("\" ")]), std::string_view::npos) << label;
        const Results again = read_text(csv);
        EXPECT_EQ(again.header().label, label);
        EXPECT_EQ(csv_of(again), csv);
    }
}

TEST(Csv, ReadsWhatAGermanSpreadsheetSaved) {
    const Results results =
        read_text("\xEF\xBB\xBFMy "
                  "runs;;;;\r\n\r\nRun;Test;Metric;samples;p50_ns\r\n1;wake.spin;latency;3.700;1.085,5\r\n;;;;\r\n");
    EXPECT_EQ(results.runs[0].rows[0].figures[Figure::samples], 3700);
    EXPECT_EQ(results.runs[0].rows[0].figures[Figure::p50], 1085.5);
    EXPECT_THAT(refusal_of("test,metric,p50_ns\na.b,c,1\na.b,c,2\n"),
                testing::AllOf(HasSubstr("line 3"), HasSubstr("twice")));
    EXPECT_THAT(refusal_of("test,metric,p50_ns\na.b,c,fast\n"),
                testing::AllOf(HasSubstr("line 2"), HasSubstr("'fast'")));
}

TEST(ResultFile, OfVersion01HasItsSpinningThreadsJudgedOverTheWholeRow) {
    const auto status_with = [](int first_cpu_ns, int second_cpu_ns) {
        Random random(1);
        std::string text = encode_record(RunHeader{.format = 1});
        for (const bool more : {true, false}) {
            Slice slice = noisy_slice({.test = "wake.spin", .metric = metrics::latency}, 100, random);
            slice.more = more;
            const std::string line = encode_record(slice);
            text += line.substr(0, line.size() - 2) +
                    fmt::format(R"(,"spin_cpu_ns":{},"spin_wall_ns":10}})", more ? first_cpu_ns : second_cpu_ns) + "\n";
        }
        return read_text(text).runs.at(0).rows.at(0).verdict.reason.text();
    };
    EXPECT_EQ(status_with(6, 10), "");
    EXPECT_EQ(status_with(4, 10), "shared-cpu");
}

TEST(ResultFile, ExplainsATestThatThisProgramLacks) {
    Random random(1);
    const TestInfo mine{.id = "contention.mine", .name = "my own lock", .traits = {traits::lock, traits::spins}};
    const Results results = read_text(to_text(
        {RunHeader{.tests = {{mine.id, mine}}}, noisy_slice({.test = mine.id, .metric = metrics::op}, 50, random)}));
    const TestInfo read = test::overview_of(results).rows.at(0).test;
    EXPECT_EQ(read.name, mine.name);
    EXPECT_EQ(read.traits, mine.traits);
}

TEST(SummaryCsv, KeepsASweepsWordsThatLookLikeNoValue) {
    for (const std::string word : {"none", "null", "x", "nan"}) {
        const std::string csv =
            csv_of(read_text("test,metric,status,p50_ns,sweep_mode\nstack.throw,latency,ok,5," + word));
        EXPECT_THAT(csv_of(read_text(csv)), testing::EndsWith("," + word + "\n"));
    }
    EXPECT_EQ(read_text("test,metric,p50_ns,sweep_mode\nstack.throw,latency,5,NA").runs.at(0).rows.at(0).key.setting,
              Setting());
}

} // namespace
} // namespace threadlat
