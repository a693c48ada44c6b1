#include "core/analysis/compare/changes.h"
#include "core/analysis/compare/comparison.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace test;
using testing::Contains;
using testing::Field;

/// Runs whose rows vary by 4% from process to process.
Results runs_of(Random& random, std::uint32_t rows, double factor = 1, int repeats = 8) {
    std::lognormal_distribution noise(0.0, 0.04);
    Results results;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        Run& run = results.runs.emplace_back(Run{.header = {.machine = {{"kernel", "6.1"}}}});
        for (std::uint32_t threads = 1; threads <= rows; ++threads) {
            Row& row = run.rows.emplace_back(
                Row{.key = {.test = threads == 1 ? "contention.atomic-add" : "contention.cas-loop",
                            .metric = metrics::op,
                            .setting = {{sweeps::threads, threads}}}});
            row.figures.set(Figure::p50, 10 * noise(random) * (threads == 1 ? factor : 1));
            row.figures.set(Figure::method, 1);
        }
    }
    return results;
}

Comparison after(const std::function<void(Run&)>& change, const CompareOptions& options = {}) {
    Random random(1);
    const Results base = runs_of(random, 2);
    Results next = base;
    std::ranges::for_each(next.runs, change);
    return compare(base, next, options);
}

TEST(Gate, PassesTheUnchangedAndCatchesTheSlower) {
    Random random(1);
    int passed = 0;
    for (int round = 0; round < 20; ++round) {
        const Results base = runs_of(random, 2);
        passed += compare(base, runs_of(random, 2), {}).gate == Gate::pass ? 1 : 0;
        EXPECT_EQ(compare(base, runs_of(random, 2, 1.5), {}).gate, Gate::regression);
    }
    EXPECT_GE(passed, 18);
}

TEST(Gate, AllowsForTheNumberOfRows) {
    Random random(2);
    int alarms = 0;
    for (int round = 0; round < 12; ++round) { // With no margin at all, and 50 chances each time.
        alarms += compare(runs_of(random, 50), runs_of(random, 50), {.limit = 0}).gate == Gate::regression ? 1 : 0;
    }
    EXPECT_LE(alarms, 2);
}

TEST(Compare, SaysWhyARatioMeansLittle) {
    const Results base = fold_all(whole_run(two_ccx_topology()));
    Results next = fold_all(whole_run(two_ccx_topology(), "", 2));
    for (Row& row : next.runs[0].rows) {
        row.verdict.status = Status::suspect;
    }
    const Comparison comparison = compare(base, next, {.tests = "c2c"});
    EXPECT_THAT(describe_change(comparison.rows.at(4)), testing::HasSubstr("in doubt"));
    EXPECT_THAT(findings_of(comparison), testing::Not(Contains(test::has_code("tier-change"))));
}

TEST(Compare, NeverSetsSiblingsAgainstWholeCores) {
    const auto map_of = [](const CpuList& cpus) {
        return fold_all(whole_run(restricted_to(two_ccx_topology(), cpus)));
    };
    const Comparison comparison =
        compare(map_of({0, 1, 2, 3, 16, 17, 18, 19}), map_of({0, 1, 2, 3, 8, 9, 10, 11}), {.tests = "c2c"});
    EXPECT_EQ(comparison.rows.at(0).ratio, std::nullopt);
    EXPECT_NEAR(comparison.rows.at(1).ratio.value(), 1, 0.15);
}

TEST(Gate, NeverPassesWhatItCannotSee) {
    EXPECT_EQ(after([](auto&) {}).gate, Gate::pass);
    const Comparison failed = after([](auto& run) { run.rows[0].verdict.status = Status::failed; });
    EXPECT_EQ(failed.gate, Gate::regression);
    EXPECT_EQ(failed.rows[0].change, Change::failed);
    const Comparison missing = after([](auto& run) { run.rows.pop_front(); });
    EXPECT_EQ(missing.gate, Gate::inconclusive);
    EXPECT_EQ(missing.rows[0].change, Change::missing);
    EXPECT_THAT(findings_of(missing), Contains(Field(&Finding::remedy, by_option("tests", "contention.cas-loop"))));
    EXPECT_EQ(after([](auto& run) { run.rows.pop_front(); }, {.tests = "*cas-loop"}).gate, Gate::pass);
    EXPECT_EQ(after([](auto& run) { run.rows[0].verdict.status = Status::skipped; }).gate, Gate::inconclusive);
    EXPECT_EQ(after([](auto& run) { run.rows[0].verdict.status = Status::suspect; }).gate, Gate::inconclusive);
    EXPECT_EQ(after([](auto& run) { run.rows[0].figures.set(Figure::method, 2); }).gate, Gate::inconclusive);
    EXPECT_EQ(after([](auto&) {}, {.stat = Figure::p999}).gate, Gate::inconclusive);
    EXPECT_EQ(after([](auto&) {}, {.tests = "io", .known_tests = catalogue().test_list()}).gate, Gate::inconclusive);
}

