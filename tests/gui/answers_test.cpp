// From a question to a card.

#include "app/gui/panels/file_dialogs.h"
#include "app/gui/plots/theme.h"
#include "app/gui/views/card.h"
#include "app/gui/views/views.h"
#include "core/topology/discovery.h"
#include "platform/measuring_mark.h"
#include "tests/gui/window.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QRadioButton>
#include <QSpinBox>
#include <QTextBrowser>
#include <QTimer>

namespace threadlat::gui {
namespace {

using namespace std::chrono_literals;
using namespace test;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string repeated(const std::string& label, double crossing, const std::string& bios = "F1") {
    std::string text;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        std::vector<Record> records = whole_run(synthetic_topology("l3:2 core:3 pu:1"), label, crossing, seed);
        std::get<RunHeader>(records[0]).machine["bios"] = bios;
        text += to_text(records);
    }
    return text;
}

TEST_F(Window, OpensOnTheQuestionsEachWithItsTime) {
    QTest::qWait(20);
    EXPECT_EQ(visible_tabs(), (QStringList{"Start", "Machine"}));
    auto& questions = find<QuestionList>();
    ASSERT_EQ(questions.count(), 8);
    EXPECT_EQ(find<RunForm>().options(), Facts{});
    for (int place = 0; place < questions.count(); ++place) {
        EXPECT_TRUE(questions.item(place)->data(Qt::UserRole).toString().contains(QRegularExpression("^\\d+ (s|min)")));
    }
    QTest::mouseClick(questions.viewport(), Qt::LeftButton, {}, questions.visualItemRect(questions.item(6)).center());
    EXPECT_EQ(find<RunForm>().options(), (Facts{{"scenario", "locks"}}));
    EXPECT_EQ(find<QLineEdit>("think").placeholderText(), "2us");
    restart();
    EXPECT_EQ(find<RunForm>().options(), (Facts{{"scenario", "locks"}}));
}

TEST_F(Window, TheContentionTabShowsLocksAndCountersTogetherInTheOrderOfTheirFigures) {
    const std::string csv = "test,metric,threads,hold_ns,status,samples,p50_ns\n"
                            "contention.ticket-spin,op,4,0,ok,7,9280000\n"
                            "contention.std-mutex,op,4,0,ok,900,119\n"
                            "contention.atomic-add,op,4,,ok,900,30\n"
                            "contention.std-mutex,op,1,0,ok,900,12\n"
                            "contention.atomic-add,op,1,,ok,900,5\n";
    window->open({file_with("run.csv", csv)});
    ASSERT_TRUE(becomes_idle());
    EXPECT_THAT(ranking_on("Contention"),
                testing::ContainsRegex("1  atomic add.*2  std::mutex.*3  spinning ticket lock"));
    for (const QComboBox* box : tabs().currentWidget()->findChildren<QComboBox*>()) {
        EXPECT_TRUE(box->accessibleName() != "Setting" || box->count() == 3) << "all, 1 thread and 4 threads";
    }
}

TEST_F(Window, ChangedOptionsShowAndABadOneMarksItsField) {
    find<QCheckBox>("memory").click();
    find<RunForm>().set_option("gap", "soon");
    EXPECT_EQ(find<RunForm>().options().at("load"), "none,memory");
    EXPECT_TRUE(find<QLabel>("estimate").text().endsWith("Idle time: soon · Background load: none,memory"));
    const auto problem = [this](const char* option) {
        return find<OptionField>(option).findChild<QLabel*>("problem")->text().toStdString();
    };
    EXPECT_THAT(problem("gap"), AllOf(HasSubstr("'soon'"), Not(HasSubstr("--"))));
    EXPECT_EQ(problem("hold"), "");
    press("Run");
    EXPECT_THAT(error().toStdString(), testing::StartsWith("Idle time: 'soon'"));
    press("Reset options");
    EXPECT_EQ(find<RunForm>().options(), Facts{});
    EXPECT_EQ(problem("gap"), "");
}

TEST_F(Window, TheCardHasTheHeadlinesAndSaveImageSavesThatCard) {
    window->open({file_with("a.threadlat", to_text(whole_run(two_ccx_topology())))});
    EXPECT_EQ(visible_tabs(), (QStringList{"Start", "Summary", "Wake-up", "Contention", "Core to core", "All rows",
                                           "Notes", "Machine"}));
    const Shown shown = find<RunsList>().shown();
    const std::string card = words_on("Summary");
    for (const char* id : {"wake-sleeping", "cache-line-near", "cache-line-far"}) {
        EXPECT_THAT(card, HasSubstr(format_time(shown[0]->overview().headline(id).ns.value())));
    }
    EXPECT_THAT(card, AllOf(HasSubstr("AMD Generated 16-Core"), HasSubstr("Starting a thread:  not measured"),
                            Not(testing::ContainsRegex("(wake|c2c|contention)\\.[a-z]"))));
    EXPECT_EQ(QImage::fromData(QByteArray::fromStdString(exported("card.png"))), to_image({card_of(shown)}));
    EXPECT_EQ(suggested_stem(shown), "threadlat-a");
}

TEST_F(Window, TwoRunsGiveTheComparisonCardAndThreeStandSideBySide) {
    window->open({file_with("a.threadlat", repeated("old", 1)), file_with("b.threadlat", repeated("new", 2.6, "F2"))});
    EXPECT_THAT(words_on("Summary"), AllOf(HasSubstr("From old to new"),
                                           testing::ContainsRegex("across L3 groups: from [^\n]*slower, 2.[5-7] times"),
                                           testing::ContainsRegex("Wake a spinner: from [^\n]*within the limit"),
                                           HasSubstr("bios\tF1\tF2")));
    window->open({folder.filePath("a.threadlat"), folder.filePath("b.threadlat"),
                  file_with("c.threadlat", repeated("third", 1))});
    EXPECT_EQ(find<RunsList>().count(), 3);
    EXPECT_THAT(words_on("Summary"), AllOf(HasSubstr("Which is fastest?"), HasSubstr("third: ")));
}

TEST_F(Window, ARowThatFailedIsNamedOnEachCard) {
    std::vector<Record> records = whole_run(two_ccx_topology());
    window->open({file_with("sound.threadlat", to_text(records))});
    for (Record& record : records) {
        if (auto* slice = std::get_if<Slice>(&record); slice != nullptr && slice->key.test == "wake.pipe") {
            slice->verdict = {.status = Status::failed, .reason = reasons::timeout};
        }
    }
    window->open({folder.filePath("sound.threadlat"), file_with("broken.threadlat", to_text(records))});
    EXPECT_THAT(words_on("Summary"), testing::ContainsRegex("pipe[^\n]*  failed"));
    EXPECT_THAT(card_of({find<RunsList>().shown().back()}).small_print.join(u' ').toStdString(),
                HasSubstr("failed, of pipe"));
}

TEST_F(Window, BeforeAndAfterSurvivesARestartAndEndsOnTheComparison) {
    find<RunForm>().set_option("scenario", "gate");
    find<RunForm>().set_option("tests", "contention.native-mutex");
    find<RunForm>().set_option("time", "5ms");
    find<RunForm>().set_option("repeat", "2");
    press("Run");
    ASSERT_TRUE(becomes_idle());
    EXPECT_TRUE(find<BeforeAfterBar>().isVisible());
    find<RunsList>().item(0)->setText("stock BIOS");
    press("Reset options"); // The second half keeps the first's.

    restart();
    ASSERT_TRUE(find<BeforeAfterBar>().isVisible());
    press("Measure after");
    ASSERT_TRUE(becomes_idle());
    EXPECT_FALSE(find<BeforeAfterBar>().isVisible());
    EXPECT_EQ(tabs().tabText(tabs().currentIndex()), "Summary");
    EXPECT_THAT(words_on("Summary"), AllOf(HasSubstr("From stock BIOS to After"), HasSubstr("Lock, alone: from")));
    EXPECT_EQ(find<RunsList>().shown()[1]->results().runs.size(), 2U);
    press("Measure the first state again");
    ASSERT_TRUE(becomes_idle());
    EXPECT_THAT(words_on("Summary"), AllOf(HasSubstr("Was it the change, or drift"), HasSubstr("Before, again: ")));
    EXPECT_EQ(find<RunsList>().shown()[2]->results().runs.size(), 2U);
}

TEST_F(Window, RemembersAnOpenedMapWithTheTopologyThatWasAttached) {
    window->open({file_with("map.csv", ",,,\n20.5,,,\n80.5,81.5,,\n82.5,83.5,21.5,\n")});
    find<RunsList>().attach_topology(qt(platform::path_to_utf8(source_path("tests/samples/topology.xml"))));
    restart();
    ASSERT_EQ(find<RunsList>().count(), 1);
    find<RunsList>().item(0)->setCheckState(Qt::Checked);
    EXPECT_THAT(words_on("Summary"), HasSubstr("Keep threads that share data inside one L3 group"));
}

TEST_F(Window, TheRankingSortsAndSaysWhichTestsTie) {
    window->open({file_with("a.threadlat", repeated("a", 1))});
    const QStringList lines = qt(ranking_on("Wake-up")).split(u'\n');
    ASSERT_EQ(lines.size(), 12);
    EXPECT_TRUE(lines.front().startsWith("1  spinning: "));
    EXPECT_TRUE(lines.back().startsWith("12  pipe: "));

    std::vector<Record> records{header_for(topology_of(2))};
    Random random(1);
    for (const auto& [test, ns] :
         {std::pair("wake.pipe", 5000), std::pair("wake.event", 5010), std::pair("wake.condvar", 9000)}) {
        records.emplace_back(noisy_slice({.test = test, .metric = metrics::latency}, ns, random));
    }
    records.emplace_back(RunEnd{.complete = true});
    window->open({file_with("b.threadlat", to_text(records))});
    EXPECT_THAT(ranking_on("Wake-up"),
                AllOf(HasSubstr("1=  pipe"), HasSubstr("1=  kernel event"), HasSubstr("3  condition variable")));
}

TEST_F(Window, ASweepGoesAgainstEachOptionThatHasSeveralValues) {
    std::vector<Record> records{RunHeader{.format = 2}};
    Random random(1);
    for (const char* load : {"none", "memory"}) {
        for (const std::int64_t gap : {0, 1000}) {
            records.emplace_back(noisy_slice({.test = "wake.pipe",
                                              .metric = metrics::latency,
                                              .setting = {{sweeps::gap, gap}, {sweeps::load, load}}},
                                             5000, random));
        }
    }
    window->open({file_with("a.threadlat", to_text(records))});
    cdf_on("Wake-up");
    choose("View", "Against idle time");
    const auto& chart = explorer<CurveChart>();
    EXPECT_EQ(chart.plot().curves.size(), 4U) << "a median and a tail for each load";
    EXPECT_THAT(chart.plot().sweep_values,
                testing::ElementsAre(testing::FieldsAre(2, "0"), testing::FieldsAre(3, "1 µs")));
    choose("View", "Against background load");
    EXPECT_THAT(words_on("Wake-up"),
                testing::ContainsRegex("after 1 µs idle: no load: [^\n]*\n[^\n]*under memory load"));
}

TEST_F(Window, TheTimelineMarksAStallInItsLaneAtItsTimeAndTheStallsCanBeExported) {
    window->open({file_with("a.threadlat",
                            to_text(stall_run({{}, {{.at = 4s, .length = 4ms, .cause = StallCause::preempted}}})))});
    EXPECT_THAT(words_on("Summary"), HasSubstr("CPU 1 is not quiet"));
    on_tab<DrawingView>("Timers");
    choose("View", "Timeline");
    const QImage image = view_called().grab().toImage();
    QRect red;
    for (int y = 40; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            red |= image.pixel(x, y) == qRgb(0xd9, 0x3f, 0x4c) ? QRect(x, y, 1, 1) : QRect();
        }
    }
    EXPECT_LE(red.width(), 2);
    EXPECT_NEAR(static_cast<double>(red.left()) / image.width(), 0.75, 0.03);
    EXPECT_GT(red.top(), image.height() / 2);
    EXPECT_EQ(exported("a.stalls.csv"),
              "run,cpu,at_ns,length_ns,cause,culprit,threshold_ns\n1,1,4000000000,4000000,preempted,,10000\n");
}

