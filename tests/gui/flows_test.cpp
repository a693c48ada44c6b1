#include "app/gui/pages/row_model.h"
#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/theme.h"
#include "platform/environment.h"
#include "platform/interrupt.h"
#include "tests/gui/window.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QMimeData>
#include <QTableView>
#include <QTextBrowser>
#include <QToolButton>
#include <QXmlStreamReader>

namespace threadlat::gui {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::Not;

TEST_F(Window, RunMeasuresSavesAndExportsWhatShowWouldGive) {
    find<RunForm>().set_option("tests", "contention.atomic-add,timer.sleep");
    find<RunForm>().set_option("time", "30ms");
    press("Run");
    ASSERT_TRUE(window->session().is_busy());
    ASSERT_TRUE(becomes_idle());
    EXPECT_EQ(error(), "");
    EXPECT_FALSE(cdf_on("Contention").plot().curves.empty());
    EXPECT_FALSE(cdf_on("Timers").plot().curves.empty());
    const Results saved = read_text(exported("run.threadlat"));
    EXPECT_TRUE(saved.runs.at(0).complete);
    EXPECT_EQ(exported("run.csv"), csv_of(saved));

    restart();
    EXPECT_EQ(find<RunsList>().count(), 1);
    EXPECT_EQ(find<RunForm>().options().at("time"), "30ms");
}

TEST_F(Window, StopKeepsTheCurvesThatHadGrown) {
    find<RunForm>().set_option("tests", "timer.sleep");
    find<RunForm>().set_option("time", "600s");
    press("Run");
    ASSERT_TRUE(QTest::qWaitFor([&] { return view_called().accessibleDescription().contains("Curves: "); }, 60'000));
    press("Stop");
    ASSERT_TRUE(becomes_idle());
    EXPECT_EQ(tabs().tabText(tabs().currentIndex()), "Summary");
    EXPECT_FALSE(cdf_on("Timers").plot().curves.empty());
    EXPECT_THAT(exported("run.csv"), HasSubstr("incomplete"));
}

TEST_F(Window, ErrorsShowInTheWindowAndLeaveWhatWasThere) {
    const std::string text = to_text(whole_run(two_ccx_topology()));
    window->open({file_with("good.threadlat", text)});
    window->open({file_with("bad.csv", ",,,\n20,,,\n80,81,,,79\n82,83,21,\n")});
    EXPECT_THAT(error().toStdString(), HasSubstr("line 3"));
    find<RunForm>().set_option("gap", "soon");
    press("Run");
    EXPECT_THAT(error().toStdString(), HasSubstr("'soon'"));
    window->export_to(folder.filePath("no/such/folder.csv"));
    EXPECT_THAT(error().toStdString(), HasSubstr("folder.csv"));
    EXPECT_EQ(exported("still.csv"), csv_of(read_text(text)));
}

TEST_F(Window, TheTableIsTheLegendAndItsModelIsSound) {
    QMimeData dropped;
    dropped.setUrls({QUrl::fromLocalFile(file_with("a.threadlat", to_text(whole_run(two_ccx_topology()))))});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    QApplication::sendEvent(window.get(), &drop);
    auto& table = on_tab<QTableView>("Wake-up");
    const QAbstractItemModelTester tester(tabs().currentWidget()->findChild<RowModel*>(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    ASSERT_EQ(table.model()->rowCount(), 12);
    ASSERT_EQ(curve_names().size(), 6);
    table.setCurrentIndex(table.model()->index(1, 0));
    QTest::keyClick(&table, Qt::Key_Space);
    EXPECT_EQ(curve_names().size(), 7);
    table.sortByColumn(1, Qt::DescendingOrder);
    EXPECT_TRUE(table.model()->index(0, 0).data().toString().startsWith("pipe"));

    const auto& chart = explorer<CurveChart>();
    const Range whole = chart.x_range();
    QTest::keyClick(&view_called(), Qt::Key_Plus);
    EXPECT_LT(chart.x_range().span(), whole.span());
    QTest::keyClick(&view_called(), Qt::Key_0);
    EXPECT_EQ(chart.x_range(), whole);
}

TEST_F(Window, TwoRunsOverlayAndSayWhatChanged) {
    auto after = whole_run(two_ccx_topology(), "after", 2.6);
    std::get<RunHeader>(after[0]).machine["bios"] = "F12";
    window->open({file_with("a.threadlat", to_text(whole_run(two_ccx_topology(), "before"))),
                  file_with("b.threadlat", to_text(after))});
    EXPECT_THAT(on_tab<QTextBrowser>("Notes").toPlainText().toStdString(),
                testing::AllOf(HasSubstr("2.6 times slower"), HasSubstr("F12")));
    const auto& curves = cdf_on("Wake-up").plot().curves;
    ASSERT_GE(curves.size(), 2U);
    for (const Curve& curve : curves) {
        EXPECT_EQ(curve.colour, nth_colour(curve.name.endsWith("after") ? 1 : 0));
    }
    find<RunsList>().item(1)->setCheckState(Qt::Unchecked);
    EXPECT_EQ(find<RunsList>().shown().size(), 1U);
}

TEST_F(Window, WordsARemedyAsAControlAndNotAsAFlag) {
    window->open({file_with("a.threadlat", to_text(whole_run(two_ccx_topology()))),
                  file_with("b.threadlat", to_text(whole_run(two_ccx_topology())))});
    EXPECT_THAT(on_tab<QTextBrowser>("Notes").toPlainText().toStdString(),
                testing::AllOf(HasSubstr("Set “Repeats” to 8."), Not(HasSubstr("--"))));
}

TEST_F(Window, MarkupInALabelStaysText) {
    const std::string label = R"html(<img src=x onerror="a()"><b>&amp;</b>)html";
    window->open({file_with("a.threadlat", to_text(whole_run(two_ccx_topology(), label)))});
    EXPECT_THAT(words_on("Summary"), HasSubstr(label));
    EXPECT_THAT(exported("report.html"),
                testing::AllOf(Not(HasSubstr("<img src=x")), HasSubstr("&lt;img src=x"), Not(HasSubstr("http"))));
    cdf_on("Wake-up");
    QString text;
    QXmlStreamReader svg(QByteArray::fromStdString(exported("picture.svg")));
    while (!svg.atEnd()) {
        text += svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString() : QString();
        EXPECT_NE(svg.name(), u"img");
    }
    EXPECT_FALSE(svg.hasError());
    EXPECT_THAT(text.toStdString(), HasSubstr(label));
    EXPECT_THAT(exported("picture.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Window, EveryOptionReachesTheCopiedCommand) {
    for (const OptionHelp& option : run_options(catalogue)) {
        EXPECT_TRUE(option.name == "tests" || option.name == "scenario" ||
                    window->findChild<OptionField*>(qt(option.name)) != nullptr)
            << option.name;
    }
    find<RunForm>().set_option("tests", "wake,c2c.cas");
    find<RunForm>().set_option("preset", "thorough");
    QTest::keyClicks(&find<QLineEdit>("label"), "a $b");
    find<QAction>("copy-command").trigger();
    EXPECT_EQ(QApplication::clipboard()->text(),
              "threadlat --batch --tests wake,c2c.cas --preset thorough --label 'a $b'");
}

TEST_F(Window, CpusPickedOnTheStartPageGoIntoTheNextRun) {
    CpuList cpus = platform::inherited_cpus();
    if (cpus.size() < 2) {
        GTEST_SKIP() << "needs two CPUs";
    }
    DrawingView& view = view_called();
    for (int along = 0; along < view.width() && view.readout().target.empty(); along += 5) {
        point_at(view, QPointF(along, along));
    }
    ASSERT_EQ(view.readout().target.size(), 1U) << "the pointer should have met a CPU";
    std::erase(cpus, static_cast<CpuId>(view.readout().target.front()));
    QTest::keyClick(&view, Qt::Key_Return);
    EXPECT_EQ(find<RunForm>().options().at("cpus"), format_cpus(cpus));
}

TEST_F(Window, RenamingASavedRunKeepsAnyNameAndNeverReplacesAnother) {
    const RunStore store(folder.filePath("runs"));
    store.start("one").append(whole_run(two_ccx_topology()));
    const QString other = store.start("two").path;
    const QString renamed = store.rename(other, "../a/b: 100% é");
    EXPECT_EQ(QFileInfo(renamed).path(), folder.filePath("runs"));
    EXPECT_EQ(RunStore::name_of(renamed), "../a/b: 100% é");
    EXPECT_THROW(static_cast<void>(store.rename(renamed, "one")), std::runtime_error);
    EXPECT_EQ(RunStore::name_of(store.start("one").path), "one (2)");
}

TEST_F(Window, ReleasedSettingsStillApply) {
    const QSettings sample(QString::fromStdString(platform::path_to_utf8(source_path("tests/samples/settings-1.ini"))),
                           QSettings::IniFormat);
    find<RunForm>().restore(sample);
    EXPECT_EQ(find<RunForm>().options(), (Facts{{"gap", "0,50us"}, {"preset", "standard"}, {"tests", "wake,c2c.cas"}}));
}

} // namespace
} // namespace threadlat::gui

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", threadlat::platform::headless_qt_platform());
    threadlat::platform::survive_write_errors();
    testing::InitGoogleTest(&argc, argv);
    const QApplication application(argc, argv);
    threadlat::gui::apply_theme(threadlat::gui::Theme::light);
    return RUN_ALL_TESTS();
}