/// Six runs of one row, read back from their CSV or their result file. Each sample of a run is the same.
Results planted(double ns, double step_ns, const std::function<void(std::vector<Record>&, int)>& change = {},
                bool as_csv = true) {
    std::vector<Record> records;
    for (int run = 0; run < 6; ++run) {
        records.emplace_back(RunHeader{.started = "2026-01-31T14:02:0" + std::to_string(run)});
        records.emplace_back(Calibration{.step_ns = step_ns});
        records.emplace_back(
            Slice{.key = {.test = "wake.spin", .metric = metrics::cost}, .histogram = Histogram(std::vector(50, ns))});
        if (change) {
            change(records, run);
        }
        records.emplace_back(RunEnd{.complete = true});
    }
    return read_text(as_csv ? csv_of(fold_all(records)) : to_text(records));
}

TEST(Gate, JudgesByTheMeanWhereTheClockCannotResolveTheMedian) {
    const auto slow_in = [](std::size_t samples) { // The others read one step less.
        return planted(20, 10, [samples](std::vector<Record>& records, int) {
            std::vector values(50, 20.0);
            std::fill_n(values.begin(), samples, 30.0);
            std::get<Slice>(records.back()).histogram = Histogram(values);
        });
    };
    const ComparedRow hidden = compare(slow_in(2), slow_in(22)).rows.at(0);
    EXPECT_EQ(hidden.stat, Figure::mean);
    EXPECT_EQ(hidden.gate, Gate::regression) << "though both medians are 20 ns";
    EXPECT_EQ(compare(slow_in(24), slow_in(26)).gate, Gate::pass) << "though the median went from 20 ns to 30";
    EXPECT_EQ(compare(planted(5000, 10), planted(5000, 10)).rows.at(0).stat, Figure::p50);
}

TEST(Gate, NeitherPassesNorFailsAMedianThatOneStepOfTheClockCouldExplain) {
    const auto row = [](double base, double next) {
        return compare(planted(base, 10), planted(next, 10), {.stat = Figure::p50}).rows.at(0);
    };
    for (const double ns : {0.0, 10.0, 30.0}) {
        EXPECT_EQ(row(ns, ns).gate, Gate::inconclusive);
        EXPECT_GT(row(ns, ns).interval.value().high, 1.33);
        EXPECT_LT(row(ns, ns).interval.value().low, 0.76);
    }
    EXPECT_EQ(row(30, 40).change, Change::inconclusive) << "one step can be the least of changes";
    EXPECT_NE(row(40, 30).change, Change::faster);
    EXPECT_EQ(row(30, 50).gate, Gate::regression);
}

TEST(Gate, DoesNotTakeAnotherProgramForARegressionOrLetItHideOne) {
    const auto beside_load = [](double ns) {
        return planted(ns, 0.1, [](auto& records, int) { records.emplace_back(Notice{.code = warnings::other_load}); });
    };
    const Comparison slowed = compare(planted(200, 0.1), beside_load(340), {});
    EXPECT_EQ(slowed.gate, Gate::inconclusive);
    EXPECT_NEAR(slowed.rows.at(0).ratio.value(), 1.7, 0.02);
    EXPECT_THAT(findings_of(slowed), Contains(says(testing::HasSubstr("Other programs were busy after the change"))));
    EXPECT_EQ(compare(planted(200, 0.1), beside_load(200), {}).gate, Gate::pass);
    EXPECT_EQ(compare(beside_load(340), planted(340, 0.1), {}).gate, Gate::inconclusive);
    EXPECT_EQ(compare(beside_load(200), planted(340, 0.1), {}).gate, Gate::regression);
    EXPECT_EQ(compare(beside_load(200), beside_load(300), {}).gate, Gate::regression);
}

TEST(Gate, CountsTheRunsThatSharedTheirCpu) {
    const auto shared_in = [](int runs) {
        return planted(200, 0.1, [runs](std::vector<Record>& records, int run) {
            if (run < runs) {
                auto& slice = std::get<Slice>(records.back());
                slice.histogram = Histogram(std::vector(50, 200.0 * 64));
                slice.verdict = {.status = Status::suspect, .reason = reasons::shared_cpu};
            }
        });
    };
    for (int runs = 1; runs <= 6; ++runs) {
        const Comparison comparison = compare(planted(200, 0.1), shared_in(runs), {});
        EXPECT_NEAR(comparison.rows.at(0).ratio.value() / std::pow(2, runs), 1, 0.01);
        EXPECT_EQ(comparison.gate, Gate::inconclusive);
        EXPECT_EQ(comparison.rows.at(0).new_left_out.count, 0U);
    }
}

