// What threadlat does, and says, because the machine runs Windows.
#include "core/model/row_figures.h"
#include "core/questions/reports.h"
#include "core/wording/sentence.h"
#include "tests/models/model_run.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat::models {
namespace {

using testing::HasSubstr;
using testing::Not;

Results run_on_model(std::string_view machine, const Facts& options) {
    return ModelRun(model_machine(machine), options).results();
}

std::string answer_in(const Results& results) { return sentence(report_of(test::overview_of(results)).finding); }

TEST(ModelWindows, APlainSleepGetsTimeForAllItsSamplesAndAvoidsCpuZero) {
    const Results results = run_on_model("windows-desktop", {{"tests", "timer.sleep"}, {"samples", "50"}});
    const Row& row = results.runs.front().rows.front();
    EXPECT_EQ(row.figures[Figure::samples], 50);
    EXPECT_GT(row.figures[Figure::p50], 10e6);
    EXPECT_EQ(row.key.cpu_a, 2U) << "CPU 1 is CPU 0's sibling";
}

TEST(ModelWindows, TheAdviceOnFramesNamesItsConditions) {
    EXPECT_THAT(answer_in(run_on_model("windows-desktop", {{"scenario", "frames"}})),
                HasSubstr("CPU 2, with EcoQoS off"));
    EXPECT_THAT(answer_in(run_on_model("desktop", {{"scenario", "frames"}})), Not(HasSubstr("EcoQoS")));
}

TEST(ModelWindows, ADriversStallsPointToLatencyMon) {
    EXPECT_THAT(answer_in(run_on_model("windows-desktop", {{"scenario", "stalls"}, {"cpus", "0"}})),
                HasSubstr("LatencyMon"));
}

Results two_locks_on(std::string_view machine, const std::string& other) {
    return run_on_model(
        machine, {{"scenario", "locks"}, {"tests", "contention.std-mutex,contention." + other}, {"threads", "2"}});
}

TEST(ModelWindows, ALockThatMsvcBuildsOtherwiseNamesItsLibraryAndIsNeverAdvised) {
    for (const std::string library : {"libc++", "MSVC STL"}) {
        Results results = two_locks_on("windows-desktop", "std-shared-mutex");
        for (auto& run : results.runs) {
            std::erase_if(run.rows,
                          [](const Row& row) { return row.key.threads() != 2U || row.key.metric != metrics::op; });
            for (Row& row : run.rows) {
                if (row.key.test == "contention.std-shared-mutex") { // By far the faster.
                    row.primitive = Word("std::shared_mutex (" + library + " 22)");
                    row.histogram = Histogram(std::vector<double>(100, 300));
                    row.figures = {};
                    set_distribution(row.figures, row.histogram);
                }
            }
        }
        const Report report = report_of(test::overview_of(results));
        const bool is_msvcs = library != "libc++";
        EXPECT_EQ(decision_of(report.finding), is_msvcs ? "Use std::shared_mutex" : "Keep std::mutex");
        EXPECT_EQ(std::get<BarChart>(report.blocks.front()).bars.front().label,
                  is_msvcs ? "std::shared_mutex" : "std::shared_mutex (libc++)");
    }
}

TEST(ModelWindows, AWaitOfTwoTimeSlicesStarvesNoThread) {
    Results results = two_locks_on("windows-server", "native-mutex");
    const auto answer_with = [&results](double longest_wait_ns) {
        for (auto& run : results.runs) {
            for (Row& row : run.rows) {
                if (row.key.metric == metrics::wait && row.key.threads() > 2U) {
                    row.histogram = Histogram(std::vector{100.0, longest_wait_ns});
                    set_distribution(row.figures, row.histogram);
                }
            }
        }
        return answer_in(results);
    };
    EXPECT_THAT(answer_with(375e6), Not(HasSubstr("starves")));
    EXPECT_THAT(answer_with(700e6), HasSubstr("starves"));
}

TEST(ModelWindows, AnEmulatedProgramAnswersInDoubt) {
    ModelMachine snapdragon = model_machine("windows-desktop");
    snapdragon.facts["emulated_on"] = "ARM64";
    for (const std::string question : {"pool", "locks", "stalls", "frames", "busy"}) {
        const std::string answer = answer_in(ModelRun(snapdragon, {{"scenario", question}}).results());
        EXPECT_THAT(answer, Not(HasSubstr("no answer"))) << question;
        EXPECT_THAT(answer, HasSubstr("in doubt: the program was emulated")) << question;
    }
}

} // namespace
} // namespace threadlat::models
