// What is concluded from stalls: who makes them, how often, and whether a change has helped.

#include "core/exports/exports.h"
#include "core/questions/reports.h"
#include "core/report/markdown_writer.h"
#include "core/wording/sentence.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using namespace test;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Added to `stalls`, for five seconds.
std::vector<Stall> with_program(std::vector<Stall> stalls, const std::string& name, Nanoseconds length,
                                Nanoseconds period) {
    for (Nanoseconds at = 1ms; at < 5s; at += period) {
        stalls.push_back({.at = at, .length = length, .cause = StallCause::preempted, .culprit = Word(name)});
    }
    return stalls;
}

std::vector<Stall> background_stalls(Random& random, int count = 2000) {
    std::vector<Stall> stalls;
    for (; count > 0; --count) {
        stalls.push_back(
            {.at = Nanoseconds(random() % 5'000'000'000), .length = Nanoseconds(10'000 + (random() % 30'000))});
    }
    return stalls;
}

TEST(StallVerdict, GivesEachCpuItsFiguresAndCause) {
    const Results results = read_text(to_text(stall_run({{},
                                                         {{.at = 1s, .length = 4ms, .cause = StallCause::preempted},
                                                          {.at = 2s, .length = 1ms, .cause = StallCause::host}}})));
    EXPECT_THAT(said(results, "cpu-quiet"), HasSubstr("CPU 0 is quiet enough to pin to. CPU 0 had no stall in 4.00 s"));
    EXPECT_THAT(
        said(results, "cpu-not-quiet"),
        AllOf(HasSubstr(
                  "CPU 1 is not quiet: it had 0.5 stalls a second, the longest of 4.00 ms, and lost 0.12% of its time"),
              HasSubstr("lost 0.1% to unknown programs. The culprit is unknown"), HasSubstr("Quiet CPUs: 0."),
              HasSubstr("Quiet means no stall over 100 µs"), HasSubstr("80% of the time was watched")));
    EXPECT_EQ(results.runs[0].rows[0].verdict.status, Status::ok);
    EXPECT_EQ(results.runs[0].rows[0].figures[Figure::samples], 0);
    EXPECT_THAT(said(read_text(csv_of(results)), "cpu-not-quiet"),
                AllOf(HasSubstr("CPU 1 is not quiet"), HasSubstr("counting stalls over 10 µs")));
}

TEST(StallVerdict, NamesTheBusiestInterruptAndJudgesManyShortStallsByTheTimeLost) {
    const std::vector<Stall> many(1000, {.length = 20us, .cause = StallCause::interrupt});
    EXPECT_THAT(said(fold_all(stall_run({many})), "cpu-not-quiet"),
                AllOf(HasSubstr("Move interrupts off CPU 0"), HasSubstr("The busiest is “eth0”")));
    EXPECT_THAT(said(fold_all(stall_run({{many[0]}, {many[0]}})), "cpu-quiet"), HasSubstr("Quiet CPUs: 0-1."));
}

TEST(StallVerdict, ClaimsLessFromAHighThreshold) {
    std::vector<Record> records = stall_run({{}});
    for (Record& record : records) {
        if (auto* log = std::get_if<StallLog>(&record)) {
            log->totals.threshold = 25us;
        }
    }
    EXPECT_THAT(said(fold_all(records), "cpu-quiet"), HasSubstr("as far as this threshold can show"));
    const Comparison comparison = compare(fold_all(stall_run({{}})), read_text(csv_of(fold_all(records))));
    EXPECT_EQ(comparison.gate, Gate::inconclusive) << "the CSV keeps the threshold";
}

TEST(StallVerdict, LeadsWithTheLargerProgramAndGivesItsPeriod) {
    Random random(1);
    const auto stalls = with_program(with_program(background_stalls(random), "small", 500us, 43ms), "large", 2ms, 70ms);
    const Results results = read_text(to_text(stall_run({background_stalls(random, 20'000), stalls})));
    const Finding finding = report_of(overview_of(results)).finding;
    EXPECT_EQ(decision_of(finding), "Keep “large” off CPU 1");
    EXPECT_THAT(sentence(finding), AllOf(HasSubstr("once every 70.0 ms"), HasSubstr("in order: “large” and “small”")));
}

TEST(StallVerdict, AsksNobodyToMoveAThreadOfTheKernelAndNamesTheCpusThatItCannotJudge) {
    Results results = fold_all(stall_run({with_program({}, "ksoftirqd/0", 2ms, 70ms), {}}));
    results.runs[0].rows.at(1).verdict = {.status = Status::suspect, .reason = reasons::cpu_quota};
    EXPECT_THAT(said(results, "cpu-not-quiet"),
                AllOf(HasSubstr("Move the kernel's work off CPU 0"), HasSubstr("no verdict: 1.")));
}

TEST(StallVerdict, KeepsAProgramsNameText) {
    const std::string name = "=a|<b>*{cpu}*,\x1B";
    const Results results = read_text(to_text(stall_run({with_program({}, name, 2ms, 70ms)})));
    const auto written_as = [&results](const Export& format) {
        std::string text;
        format.write(to_export(results, catalogue().test_list()), [&text](std::string_view more) { text += more; });
        return text;
    };
    EXPECT_THAT(written_as(export_format("stalls")), HasSubstr(",preempted,\"'=a|<b>*{cpu}*,\xEF\xBF\xBD\",10000\n"));
    EXPECT_THAT(written_as(export_format("markdown")),
                AllOf(HasSubstr(R"(=a\|\<b\>\*{cpu}\*,)"), Not(HasSubstr("<b>")), Not(HasSubstr("\x1B"))));
}

Change change_in(const Comparison& comparison, Metric::Known metric) {
    return std::ranges::find(comparison.rows, Metric(metric), [](const ComparedRow& row) { return row.key.metric; })
        ->change;
}

TEST(StallComparison, StoppingAProgramIsAnImprovementAndStartingItARegression) {
    Random random(2);
    const Results with = fold_all(stall_run({with_program(background_stalls(random), "hog", 2ms, 70ms)}));
    const Results without = fold_all(stall_run({background_stalls(random)}));
    EXPECT_EQ(compare(without, with).gate, Gate::regression);
    for (const Metric::Known metric : {metrics::lost, metrics::lost_to_programs, metrics::worst}) {
        EXPECT_EQ(change_in(compare(with, without), metric), Change::faster) << metric.text;
    }
}

TEST(StallComparison, SeesNineStallsInTenGoAndPassesTwoQuietCpus) {
    Random random(3);
    const Comparison fewer = compare(fold_all(stall_run({background_stalls(random)})),
                                     fold_all(stall_run({background_stalls(random, 200)})));
    EXPECT_EQ(change_in(fewer, metrics::rate), Change::faster);
    EXPECT_EQ(fewer.gate, Gate::pass);
    EXPECT_EQ(compare(fold_all(stall_run({{}})), fold_all(stall_run({{}}))).gate, Gate::pass);
}

TEST(StallComparison, PassesNoWatchThatWasCutShortOrHasLostItsRuns) {
    const Results quiet = fold_all(stall_run({{}}));
    Results next = fold_all(stall_run({{}}));
    next.runs[0].rows.at(0).verdict = {.status = Status::suspect, .reason = reasons::incomplete};
    EXPECT_EQ(compare(quiet, next).gate, Gate::inconclusive);
    next.runs.push_back(quiet.runs[0]);
    next.runs[1].header.started = "2026-02-01T00:00:00Z";
    EXPECT_EQ(compare(quiet, next).gate, Gate::inconclusive);
}

TEST(StallComparison, BesideOtherTestsIsJudgedAsItIsAlone) {
    Random random(5);
    const auto beside_wakes = [&random](int stalls) {
        std::vector<Record> records = stall_run({background_stalls(random, stalls)});
        const Record header = records.front();
        for (int run = 0; run < 8; ++run) {
            const RowKey key{.test = "wake.pipe", .metric = metrics::latency};
            records.insert(records.end(), {header, noisy_slice(key, 5000, random), RunEnd{.complete = true}});
        }
        return fold_all(records);
    };
    const Results base = beside_wakes(2000);
    const Results same = beside_wakes(2000);
    EXPECT_EQ(compare(base, same).gate, compare(base, same, {.tests = "timer.stalls"}).gate);
    EXPECT_EQ(change_in(compare(base, same), metrics::lost), Change::inconclusive);
    EXPECT_EQ(compare(base, same, {.tests = "wake"}).gate, Gate::pass);
    EXPECT_EQ(compare(base, beside_wakes(20'000)).gate, Gate::regression);
}

TEST(StallComparison, SideBySideTheMachineThatLosesLessLeads) {
    Random random(6);
    const Results noisy = fold_all(stall_run({background_stalls(random)}));
    const Results quiet = fold_all(stall_run({{{.at = 1s, .length = 90us}}}));
    EXPECT_EQ(decision_of(report_of({{"noisy", overview_of(noisy)}, {"quiet", overview_of(quiet)}}).finding),
              "The fastest is quiet");
}

TEST(StallComparison, SeldomFindsAChangeBetweenLikeWatchesWithRareLongStalls) {
    Random random(4);
    const auto watch = [&random] {
        std::vector<Stall> stalls = background_stalls(random, 100);
        for (Stall& stall : stalls) {
            stall.length = stall.length * 1000 / static_cast<std::int64_t>(1 + (random() % 1000));
        }
        return fold_all(stall_run({stalls}));
    };
    int alarms = 0;
    for (int trial = 0; trial < 60; ++trial) {
        alarms += std::ranges::any_of(compare(watch(), watch()).rows, &ComparedRow::has_surely_changed) ? 1 : 0;
    }
    EXPECT_LE(alarms, 3);
}

} // namespace
} // namespace threadlat