TEST(Comparison, OfSingleRunsGivesRatiosAndAsksForRepeats) {
    Random random(3);
    const Comparison comparison = compare(runs_of(random, 1, 1, 1), runs_of(random, 1, 3, 1), {});
    EXPECT_NEAR(comparison.rows[0].ratio.value(), 3, 0.5);
    EXPECT_FALSE(comparison.rows[0].interval);
    EXPECT_EQ(comparison.gate, Gate::inconclusive);
    EXPECT_THAT(findings_of(comparison), Contains(test::has_code("use-repeat")));
}

TEST(Comparison, SaysSoWhenTheTwoMeasuredDifferentTests) {
    Random random(5);
    const auto of = [&](const char* id) {
        return fold_all({RunHeader{}, noisy_slice({.test = id, .metric = metrics::latency}, 100, random)});
    };
    const Comparison comparison = compare(of("wake.spin"), of("wake.pipe"), {});
    EXPECT_EQ(comparison.gate, Gate::inconclusive);
    EXPECT_EQ(describe_gate(comparison), "The two have no measurement in common.");
    EXPECT_THAT(findings_of(comparison), testing::ElementsAre(test::has_code("cannot-tell")));
    EXPECT_EQ(comparison.rows.size(), 2U);
}

TEST(Comparison, ListsWhatChangedAndMatchesAPlacementWhicheverCpusItChose) {
    EXPECT_THAT(after([](auto& run) { run.header.machine["kernel"] = "6.2"; }).changes,
                testing::ElementsAre(testing::FieldsAre("kernel", "6.1", "6.2")));
    Random random(4);
    const auto on = [&](CpuId cpu) {
        return fold_all({RunHeader{}, noisy_slice({.test = "wake.spin",
                                                   .metric = metrics::latency,
                                                   .setting = {{sweeps::placement, "near"}},
                                                   .cpu_a = 0,
                                                   .cpu_b = cpu},
                                                  100, random)});
    };
    EXPECT_THAT(compare(on(1), on(2), {.stat = Figure::p50}).rows,
                testing::ElementsAre(Field(&ComparedRow::ratio, testing::Optional(testing::DoubleNear(1, 0.05)))));
}

TEST(Comparison, OfMapsGoesByTier) {
    const Comparison comparison = compare(fold_all(whole_run(two_ccx_topology())),
                                          fold_all(whole_run(two_ccx_topology(), "", 2.6, 2)), {.tests = "c2c"});
    ASSERT_EQ(comparison.rows.size(), 6U) << "three tiers, each with its p99";
    EXPECT_EQ(comparison.rows[4].relation, "package");
    EXPECT_THAT(sentence(findings_of(comparison).at(1)), testing::HasSubstr("inside one CCX barely changed"));
    EXPECT_THAT(sentence(findings_of(comparison).at(2)), testing::HasSubstr("across CCXs became 2.6 times slower"));
}

TEST(Comparison, DoesNotStateATiersChangeAsAFactWhenTheRunsDisagree) {
    const auto with_crossings = [](std::initializer_list<double> factors) {
        Results results;
        for (const double factor : factors) {
            results.runs.push_back(fold_all(whole_run(two_ccx_topology(), "", factor)).runs.at(0));
        }
        return results;
    };
    const auto crossing = [&](std::initializer_list<double> factors) {
        return sentence(
            findings_of(compare(with_crossings({1, 1.01, 1.02}), with_crossings(factors), {.tests = "c2c"})).at(2));
    };
    EXPECT_THAT(crossing({1, 2, 4}), testing::HasSubstr("read 2.0 times slower, which may be chance"));
    EXPECT_THAT(crossing({2, 2.02, 2.04}), testing::HasSubstr("became 2.0 times slower"));
}

TEST(Gate, SeesAFewPairsThatNoTiersMedianShows) {
    const auto map_with = [](double factor) {
        Results results;
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            results.runs.push_back(fold_all(whole_run(topology_of(8), "", 1, seed)).runs.at(0));
            Row& pair = results.runs.back().rows.at(3);
            pair.figures.set(Figure::p50, pair.figures[Figure::p50].value() * factor);
        }
        return results;
    };
    EXPECT_EQ(compare(map_with(1), map_with(1), {.tests = "c2c"}).gate, Gate::pass);
    const Comparison slowed = compare(map_with(1), map_with(3), {.tests = "c2c"});
    EXPECT_EQ(slowed.gate, Gate::regression);
    EXPECT_THAT(findings_of(slowed), Contains(says(testing::HasSubstr("CPUs 0 and 4"))));
}