TEST_F(Window, TheTimelineZoomsAndReadsOutTheStallUnderThePointer) {
    const auto stall = [](Nanoseconds at, Nanoseconds length, const char* name) {
        return Stall{.at = at, .length = length, .cause = StallCause::preempted, .culprit = Word(name)};
    };
    window->open(
        {file_with("a.threadlat", to_text(stall_run({{stall(2500ms, 1ms, "<i>a"), stall(2505ms, 2ms, "b")}})))});
    on_tab<DrawingView>("Timers");
    choose("View", "Timeline");
    DrawingView& view = view_called();
    const auto point_at_the_middle = [&] {
        return point_at(view, QRectF(view.widget()->rect()).center() + QPointF(1, 0));
    };
    EXPECT_EQ(point_at_the_middle(), "CPU 0 at 2.5050 s: a stall of 2.00 ms | another program, “b”");
    const QPointF middle = QRectF(view.widget()->rect()).center() + QPointF(1, 0);
    QWheelEvent wheel(middle, {}, {}, {0, 1200}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(view.widget(), &wheel);
    EXPECT_EQ(point_at_the_middle(), "CPU 0 at 2.5000 s: a stall of 1.00 ms | another program, “<i>a”");
    QTest::keyClick(&view, Qt::Key_0);
    EXPECT_THAT(point_at_the_middle(), HasSubstr("“b”"));
}

TEST_F(Window, EachQuestionHasItsOwnInputsInViewAndKeepsItsOwnValues) {
    const auto is_in_view = [this](const char* option) {
        QApplication::processEvents();
        return find<OptionField>(option).isVisible();
    };
    find<RunForm>().set_option("scenario", "locks");
    EXPECT_TRUE(is_in_view("reads") && is_in_view("hold") && !is_in_view("period"));
    QTest::keyClicks(&find<QLineEdit>("reads"), "90%");
    find<RunForm>().set_option("repeat", "3");
    find<RunForm>().set_option("scenario", "frames");
    EXPECT_TRUE(is_in_view("period") && !is_in_view("reads"));
    EXPECT_EQ(find<RunForm>().options(), (Facts{{"scenario", "frames"}}));
    for (QWidget* control : std::initializer_list<QWidget*>{&child_of<QComboBox>(find<OptionField>("period")),
                                                            &child_of<QSpinBox>(find<OptionField>("repeat"))}) {
        for (const int turn : {120, -120, -120}) {
            QWheelEvent wheel({}, {}, {}, {0, turn}, {}, {}, Qt::NoScrollPhase, false);
            QApplication::sendEvent(control, &wheel);
            EXPECT_EQ(find<RunForm>().options(), (Facts{{"scenario", "frames"}}));
        }
    }
    find<RunForm>().set_option("scenario", "locks");
    EXPECT_EQ(find<RunForm>().options(), (Facts{{"scenario", "locks"}, {"reads", "90%"}, {"repeat", "3"}}));
}

TEST_F(Window, ARunStartedFromTheNotesShowsItsCurvesOnTheCardAndIsNamedByItsQuestion) {
    window->open({file_with("a.threadlat", to_text(whole_run(two_ccx_topology())))});
    on_tab<QTextBrowser>("Notes");
    find<RunForm>().set_option("scenario", "frames");
    find<RunForm>().set_option("period", "144Hz");
    press("Run");
    ASSERT_TRUE(QTest::qWaitFor([&] { return find<RunsList>().count() == 2; }, 60'000));
    EXPECT_TRUE(QTest::qWaitFor(
        [&] {
            return tabs().tabText(tabs().currentIndex()) == "Summary" &&
                   view_called().accessibleDescription().contains("Curves: ");
        },
        60'000));
    press("Stop");
    ASSERT_TRUE(becomes_idle());
    EXPECT_THAT(find<RunsList>().item(0)->text().toStdString(), testing::StartsWith("Frames, period 144Hz · "));
}

TEST_F(Window, AsksBeforeItMeasuresBesideAnotherThreadlat) {
    const platform::Handle other = platform::mark_as_measuring();
    answerer.stop();
    QString asked;
    QTimer::singleShot(50, [&] {
        asked = find<QMessageBox>().text();
        find<QMessageBox>().button(QMessageBox::Cancel)->click();
    });
    press("Run");
    EXPECT_TRUE(asked.startsWith("Another threadlat is measuring"));
    EXPECT_FALSE(window->session().is_busy());
}

TEST_F(Window, CardsAndNotesUseNoJargon) {
    window->open({file_with("a.threadlat", repeated("old", 1)), file_with("b.threadlat", repeated("new", 2.6))});
    for (int shown = 2; shown > 0; --shown) {
        const std::string words = words_on("Summary") + on_tab<QTextBrowser>("Notes").toPlainText().toStdString();
        EXPECT_THAT(words, Not(testing::ContainsRegex("p99|suspect|slice|placement|(wake|c2c|contention)\\.[a-z]")));
        find<RunsList>().item(0)->setCheckState(Qt::Unchecked);
    }
}

TEST_F(Window, HelpShowsTheTerms) {
    find<QAction>("terms").trigger();
    EXPECT_TRUE(find<QDialog>().findChild<QTextBrowser*>()->toPlainText().contains("SMT siblings"));
}

} // namespace
} // namespace threadlat::gui
