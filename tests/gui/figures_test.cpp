// The default run's four plots, and any figure in a few clicks.
#include "app/gui/exports/row_choice.h"
#include "app/gui/plots/heatmap_drawing.h"
#include "app/gui/plots/theme.h"
#include "app/gui/views/card.h"
#include "core/text/errors.h"
#include "tests/gui/window.h"
#include "tests/models/model_run.h"

#include <gmock/gmock.h>

#include <QClipboard>
#include <QSpinBox>
#include <QTreeWidget>

namespace threadlat::gui {
namespace {

using namespace test;
using testing::HasSubstr;

std::vector<Record> default_run_on(std::string_view machine) {
    std::vector<Record> records;
    models::ModelRun(models::model_machine(machine), {}).play(1, [&records](Record record, Nanoseconds) {
        records.push_back(std::move(record));
    });
    return records;
}

class DefaultRun : public Window {
protected:
    DefaultRun() { window->open({file_with("desktop.threadlat", to_text(default_run_on("desktop")))}); }

    /// Finds it with the pointer, as the user would.
    void click_plot(int block) {
        auto& card = on_tab<DrawingView>("Summary");
        card.widget()->repaint();
        for (int x = 0; x < card.width(); x += 20) {
            const QPoint place(x, card.height() * 2 / 3);
            if (point_at(card, place); card.readout().target == std::vector{block}) {
                QTest::mouseClick(card.widget(), Qt::LeftButton, {}, place);
                return;
            }
        }
        ADD_FAILURE() << "the card has no plot " << block;
    }

    QStringList choices_in(const QString& list) {
        QStringList items;
        for (const QComboBox* box : tabs().currentWidget()->findChildren<QComboBox*>()) {
            for (int item = 0; box->accessibleName() == list && item < box->count(); ++item) {
                items << box->itemText(item);
            }
        }
        return items;
    }

