// What must hold of every comparison, on made-up runs whose noise, drift and changes the code does not know.

#include "core/questions/reports.h"
#include "core/wording/sentence.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace test;

/// One run of one row.
struct MadeUpRun {
    double median_ns = 0;
    double p99_ns = 0;
    double cache_line_ns = 0;
    bool is_disturbed = false;
};

using MadeUpSitting = std::vector<MadeUpRun>;
using MadeUpSide = std::vector<MadeUpSitting>;

double between(Random& random, double least, double most) {
    return std::uniform_real_distribution(least, most)(random);
}

MadeUpSitting steady_sitting(Random& random, double ns, double noise, std::size_t runs) {
    MadeUpSitting sitting(runs);
    for (MadeUpRun& run : sitting) {
        run.median_ns = ns * std::lognormal_distribution(0.0, noise)(random);
        run.p99_ns = 3 * run.median_ns;
    }
    return sitting;
}

/// In some of its runs the CPUs are far apart, in some another program runs, and in some the tail is long.
MadeUpSide eventful_side(Random& random, double ns) {
    MadeUpSide side(1 + (random() % 3));
    const std::array shares{between(random, -0.6, 0.9), between(random, -0.6, 0.6), between(random, -0.6, 0.4)};
    for (MadeUpSitting& sitting : side) {
        sitting = steady_sitting(random, ns, between(random, 0.004, 0.09), 2 + (random() % 25));
        for (MadeUpRun& run : sitting) {
            const double distance = between(random, 0, 1) < shares[0] ? 3.7 : 1;
            run.is_disturbed = between(random, 0, 1) < shares[1];
            run.cache_line_ns = 70 * distance;
            run.median_ns *= distance * (run.is_disturbed ? between(random, 1, 9) : 1);
            run.p99_ns = run.median_ns * (between(random, 0, 1) < shares[2] ? 41 : 3);
        }
    }
    return side;
}

/// Each sitting has a day of its own. With a contest, the runs are one side of an `ab`.
Results results_of(const MadeUpSide& side, const std::string& contest = "") {
    Results results;
    for (int day = 10; const MadeUpSitting& sitting : side) {
        for (int second = 0; const MadeUpRun& one : sitting) {
            threadlat::Run& run = results.runs.emplace_back();
            run.header.started = fmt::format("2026-03-{}T10:{:02}:{:02}Z", day, second / 60, second % 60);
            ++second;
            if (!contest.empty()) {
                run.header.turn = Turn{.contest = contest, .pair = static_cast<std::uint32_t>(results.runs.size())};
            }
            Row& row = run.rows.emplace_back(Row{.key = {.test = "wake.pipe", .metric = metrics::latency}});
            row.figures.set(Figure::p50, one.median_ns);
            row.figures.set(Figure::p99, one.p99_ns);
            row.figures.set(Figure::cache_line, one.cache_line_ns);
            if (one.is_disturbed) {
                row.verdict = {.status = Status::suspect, .reason = reasons::shared_cpu};
                run.busy_program = "indexer";
            }
        }
        ++day;
    }
    return results;
}

double geometric_mean_of(const MadeUpSide& side, double MadeUpRun::* figure) {
    double logarithms = 0;
    double count = 0;
    for (const MadeUpSitting& sitting : side) {
        for (const MadeUpRun& run : sitting) {
            logarithms += std::log(run.*figure);
            ++count;
        }
    }
    return std::exp(logarithms / count);
}

void expect_as_measured(const ComparedRow& row, const MadeUpSide& base, const MadeUpSide& next, double limit) {
    const auto figure = row.stat == Figure::p99 ? &MadeUpRun::p99_ns : &MadeUpRun::median_ns;
    const double ratio = geometric_mean_of(next, figure) / geometric_mean_of(base, figure);
    EXPECT_NEAR(row.base_ns.value() / geometric_mean_of(base, figure), 1, 1e-9);
    EXPECT_NEAR(row.ratio.value() / ratio, 1, 1e-9);
    EXPECT_LE(row.interval.value().low, ratio);
    EXPECT_GE(row.interval.value().high, ratio);
    EXPECT_TRUE(ratio <= limit ? row.gate != Gate::regression : row.gate != Gate::pass) << ratio;
}

TEST(ComparisonRules, TheRatioIsTheMeasuredOneAndNothingOverTheLimitPasses) {
    Random random(1);
    std::set<Gate> verdicts;
    for (int trial = 0; trial < 200; ++trial) {
        const MadeUpSide base = eventful_side(random, 5000);
        const MadeUpSide next = eventful_side(random, 5000 * between(random, 0.6, 1.9));
        const double limit = between(random, 0, 0.4);
        const std::string contest = trial % 2 == 0 ? "" : "one";
        const Comparison comparison = compare(results_of(base, contest), results_of(next, contest), {.limit = limit});
        ASSERT_EQ(comparison.rows.size(), 2U);
        expect_as_measured(comparison.rows[0], base, next, 1 + limit);
        expect_as_measured(comparison.rows[1], base, next, 2);
        verdicts.insert(comparison.gate);
        if (!contest.empty()) {
            EXPECT_THAT(condition_findings(comparison), testing::IsEmpty()) << "by turns, the host is never blamed";
        }
    }
    EXPECT_EQ(verdicts.size(), 3U);
}

