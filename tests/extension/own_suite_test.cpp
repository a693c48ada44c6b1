// A suite with a sweep and a figure of its own, which nothing outside this file knows of. Given anything but
// GoogleTest's options, this program is the whole command with that suite added.
#include "app/cli/program.h"
#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/theme.h"
#include "core/files/input.h"
#include "core/questions/scenario.h"
#include "core/suites/stock_suites.h"
#include "platform/environment.h"
#include "platform/interrupt.h"
#include "tests/gui/window.h"

#include <QComboBox>
#include <QLineEdit>
#include <QProcess>

namespace threadlat::gui {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;

constexpr Sweep depth{.option = "depth",
                      .column = "sweep_depth",
                      .least = 1,
                      .most = 64,
                      .defaults = "1,8",
                      .example = "1,8,64",
                      .help = "How deep the calls go"};

constexpr Metric::Known unwinding{"unwinding"};
constexpr std::string_view time_per_level = "figure_per_level_ns";

void add_jobs(const Job& job, Planning& planning) {
    for (const Job& deep : planning.swept(job, depth)) {
        planning.add(deep);
    }
}

Timing timing(const Job& /*job*/, const RunSize& size) {
    return {.preset = {.time = size.scale * 10s, .samples = 100'000}, .sample = 100us};
}

/// Planted samples, so that the tests know what to expect: 1 µs for each level.
Outcome measure(const Bench& /*bench*/, const Job& job, const Budget& budget) {
    const auto ns = static_cast<double>(1000 * job.key.setting.number(depth).value());
    Series series{.samples = std::vector(budget.samples, ns)};
    series.tally.add(time_per_level, {.part = ns, .whole = ns / 1000});
    return {.series = {series}};
}

Catalogue with_own_suite() {
    std::vector<Suite> suites = stock_suites();
    suites.push_back({.id = "stack",
                      .title = "Stacks",
                      .description = "What a deep stack costs.",
                      .metrics = {{unwinding, "From a throw until its catch."}},
                      .sweeps = {&depth},
                      .views = {views::cdf, views::sweep},
                      .tests = {{.id = "stack.throw",
                                 .primitive = "throw",
                                 .description = "Throw through calls.",
                                 .metrics = {unwinding},
                                 .add_jobs = add_jobs,
                                 .timing = timing,
                                 .measure = one_job(measure)}}});
    return Catalogue(std::move(suites), all_recipes());
}

const Catalogue& own_catalogue() {
    static const Catalogue catalogue = with_own_suite();
    return catalogue;
}

class OwnSuite : public Window {
protected:
    OwnSuite() : Window(own_catalogue(), platform::executable_path()) {}

    /// What the program prints to both streams.
    std::string run(const std::filesystem::path& program, const char* line, int exit_code = 0) {
        QProcess process;
        process.setWorkingDirectory(folder.path());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(qt(platform::path_to_utf8(program)), QString::fromUtf8(line).split(u' '));
        EXPECT_TRUE(process.waitForFinished(120'000));
        std::string printed = process.readAll().toStdString();
        EXPECT_EQ(process.exitCode(), exit_code) << line << "\n" << printed;
        return printed;
    }

    std::string own(const char* line, int exit_code = 0) { return run(platform::executable_path(), line, exit_code); }
    std::string stock(const char* line, int exit_code = 0) { return run(stock_program(), line, exit_code); }
    std::string text_of(const char* name) {
        return test::file_text(platform::path_from_utf8(folder.filePath(name).toStdString()));
    }
};

TEST_F(OwnSuite, IsListedWithItsOptionAndItsLimits) {
    EXPECT_THAT(own("--list"), testing::ContainsRegex("stack.throw +Throw through calls."));
    EXPECT_THAT(own("--help"), AllOf(HasSubstr("--depth 1,8,64"), HasSubstr("Default: 1,8")));
    EXPECT_THAT(own("--batch --depth 65", 2), HasSubstr("from 1 to 64"));
}

TEST_F(OwnSuite, IsPlannedAndEstimatedByItsOwnTiming) {
    const Machine machine = inspect_machine();
    const PreparedRun prepared = prepare_run({{"tests", "stack"}, {"depth", "1,2,4"}}, machine, catalogue);
    const Plan plan = make_plan(prepared.request, machine.topology, machine.inherited, 1);
    ASSERT_EQ(plan.jobs.size(), 3U);
    EXPECT_EQ(describe_setting(plan.jobs[2].key), "depth 4");
    EXPECT_THAT(prepared.estimate, AllOf(testing::Gt(30s), testing::Lt(40s))) << "three jobs of 10 s, and the rests";
}

TEST_F(OwnSuite, IsRunSavedReadBackAndComparedWithOrWithoutTheSuite) {
    own("--batch --tests stack --samples 50 --repeat 3 --save a.threadlat --csv a.csv --raw raw.csv");
    EXPECT_THAT(text_of("a.threadlat"), HasSubstr(R"("format":2)"));
    EXPECT_THAT(text_of("a.csv"), HasSubstr(",threshold_ns,sweep_depth,figure_per_level_ns\n"));
    EXPECT_THAT(text_of("a.csv"), HasSubstr(",8,1000\n"));
    for (const char* line : {"show a.threadlat", "show a.csv"}) {
        EXPECT_THAT(stock(line), testing::ContainsRegex("per_level\n.*8.00 µs +1.00 µs\n")) << line;
    }
    EXPECT_THAT(text_of("raw.csv"), AllOf(HasSubstr(",think_ns,sweep_depth\n"), HasSubstr(",8000,,,,8\n")));
    EXPECT_THAT(own("show a.threadlat"), HasSubstr("Stacks"));
    for (const auto& program : {platform::executable_path(), stock_program()}) {
        for (const char* line : {"show a.threadlat", "show a.csv", "show raw.csv"}) {
            EXPECT_THAT(run(program, line), testing::ContainsRegex("depth 1 +1.00 µs.*depth 8 +8.00 µs")) << line;
        }
        run(program, "show a.threadlat --csv again.csv");
        EXPECT_EQ(text_of("again.csv"), text_of("a.csv"));
        EXPECT_THAT(run(program, "compare a.threadlat a.csv --tests stack --fail-above 200% --json"),
                    AllOf(HasSubstr(R"("sweep_depth":1})"), HasSubstr(R"("sweep_depth":8})")));
    }
    stock("plot a.threadlat --tests stack -o a.svg");
    EXPECT_THAT(text_of("a.svg"), AllOf(HasSubstr("cumulative distribution"), HasSubstr("against depth")));
}

TEST_F(OwnSuite, AddsNoColumnToARunWithoutItsSweep) {
    own("--batch --tests timer.sleep --samples 5 --save a.threadlat --csv a.csv");
    EXPECT_THAT(text_of("a.csv"), HasSubstr(",threshold_ns\n"));
}

TEST_F(OwnSuite, GetsAControlAndATab) {
    find<RunForm>().set_option("tests", "stack");
    find<RunForm>().set_option("samples", "50");
    QTest::keyClicks(&find<QLineEdit>("depth"), "2,4,16");
    press("Run");
    ASSERT_TRUE(becomes_idle());
    EXPECT_EQ(cdf_on("Stacks").plot().curves.size(), 3U);
    EXPECT_THAT(on_tab<RowTable>("Stacks").as_text(false).toStdString(), HasSubstr("\tper_level (ns)\t"));
    choose("View", "Against depth");
    DrawingView& view = view_called();
    EXPECT_EQ(point_at(view, view.drawing().explorer->area.topRight() + QPointF(-2, 2)), "depth 16 | 16.0 µs  throw");
}

TEST_F(Window, ShowsASuiteThatItLacksAmongAllRows) {
    test::Random random(1);
    const RowKey key{.test = "stack.throw", .metric = unwinding, .setting = {{depth, 8}}};
    window->open(
        {file_with("a.threadlat", test::to_text({RunHeader{.format = 2}, test::noisy_slice(key, 100, random)}))});
    const auto& curves = cdf_on("All rows").plot().curves;
    ASSERT_EQ(curves.size(), 1U);
    EXPECT_EQ(curves[0].name, "throw");
}

} // namespace
} // namespace threadlat::gui

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    using namespace threadlat;
    if (argc > 1 && !std::string_view(argv[1]).starts_with("--gtest")) {
        return cli::run_command(argc, argv, [] {
            return cli::Program{.catalogue = gui::with_own_suite(), .command = platform::executable_path()};
        });
    }
    qputenv("QT_QPA_PLATFORM", platform::headless_qt_platform());
    platform::survive_write_errors();
    testing::InitGoogleTest(&argc, argv);
    const QApplication application(argc, argv);
    gui::apply_theme(gui::Theme::light);
    return RUN_ALL_TESTS();
}
