// Which runs count, and properties that must hold of any runs.
#include "core/exports/json_writer.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <algorithm>
#include <fmt/format.h>
#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

RowKey sleeper_key(std::int64_t gap_ns = 100'000, const char* test = "wake.address-wait") {
    return {.test = test, .metric = metrics::latency, .setting = {{sweeps::placement, "near"}, {sweeps::gap, gap_ns}}};
}

/// Wake-ups, locks and a small map, at random speeds. Now and then a row is disturbed or skipped.
Run random_run(Random& random, int second, bool may_be_spoiled = true) {
    RunHeader header = header_for(topology_of(4));
    header.started = fmt::format("2026-01-31T14:02:{:02}Z", second);
    std::vector<std::pair<RowKey, double>> rows{{sleeper_key(), 6000}, {sleeper_key(100'000, "wake.spin"), 100}};
    for (const char* lock : {"contention.spin", "contention.std-mutex", "contention.wake-all"}) {
        const Setting setting{{sweeps::threads, 2}, {sweeps::hold, 200}, {sweeps::think, 2000}};
        rows.emplace_back(RowKey{.test = lock, .metric = metrics::op, .setting = setting}, 400 * rows.size());
    }
    for (CpuId b = 1; b < 4; ++b) {
        for (CpuId a = 0; a < b; ++a) {
            rows.emplace_back(RowKey{.test = "c2c.cas", .metric = metrics::latency, .cpu_a = a, .cpu_b = b},
                              a / 2 == b / 2 ? 8 : 20);
        }
    }
    std::vector<Record> records{header};
    for (const auto& [key, ns] : rows) {
        Slice slice = noisy_slice(key, ns * std::lognormal_distribution(0.0, 0.03)(random), random, 40);
        if (const std::uint64_t luck = random() % 12; may_be_spoiled && luck < 2) {
            slice.verdict = {.status = luck == 0 ? Status::suspect : Status::skipped, .reason = reasons::shared_cpu};
        }
        records.emplace_back(std::move(slice));
    }
    records.emplace_back(RunEnd{.complete = true});
    return fold_all(records).runs.at(0);
}

Results random_runs(Random& random, int count, bool may_be_spoiled = true) {
    Results results;
    for (int run = 0; run < count; ++run) {
        results.runs.push_back(random_run(random, run / 2, may_be_spoiled)); // Two start in each second.
    }
    return results;
}

/// All that is concluded from the results, alone and against others.
std::string conclusions_from(const Results& results, const Results& others) {
    std::string text;
    const Sink out = [&text](std::string_view more) { text += more; };
    Overview overview = overview_of(results);
    overview.warnings.clear();
    write_results_json(Results{}, overview, out);
    for (Comparison comparison : {compare(results, others), compare(others, results)}) {
        comparison.warnings.clear();
        write_comparison_json(comparison, report_of(comparison, {{"one", overview}, {"other", overview}}), out);
    }
    return text;
}

TEST(Measurements, DoNotDependOnTheOrderOfRunsAndCountARepeatedRunOnce) {
    Random random(1);
    for (int round = 0; round < 6; ++round) {
        Results results = random_runs(random, 6);
        results.runs.at(random() % 6).header.machine["kernel"] = "Linux 7";
        const Results others = random_runs(random, 4);
        const std::string expected = conclusions_from(results, others);
        std::ranges::shuffle(results.runs, random);
        ASSERT_EQ(conclusions_from(results, others), expected);
        results.runs.push_front(results.runs.at(random() % 6));
        ASSERT_EQ(conclusions_from(results, others), expected);
        ASSERT_THAT(overview_of(results).warnings, testing::Contains(has_code("repeated-runs")));
    }
}

void slow_down(Row& row, double factor) {
    row.histogram = {};
    for (const Figure figure : {Figure::p50, Figure::mean}) {
        row.figures.set(figure, row.figures[figure].value_or(0) * factor);
    }
}

TEST(Gate, NeverTurnsARegressionIntoAPassWhenNewGetsSlower) {
    Random random(2);
    int regressions = 0;
    for (int round = 0; round < 15; ++round) {
        const Results base = random_runs(random, 6, false);
        Results next = random_runs(random, 6, round % 2 == 0);
        const std::size_t slowed = random() % next.runs[0].rows.size();
        for (threadlat::Run& run : next.runs) {
            slow_down(run.rows[slowed], 1.6);
        }
        regressions += compare(base, next).gate == Gate::regression ? 1 : 0;
        for (int step = 0; step < 4; ++step) {
            threadlat::Run& run = next.runs.at(random() % next.runs.size());
            slow_down(run.rows.at(step % 2 == 0 ? slowed : random() % run.rows.size()),
                      std::uniform_real_distribution(1.0, 30.0)(random));
            ASSERT_NE(compare(base, next).gate, Gate::pass) << round;
        }
    }
    EXPECT_GE(regressions, 12);
}

TEST(Gate, DoesNotPassWhenAQuarterOfTheRunsAreThreeTimesSlower) {
    Random random(3);
    for (const int runs : {4, 8, 40}) {
        const Results base = random_runs(random, runs, false);
        Results next = random_runs(random, runs, false);
        for (std::size_t run = 0; run < next.runs.size(); run += 4) {
            slow_down(next.runs[run].rows[0], 3);
        }
        EXPECT_NE(compare(base, next, {.tests = "wake"}).gate, Gate::pass) << runs;
    }
}

TEST(Measurements, LeaveOutASkippedRunButNeverASlowOne) {
    Random random(4);
    Results results = random_runs(random, 8, false);
    results.runs[0].rows[0].verdict = {.status = Status::skipped, .reason = reasons::pin_failed};
    slow_down(results.runs[1].rows[0], 100);
    const Overview overview = overview_of(results);
    const Headline& headline = *std::ranges::find(overview.headlines, "wake-sleeping", &Headline::id);
    EXPECT_NEAR(headline.ns.value(), 6000, 300);
    EXPECT_EQ(headline.left_out.count, 1U);
    EXPECT_EQ(overview.find(sleeper_key())->runs.used.size(), 7U);
    EXPECT_THAT(overview.findings, testing::Contains(says(testing::ContainsRegex("Waking a sleeping thread takes " +
                                                                                 format_time(headline.ns.value()) +
                                                                                 ".*1 of 8 runs are left out"))));
}

TEST(Measurements, KeepApartRunsThatCannotBePooledAndNameWhatDiffers) {
    const auto warnings_after = [](const std::function<void(threadlat::Run&)>& change) {
        Random random(5);
        Results results = random_runs(random, 3, false);
        change(results.runs[0]);
        const Measurements measurements = measurements_of(results);
        EXPECT_EQ(measurements.find(sleeper_key())->runs.used.size(), 2U);
        EXPECT_EQ(compare(random_runs(random, 3, false), results, {.limit = 5}).gate, Gate::inconclusive);
        return measurements.warnings;
    };
    const auto naming = [](const char* code, const char* text) {
        return ElementsAre(testing::AllOf(has_code(code), testing::Field(&Notice::text, HasSubstr(text))));
    };
    EXPECT_THAT(warnings_after([](threadlat::Run& run) { run.header.machine["kernel"] = "Linux 7"; }),
                naming("mixed-runs", "Linux 7"));
    EXPECT_THAT(warnings_after([](threadlat::Run& run) { run.header.topology.model = "Other"; }),
                naming("mixed-machines", "Other"));
    EXPECT_THAT(warnings_after([](threadlat::Run& run) { run.rows[0].figures.set(Figure::method, 9); }),
                naming("mixed-runs", "another method"));
}

TEST(Measurements, KeepApartRunsWithAnotherThresholdForStalls) {
    Results results = fold_all(stall_run({{}}));
    results.runs.push_back(results.runs[0]);
    results.runs[1].header.started = "2026-02-01T00:00:00Z";
    results.runs[1].rows.at(0).figures.set(Figure::threshold, 50'000);
    EXPECT_EQ(measurements_of(results).rows.at(0).runs.omissions().reason().text(), "other-threshold");
}

TEST(Measurements, OfTwoMachinesThatStartedInOneSecondStayApartInACsv) {
    const std::string first = "run,test,metric,status,p50_ns,started,cpu_model,reason,placement,threads,clients,gap_ns,"
                              "hold_ns,load,priority,think_ns\n1,wake.pipe,latency,ok,5,2026-01-01T00:00:00Z,One\n";
    const Results two_models = read_text(first + "1,wake.pipe,latency,ok,7,2026-01-01T00:00:00Z,Other\n");
    EXPECT_THAT(measurements_of(two_models).warnings, ElementsAre(has_code("mixed-machines")));
    EXPECT_EQ(read_text(first + "1,wake.pipe,latency,ok,7,2026-01-01T00:00:00Z,One\n").runs.size(), 2U);
    EXPECT_EQ(read_text(first + "1,wake.pipe,latency,ok,5,2026-01-01T00:00:00Z,One\n").runs.size(), 1U);
}

TEST(Findings, SpeakOfTheHeadlinesRowOrElseNameTheirSetting) {
    Random random(6);
    const auto with_gaps = [&random](std::initializer_list<std::int64_t> gaps) {
        std::vector<Record> records{RunHeader{}};
        for (const std::int64_t gap : gaps) {
            records.emplace_back(noisy_slice(sleeper_key(gap), gap == 0 ? 2000 : 9000, random, 40, 0.001));
            records.emplace_back(noisy_slice(sleeper_key(gap, "wake.spin"), 100, random));
        }
        return sentence(overview_of(fold_all(records)).findings.at(0));
    };
    EXPECT_THAT(with_gaps({0, 100'000}), testing::AnyOf(HasSubstr("takes 8.9"), HasSubstr("takes 9.0")));
    EXPECT_THAT(with_gaps({0}), HasSubstr("with no idling"));
}

} // namespace
} // namespace threadlat