TEST(ComparisonRules, AFurtherSittingThatAgreesNeverWeakensAVerdict) {
    Random random(2);
    int decided = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const double noise = between(random, 0.004, 0.17);
        const std::size_t runs = 3 + (random() % 40);
        std::array sides{MadeUpSide{steady_sitting(random, 5000, noise, runs)},
                         MadeUpSide{steady_sitting(random, 5000 * between(random, 0.8, 1.6), noise, runs)}};
        const Gate first = compare(results_of(sides[0]), results_of(sides[1])).gate;
        decided += first != Gate::inconclusive ? 1 : 0;
        for (int more = 0; more < 3 && first != Gate::inconclusive; ++more) {
            MadeUpSide& side = sides.at(random() % 2);
            side.push_back(side.front());
            ASSERT_EQ(compare(results_of(sides[0]), results_of(sides[1])).gate, first) << trial;
        }
    }
    EXPECT_GT(decided, 80);
}

TEST(ComparisonRules, ALargeChangeStaysSureWhenSittingsDifferByAFewPercent) {
    Random random(3);
    for (int trial = 0; trial < 50; ++trial) {
        const auto sitting = [&random](double ns) {
            return steady_sitting(random, ns * between(random, 0.97, 1.03), 0.02, 20);
        };
        const MadeUpSide base{sitting(5000), sitting(5000)};
        const MadeUpSide next{sitting(5000 * between(random, 1.45, 10))};
        ASSERT_EQ(compare(results_of(base), results_of(next)).gate, Gate::regression) << trial;
    }
}

TEST(ComparisonRules, DriftBetweenTwoSittingsIsSeldomCalledAChange) {
    Random random(4);
    std::lognormal_distribution drift(0.0, 0.034);
    int alarms = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const auto side = [&] { return results_of({steady_sitting(random, 5000 * drift(random), 0.07, 60)}); };
        alarms += std::ranges::any_of(compare(side(), side()).rows, &ComparedRow::has_surely_changed) ? 1 : 0;
    }
    EXPECT_LE(alarms, 10);
}

TEST(ComparisonRules, ByTurnsAChangeThatMovesTheProbeOrDisturbsItsRunsIsARegression) {
    Random random(5);
    MadeUpSitting before = steady_sitting(random, 7000, 0.03, 60);
    MadeUpSitting after = steady_sitting(random, 7000, 0.03, 60);
    for (std::size_t run = 0; run < after.size(); ++run) {
        const double factor = run % 2 == 0 ? 1.75 : 1;
        before[run].cache_line_ns = 70;
        after[run].cache_line_ns = 70 * factor;
        after[run].median_ns *= factor;
        after[run].is_disturbed = factor > 1;
    }
    const Comparison comparison = compare(results_of({before}, "one"), results_of({after}, "one"));
    EXPECT_NEAR(comparison.rows.at(0).ratio.value(), 1.32, 0.03);
    EXPECT_EQ(comparison.gate, Gate::regression);
    EXPECT_THAT(comparison.changes, testing::IsEmpty());
}

TEST(ComparisonRules, ACardLeadsWithATailThatHasGoneAndNamesTheProgramThatWasBusy) {
    Random random(6);
    MadeUpSitting beside_a_program = steady_sitting(random, 17'000, 0.05, 60);
    for (std::size_t run = 0; run < beside_a_program.size(); ++run) {
        beside_a_program[run].p99_ns *= 19;
        beside_a_program[run].is_disturbed = run % 3 != 0;
    }
    const Results base = results_of({beside_a_program});
    const Results next = results_of({steady_sitting(random, 17'000, 0.05, 60)});
    const Overview before = overview_of(base);
    const Overview after = overview_of(next);
    const Report card = report_of(compare(base, next), {{"a", before}, {"b", after}});
    EXPECT_THAT(
        reason_of(card.finding),
        testing::ContainsRegex("^The largest sure gain is in .*99th percentile.*busy before the change.*indexer"));
    EXPECT_THAT(card.blocks_of<BarChart>().at(0).bars,
                testing::ElementsAre(testing::_, testing::Field(&Bar::label, testing::EndsWith("99th percentile"))));
    EXPECT_THAT(card.blocks_of<Table>().at(0).rows,
                testing::ElementsAre(testing::ElementsAre("runs_beside_other_load", "67% (indexer)", "0%")));
}

TEST(ComparisonRules, NoRowVanishes) {
    const auto with = [](std::optional<Status> status) {
        Random random(7);
        Results results = results_of({steady_sitting(random, 5000, 0.01, 8)});
        for (threadlat::Run& run : results.runs) {
            if (status) {
                Row& row = run.rows.emplace_back(status == Status::ok ? run.rows.front()
                                                                      : Row{.verdict = {.status = *status}});
                row.key = {.test = "wake.event", .metric = metrics::latency};
            }
        }
        return results;
    };
    const std::array<std::optional<Status>, 4> states{Status::ok, Status::failed, Status::skipped, std::nullopt};
    for (std::size_t base = 0; base < states.size(); ++base) {
        for (std::size_t next = base < 2 ? 1 - base : 0; next < (base < 2 ? states.size() : 2); ++next) {
            const Comparison comparison = compare(with(states[base]), with(states[next]));
            EXPECT_NE(comparison.gate, Gate::pass) << base << next;
            EXPECT_THAT(findings_of(comparison), testing::Contains(says(testing::HasSubstr("wake.event"))))
                << base << next;
        }
    }
    const Comparison skipped = compare(with(Status::skipped), with(Status::skipped));
    EXPECT_EQ(skipped.gate, Gate::pass);
    EXPECT_THAT(skipped.warnings, testing::ElementsAre(has_code("skipped-rows")));
}

} // namespace
} // namespace threadlat