TEST(Gate, DoesNotPassATailThatNewHasTooFewSamplesToShow) {
    const auto with_samples = [](std::size_t count) {
        return planted(200, 0.1, [count](std::vector<Record>& records, int) {
            std::get<Slice>(records.back()).histogram = Histogram(std::vector(count, 200.0));
        });
    };
    EXPECT_EQ(compare(with_samples(400), with_samples(50)).gate, Gate::inconclusive);
    EXPECT_EQ(compare(with_samples(400), with_samples(50), {.stat = Figure::p50}).gate, Gate::pass);
    EXPECT_THAT(
        findings_of(compare(with_samples(400), with_samples(400))),
        testing::ElementsAre(says(testing::HasSubstr(
            "10% slower (for a 99th percentile, twice as slow). They were judged by medians and 99th percentiles."))));
}

TEST(Gate, JudgesALockByItsThroughput) {
    const auto with_mean = [](double ns) {
        return [ns](threadlat::Run& run) { run.rows[0].figures.set(Figure::mean, ns); };
    };
    Random random(1);
    Results fast = runs_of(random, 1);
    Results slow = fast;
    std::ranges::for_each(fast.runs, with_mean(10));
    std::ranges::for_each(slow.runs, with_mean(12.7));
    EXPECT_EQ(compare(fast, slow).gate, Gate::regression);
    EXPECT_EQ(compare(slow, fast).rows.at(0).change, Change::faster);
    EXPECT_EQ(compare(fast, slow, {.stat = Figure::p50}).gate, Gate::pass);
}

TEST(Comparison, OfTwoChipsHasAVerdictOnlyWhenAsked) {
    const auto on_chip = [](const char* model, double ns) {
        Results results = planted(ns, 0.1);
        std::ranges::for_each(results.runs, [model](threadlat::Run& run) { run.header.topology.model = model; });
        return results;
    };
    const Comparison unasked = compare(on_chip("One", 100), on_chip("Other", 200));
    EXPECT_THAT(findings_of(unasked), testing::ElementsAre(has_code("side-by-side")));
    EXPECT_NEAR(unasked.rows.at(0).ratio.value(), 2, 0.02);
    EXPECT_EQ(compare(on_chip("One", 100), on_chip("Other", 200), {.wants_verdict = true}).gate, Gate::regression);
}

/// Twenty runs of one row for each time, a second apart. Each time has its own day.
Results sittings_at(std::initializer_list<double> times) {
    std::string csv = "run,test,metric,status,p50_ns,started\n";
    for (int day = 10; const double ns : times) {
        for (int run = 10; run < 30; ++run) {
            csv += fmt::format("1,wake.pipe,latency,ok,{},2026-01-{}T10:00:{}Z\n", ns + (run % 2), day, run);
        }
        ++day;
    }
    return read_text(csv);
}

TEST(Gate, AllowsForDriftAndForSittingsThatDisagree) {
    EXPECT_EQ(compare(sittings_at({1000}), sittings_at({1030})).rows.at(0).change, Change::same);
    EXPECT_EQ(compare(sittings_at({1000}), sittings_at({1200})).gate, Gate::regression);
    EXPECT_EQ(compare(sittings_at({1000, 1001, 999, 1002}), sittings_at({1200})).gate, Gate::regression);
    EXPECT_EQ(compare(sittings_at({850, 1150, 900, 1100}), sittings_at({1200})).rows.at(0).change,
              Change::inconclusive);
}

TEST(Gate, JudgesSidesThatTookTurnsByTheirPairs) {
    const auto side = [](double factor, const char* contest) {
        return planted(
            0, 0.001,
            [=](std::vector<Record>& records, int run) {
                std::get<Slice>(records.back()).histogram = Histogram(std::vector(50, factor * 1000 * (run + 1)));
                std::get<RunHeader>(records.at(records.size() - 3)).turn =
                    Turn{.contest = contest, .pair = static_cast<std::uint32_t>(run)};
            },
            false);
    };
    EXPECT_EQ(compare(side(1, "one"), side(1.05, "one")).rows.at(0).change, Change::slower);
    EXPECT_EQ(compare(side(1, "one"), side(1.05, "another")).rows.at(0).change, Change::inconclusive);
}

} // namespace
} // namespace threadlat
