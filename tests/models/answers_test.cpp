// Answers that only a large, a mixed or a busy machine calls for.
#include "core/questions/reports.h"
#include "tests/models/model_run.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

namespace threadlat::models {
namespace {

using test::has_code;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

Results asked(const ModelMachine& machine, const Facts& options) { return ModelRun(machine, options).results(); }

Results asked(std::string_view machine, const std::string& scenario) {
    return asked(model_machine(machine), {{"scenario", scenario}});
}

std::string card_of(const Results& results) { return sentence(report_of(test::overview_of(results)).finding); }

TEST(ModelAnswers, ADesktopsDiesAreGroupsWithTheirCaches) {
    const Results results = asked("desktop", "map");
    const Report card = report_of(test::overview_of(results));
    EXPECT_THAT(sentence(card.finding), HasSubstr("CCX 0 has the largest L3"));
    ASSERT_EQ(card.blocks_of<Table>().at(0).rows.size(), 2U);
    EXPECT_THAT(card.blocks_of<Table>().at(0).rows[0], testing::IsSupersetOf({"96 MB", "0-7,16-23", "0xFF00FF"}));
    EXPECT_THAT(card.blocks_of<Table>().at(0).rows[1], testing::IsSupersetOf({"32 MB", "8-15,24-31", "0xFF00FF00"}));
}

TEST(ModelAnswers, CoresOutsideTheL3AreTheFarOnesAndNoFaultOfTheTopology) {
    const Results results = asked("hybrid-laptop", "map");
    EXPECT_THAT(card_of(results), HasSubstr("on CPUs 0-11"));
    EXPECT_THAT(card_of(results), HasSubstr("to CPUs 20-21, which are the farthest"));
    EXPECT_EQ(test::said(results, "unseen-structure"), "");
}

TEST(ModelAnswers, ADeepIdleLeadsTheDefaultCard) {
    EXPECT_THAT(card_of(asked("hybrid-laptop", "overview")), testing::ContainsRegex("and 3[0-9]+ µs after 10 ms idle"));
}

TEST(ModelAnswers, TheDefaultRunSaysHowALockScales) {
    const std::string text = test::said(asked("desktop", "overview"), "lock-scaling");
    EXPECT_THAT(text, HasSubstr("std::mutex does most with 1 thread"));
    EXPECT_THAT(text, HasSubstr("From 8 threads in one CCX to 16 in more"));
}

TEST(ModelAnswers, TheLockThatLeadsNeitherStarvesNorCollapses) {
    for (const std::string threads : {"8", "30"}) {
        const Results results = asked(model_machine("desktop"), {{"scenario", "locks"}, {"threads", threads}});
        const Report card = report_of(test::overview_of(results));
        const std::vector<Bar> bars = card.blocks_of<BarChart>().at(0).bars;
        const Bar& fastest = bars.at(0);
        const auto chosen = std::ranges::find(bars, true, &Bar::is_chosen);
        EXPECT_THAT(chosen->remark, Not(testing::ContainsRegex("starves|collapses"))) << threads;
        EXPECT_EQ(fastest.remark.find("starves") != std::string::npos, threads == "30");
    }
}

TEST(ModelAnswers, ABrowserDoesNotChangeTheLock) {
    for (const std::string machine : {"desktop", "hybrid-laptop", "windows-desktop"}) {
        const auto decision_on = [](const std::string& name) {
            return decision_of(report_of(test::overview_of(asked(name, "locks"))).finding);
        };
        EXPECT_EQ(decision_on(machine + "-with-browser"), decision_on(machine)) << machine;
    }
}

TEST(ModelAnswers, ASampleWithFewSiblingsAgreesWithTheTopology) {
    EXPECT_EQ(test::said(asked("server", "map"), "unseen-structure"), "");
}

TEST(ModelAnswers, APoolThatWasAlwaysDisturbedGetsAnAnswerInDoubt) {
    Results results = asked("desktop", "pool");
    for (auto& run : results.runs) {
        for (Row& row : run.rows) {
            row.verdict = {.status = Status::suspect, .reason = reasons::shared_cpu, .note = "."};
        }
    }
    EXPECT_THAT(card_of(results), HasSubstr("For 7 workers"));
    EXPECT_THAT(card_of(results), HasSubstr("This is in doubt"));
}

TEST(ModelAnswers, ASpinThatIsFasterThanTheClockShowsStillGivesTheLeastLatency) {
    ModelMachine machine = model_machine("desktop");
    machine.clock_step_ns = 1000;
    EXPECT_THAT(card_of(asked(machine, {{"scenario", "pool"}, {"threads", "1"}})), HasSubstr("for the least latency"));
}

TEST(ModelAnswers, StallsWatchIsolatedCpusAndLeadWithTheQuietOnes) {
    const Results results = asked("server-with-browser", "stalls");
    const Report card = report_of(test::overview_of(results));
    EXPECT_EQ(results.header().cpus.size(), 384U);
    EXPECT_THAT(std::get<as::Cpus>(card.finding.data.at("cpus")).list, testing::IsSupersetOf({88U, 95U, 287U}));
    EXPECT_THAT(card.blocks_of<Table>().at(0).rows, Contains(Contains(HasSubstr("browser"))));
}

TEST(ModelAnswers, TheGateCanJudgeSmtOnAgainstSmtOff) {
    const ModelMachine& with_smt = model_machine("desktop");
    ModelMachine without = with_smt;
    without.topology = restricted_to(with_smt.topology, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
    without.facts["smt"] = "off";
    const Facts gate{{"scenario", "gate"}, {"repeat", "20"}};
    const Results before = asked(with_smt, gate);
    const Results after = asked(without, gate);
    const Comparison comparison = test::compare(before, after);
    for (const ComparedRow& row : comparison.rows) {
        EXPECT_TRUE(row.ratio.has_value()) << describe(row.key);
    }
    EXPECT_EQ(comparison.gate, Gate::pass);
}

TEST(ModelAnswers, TheGateKeepsItsMapSmallWhateverCpusAreNamed) {
    const Results results = asked(model_machine("server"), {{"scenario", "gate"}, {"repeat", "1"}, {"cpus", "0-383"}});
    EXPECT_LE(test::tiered_map(results, usual_map_test).latencies.size(), 32U);
    EXPECT_THAT(results.warnings, Contains(has_code("sampled-map")));
}

} // namespace
} // namespace threadlat::models