    /// Those whose CDFs the present tab can draw. Each of its other views must paint too.
    void walk_rows(std::set<QString>& seen) {
        press("All");
        for (const QString& metric : choices_in("Metric")) {
            choose("Metric", metric);
            for (const QString& setting : choices_in("Setting")) {
                choose("Setting", setting);
                choose("View", "CDF");
                std::ranges::transform(explorer<CurveChart>().plot().curves, std::inserter(seen, seen.end()),
                                       &Curve::id);
            }
            for (const QString& view : choices_in("View")) {
                choose("View", view);
                EXPECT_FALSE(view_called().drawing().empty()) << view.toStdString();
            }
        }
    }
};

TEST_F(DefaultRun, EachOfTheFourPlotsOpensInFullWithOneClick) {
    click_plot(0);
    EXPECT_THAT(curve_names(), testing::UnorderedElementsAre("OS thread · latency", "OS thread · cost to the caller"));
    click_plot(1);
    EXPECT_THAT(curve_names(), testing::UnorderedElementsAre("spinning", qt(platform::names::address_wait),
                                                             "std::mutex", "std::atomic_flag", "semaphore"));
    click_plot(2);
    EXPECT_THAT(curve_names(),
                testing::UnorderedElementsAre("OS mutex", "std::atomic_flag lock", "wake-one lock", "atomic add"));
    choose("Setting", "8 threads");
    EXPECT_EQ(curve_names().size(), 4) << "the ticks should follow the tests to another setting";
    click_plot(3);
    EXPECT_EQ(explorer<HeatmapExplorer>().heatmaps().at(0).size(), 32U);
}

TEST_F(DefaultRun, EveryMeasuredRowCanBeSeenOnTheTabOfItsSuite) {
    std::set<QString> seen;
    for (const QString& title : visible_tabs()) {
        find<PageTabs>().show_nth(static_cast<int>(visible_tabs().indexOf(title)));
        if (qobject_cast<CurvesPage*>(tabs().currentWidget()) != nullptr && title != "All rows") {
            walk_rows(seen);
        }
        for (const QString& view : title == "Core to core" ? choices_in("View") : QStringList()) {
            choose("View", view);
            EXPECT_FALSE(view_called().drawing().empty()) << view.toStdString();
        }
        find<QAction>("copy-text").trigger();
        EXPECT_EQ(error(), "") << title.toStdString();
    }
    const std::vector<Measurement>& rows = find<RunsList>().shown()[0]->overview().rows;
    ASSERT_GT(rows.size(), 100U);
    for (const Measurement& row : rows) {
        EXPECT_TRUE(row.histogram.empty() || seen.contains(qt("0" + describe(row.key)))) << describe(row.key);
    }
}

TEST_F(DefaultRun, SelectedCellsPasteIntoASpreadsheetAsNumbers) {
    auto& table = on_tab<QTableView>("Wake-up");
    const double median = find<RunsList>().shown()[0]->overview().headline("wake-spinning").ns.value();
    table.selectionModel()->select({table.model()->index(0, 0), table.model()->index(1, 1)},
                                   QItemSelectionModel::Select);
    QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
    const QStringList lines = QApplication::clipboard()->text().split(u'\n', Qt::SkipEmptyParts);
    ASSERT_EQ(lines.size(), 3);
    EXPECT_EQ(lines[0], "test\tp50 (ns)");
    EXPECT_EQ(lines[1].section(u'\t', 0, 0), "spinning");
    EXPECT_NEAR(QLocale::system().toDouble(lines[1].section(u'\t', 1)), median, 0.001);
    EXPECT_EQ(tab_separated({"=1+1", "a\tb"}), "'=1+1\ta b\n");
    press("Only this");
    EXPECT_EQ(curve_names(), (QStringList{"spinning", "yielding"}));
    press("None");
    EXPECT_EQ(curve_names(), QStringList());
}

TEST_F(DefaultRun, TheMapFoldsIntoItsGroupsWhichCanBeCopied) {
    auto& groups = on_tab<QTreeWidget>("Core to core");
    groups.setCurrentItem(groups.topLevelItem(1));
    press("Copy list");
    EXPECT_EQ(QApplication::clipboard()->text(), "8-15,24-31");
    press("Copy mask");
    EXPECT_EQ(QApplication::clipboard()->text(), "0xFF00FF00");
    child_of<QSpinBox>(*tabs().currentWidget()).setValue(4);
    EXPECT_EQ(groups.currentItem()->text(0), "Best 4");

    choose("View", "Folded into groups");
    const Overview& overview = find<RunsList>().shown()[0]->overview();
    const Heatmap& folded = explorer<HeatmapExplorer>().heatmaps().at(0);
    EXPECT_EQ(folded.group_names, (QStringList{"CCX 0", "CCX 1"}));
    EXPECT_NEAR(folded.at(1, 1), overview.groups.at(1).inside_ns.value(), 0.001);
    EXPECT_NEAR(folded.at(0, 1), overview.headline("cache-line-far").ns.value(), 0.1);
    const ColourScale own =
        heatmaps_of(find<RunsList>().shown(), {.test = "c2c.cas", .range = parse_time_range("20ns, 60ns")})[0].scale;
    EXPECT_THAT(own, testing::FieldsAre(20, 60, false, true, true, 10));
}

TEST_F(DefaultRun, WhereChoosesRowsByTheColumnsOfTheCsv) {
    const Shown shown = find<RunsList>().shown();
    const auto count_where = [&shown](const std::vector<std::string>& conditions) {
        return std::ranges::count_if(shown[0]->overview().rows, rows_where(conditions, shown), &Row::key);
    };
    EXPECT_EQ(count_where({"gap_ns=10ms", "metric=latency"}), 1);
    EXPECT_EQ(count_where({"gap_ns=10000000"}), count_where({"gap_ns=10ms"}));
    EXPECT_EQ(count_where({"threads=2", "threads=4"}), count_where({"threads=2"}) + count_where({"threads=4"}));
    EXPECT_EQ(count_where({"load=none"}), std::ssize(shown[0]->overview().rows));
    for (const char* bad : {"threads", "colour=red", "threads=many"}) {
        EXPECT_THROW(count_where({bad}), UsageError) << bad;
    }
}

TEST_F(DefaultRun, OwnSamplesShareAChartWithOurRowsAndABadFileChangesNothing) {
    const QString ours = find<RunsList>().shown_path();
    window->open({ours, file_with("mine.csv", "frame (us)\n10\n12\n11\n15\n14\n")});
    on_tab<DrawingView>("All rows");
    EXPECT_THAT(curve_names(),
                testing::AllOf(testing::Contains("samples · frame · mine"), testing::SizeIs(testing::Gt(1))));
    const QRect before = tabs().geometry();
    window->open({file_with("bare.csv", "latency\n10\n12\n11\n15\n")});
    QTest::qWait(20);
    EXPECT_THAT(error().toStdString(), HasSubstr("'latency' has no unit"));
    EXPECT_EQ(find<RunsList>().shown().size(), 2U);
    EXPECT_EQ(tabs().geometry(), before);
    find<RunsList>().item(0)->setCheckState(Qt::Unchecked);
    EXPECT_EQ(error(), "");
}

TEST(LiveCard, HasAllFourPlotsWithinThreeSecondsOnEachModelMachine) {
    for (const models::ModelMachine& machine : models::model_machines()) {
        const auto document = std::make_shared<Document>(catalogue(), "live");
        models::ModelRun(machine, {}).play(1, [&](Record record, Nanoseconds at) {
            if (at <= std::chrono::seconds(3)) {
                document->add({std::move(record)});
            }
        });
        const Report report = report_on({document});
        EXPECT_THAT(report.blocks_of<CdfPlot>(),
                    testing::ElementsAre(testing::Field(&CdfPlot::curves, testing::SizeIs(2)),
                                         testing::Field(&CdfPlot::curves, testing::SizeIs(5)),
                                         testing::Field(&CdfPlot::curves, testing::SizeIs(4))))
            << machine.name;
        EXPECT_FALSE(document->map(report.blocks_of<MapPlot>().at(0).test).latencies.values().empty()) << machine.name;
    }
}

TEST_F(Window, ARunThatIsStoppedAtOnceIsNotKept) {
    press("Run");
    press("Stop");
    ASSERT_TRUE(becomes_idle());
    EXPECT_EQ(find<RunsList>().count(), 0);
    EXPECT_EQ(RunStore(folder.filePath("runs")).paths(), QStringList());
}

TEST(Heatmap, ColoursSpanTheDistinctCoresAndSiblingsAreClipped) {
    const ColourScale scale =
        heatmaps_of(
            {open_document(catalogue(), platform::path_to_utf8(source_path("tests/samples/maps/split-pairs.csv")))},
            {.test = "c2c.imported"})[0]
            .scale;
    EXPECT_GT(scale.low, 25);
    EXPECT_TRUE(scale.clips_low);
}

} // namespace
} // namespace threadlat::gui
