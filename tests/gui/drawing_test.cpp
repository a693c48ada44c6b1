#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/heatmap_drawing.h"
#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "core/topology/discovery.h"
#include "tests/gui/window.h"

#include <QXYSeries>

namespace threadlat::gui {
namespace {

using namespace test;

QColor colour_of_cell(DrawingView& view, int row, int column) {
    const QImage image = view.widget()->grab().toImage();
    const Explorer& map = *view.drawing().explorer;
    // Near its corner, where no number is written.
    return image.pixelColor((map.area.topLeft() + QPointF(column + 0.2, row + 0.2) * map.step.width()).toPoint() *
                            image.devicePixelRatio());
}

TEST_F(Window, ATwoCcxStreamFillsTheHeatmapInTopologyOrder) {
    const auto records = whole_run(two_ccx_topology());
    platform::Pipe pipe = platform::make_pipe();
    window->session().follow(source_of(std::move(pipe.reader)));
    pipe.writer.write(to_text({records.begin(), records.begin() + 2 + 31})); // All pairs of CPU 0.
    ASSERT_TRUE(QTest::qWaitFor([&] { return visible_tabs().contains("Core to core"); }, 60'000));
    on_tab<DrawingView>("Core to core");
    DrawingView& view = view_called();
    const auto filled = [this] {
        return std::ranges::count_if(explorer<HeatmapExplorer>().heatmaps()[0].cells, [](float ns) { return ns > 0; });
    };
    ASSERT_TRUE(QTest::qWaitFor([&] { return filled() == 62; }, 60'000));
    const QColor blank = colour_of_cell(view, 0, 0);
    EXPECT_NE(colour_of_cell(view, 0, 20), blank);
    EXPECT_EQ(colour_of_cell(view, 5, 20), blank);

    const std::jthread writer(
        [&] { std::exchange(pipe.writer, {}).write(to_text({records.begin() + 2 + 31, records.end()})); });
    ASSERT_TRUE(becomes_idle());
    ASSERT_EQ(filled(), 32 * 31);
    const Heatmap& heatmap = explorer<HeatmapExplorer>().heatmaps()[0];
    EXPECT_THAT(std::span(heatmap.cpus).first(4), testing::ElementsAre(0, 16, 1, 17));
    ASSERT_EQ(heatmap.brackets.size(), 1U);
    EXPECT_THAT(heatmap.brackets[0].brackets, testing::ElementsAre(testing::FieldsAre(0, 16, "CCX 0", "0", true),
                                                                   testing::FieldsAre(16, 16, "CCX 1", "1", true)));
    EXPECT_EQ(colour_of_cell(view, 7, 7), blank);
    EXPECT_LT(qGray(colour_of_cell(view, 5, 12).rgb()), 100);
    EXPECT_LT(qGray(colour_of_cell(view, 20, 30).rgb()), 100);
    EXPECT_GT(qGray(colour_of_cell(view, 5, 20).rgb()), 150);

    QTest::keyClick(&view, Qt::Key_Right);
    EXPECT_THAT(words_under_the_pointer(view), testing::MatchesRegex("CPUs 0 and 16: .* ns . two threads of one core"));
    EXPECT_EQ(explorer<CurveChart>("Distributions").plot().curves.size(), 3U);
    QTest::keyClick(&view, Qt::Key_Return);
    EXPECT_EQ(explorer<CurveChart>("Distributions").plot().curves.size(), 4U);
    EXPECT_THAT(point_at(view, view.drawing().explorer->area.topRight() + QPointF(-2, 2)),
                testing::EndsWith("CCX 0 and CCX 1"));
}

TEST_F(Window, ACurveIsDrawnInItsColourAndCrossesOneHalfAtItsMedian) {
    window->open({file_with("a.threadlat", to_text(whole_run(two_ccx_topology())))});
    on_tab<DrawingView>("Wake-up");
    const double median = find<RunsList>().shown()[0]->overview().rows[0].figures[Figure::p50].value();
    for (const auto& [axis, middle] : {std::pair("Linear", median), std::pair("Logarithmic", std::log10(median))}) {
        choose("Time axis", axis);
        on_tab<RowModel>("Wake-up").tick_only([](const Entry& entry) { return entry.row.key.test == "wake.spin"; });
        const auto& chart = explorer<CurveChart>();
        const QPointF place(chart.area.left() +
                                (chart.area.width() * (middle - chart.x_range().low) / chart.x_range().span()),
                            chart.area.center().y());
        EXPECT_THAT(chart.read_out(place).lines.at(1).text.toStdString(),
                    testing::MatchesRegex("(49|50)\\..%  spinning"));
        // Above the dot that carries its name, so that only the series can have coloured it.
        const double higher = chart.plot().curves[0].points[chart.plot().curves[0].points.size() * 3 / 4].x();
        const double share = chart.plot().curves[0].points[chart.plot().curves[0].points.size() * 3 / 4].y();
        const QPoint on_it =
            QPointF(chart.area.left() + (chart.area.width() * (higher - chart.x_range().low) / chart.x_range().span()),
                    chart.area.bottom() - (chart.area.height() * (share + 0.01) / 1.02))
                .toPoint();
        const QImage image = view_called().widget()->grab({on_it - QPoint(2, 2), QSize(5, 5)}).toImage();
        bool found = false;
        for (int pixel = 0; pixel < image.width() * image.height(); ++pixel) {
            found = found || image.pixelColor(pixel % image.width(), pixel / image.width()) == nth_colour(0);
        }
        EXPECT_TRUE(found) << axis;
    }
}

TEST(Heatmap, NoLabelIsClippedOrOverlapsAtAnySize) {
    for (const char* description : {"core:2 pu:1", "l3:8 core:3 pu:2", "pack:2 numa:2 l3:3 core:8 pu:1"}) {
        const auto heatmaps = heatmaps_of(
            {std::make_shared<Document>(test::catalogue(), "", fold_all(whole_run(synthetic_topology(description))))},
            {.test = "c2c.cas"});
        for (const QSize size : {QSize(320, 260), QSize(560, 430), QSize(1000, 900)}) {
            QImage image(size, QImage::Format_RGB32);
            QPainter painter(&image);
            const auto labels = paint_heatmaps(painter, image.rect(), heatmaps, {}).labels;
            EXPECT_THAT(labels, testing::Contains(testing::Key("ns")));
            for (const auto& label : labels) {
                EXPECT_TRUE(QRectF(image.rect()).contains(label.second)) << label.first.toStdString();
                const auto overlaps = [&label](const auto& other) { return other.second.intersects(label.second); };
                EXPECT_EQ(std::ranges::count_if(labels, overlaps), 1)
                    << description << size.width() << label.first.toStdString();
            }
        }
    }
}

TEST(Heatmap, FourMapsFillAGridWithRoundNumbersOnOneLegendOrOnFour) {
    Shown::Documents shown;
    for (const double crossing : {1.0, 1.3, 2.0, 4.0}) {
        shown.push_back(std::make_shared<Document>(test::catalogue(), "chip",
                                                   fold_all(whole_run(two_ccx_topology(), "", crossing))));
    }
    QImage image(1000, 940, QImage::Format_RGB32);
    QPainter painter(&image);
    for (const bool separate : {false, true}) {
        const auto heatmaps = heatmaps_of(Shown(shown), {.test = "c2c.cas", .separate_scales = separate});
        const HeatmapGeometry drawn = paint_heatmaps(painter, image.rect(), heatmaps, {});
        EXPECT_EQ(drawn.grids.at(2).left(), drawn.grids.at(0).left());
        EXPECT_GT(drawn.grids[0].width(), 300);
        EXPECT_EQ(std::ranges::count(drawn.labels, "ns", &std::pair<QString, QRectF>::first), separate ? 4 : 1);
        EXPECT_EQ(heatmaps[0].scale.high, separate ? 92 : 370);
    }
}

TEST_F(Window, AZoomedMapStillPointsAtTheRightPair) {
    window->open({file_with("a.threadlat", to_text(whole_run(topology_of(32))))});
    on_tab<DrawingView>("Core to core");
    DrawingView& view = view_called();
    const auto& map = explorer<HeatmapExplorer>();
    for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Plus}) {
        QTest::keyClick(&view, key);
    }
    view.widget()->repaint();
    ASSERT_EQ(CellWindow(map.zoom, 32).count, 14);
    EXPECT_THAT(point_at(view, map.area.topRight() + QPoint(-3, 3)), testing::StartsWith("CPUs 9 and 22"));
    QTest::keyClick(&view, Qt::Key_0);
    EXPECT_EQ(map.zoom.size, 1);
}

TEST_F(Window, AZoomedCurveStaysInsideItsPictureInAnSvg) {
    window->open({file_with("a.threadlat", to_text(whole_run(two_ccx_topology())))});
    EXPECT_TRUE(cdf_on("Wake-up").plot().curves.at(0).max);
    for (int step = 0; step < 3; ++step) {
        QTest::keyClick(&view_called(), Qt::Key_Plus);
    }
    const QString svg = qt(exported("zoomed.svg"));
    int points = 0;
    for (const auto& match : QRegularExpression(R"([ML" ](-?[\d.]+),-?[\d.]+)").globalMatch(svg)) {
        ASSERT_THAT(match.captured(1).toDouble(), testing::AllOf(testing::Ge(0), testing::Le(usual_picture_width)));
        ++points;
    }
    EXPECT_GT(points, 50);
}

TEST(Heatmap, OneOutlierDoesNotStretchTheScaleAndTwoMapsShareIt) {
    Results results = fold_all(whole_run(two_ccx_topology()));
    results.runs[0].rows[3].figures.set(Figure::p50, 90'000);
    const auto before = std::make_shared<Document>(test::catalogue(), "before", std::move(results));
    EXPECT_LT(heatmaps_of({before}, {.test = "c2c.cas"})[0].scale.high, 110);
    const Shown both{
        before, std::make_shared<Document>(test::catalogue(), "after", fold_all(whole_run(two_ccx_topology(), "", 2)))};
    const auto pair = heatmaps_of(both, {.test = "c2c.cas"});
    EXPECT_EQ(pair.at(0).scale.high, pair.at(1).scale.high);
    const auto difference = heatmaps_of(both, {.test = "c2c.cas", .difference = true});
    EXPECT_NEAR(difference.at(0).at(2, 20), 2, 0.01);
    EXPECT_NEAR(difference.at(0).at(2, 9), 1, 0.01);
}

TEST(Heatmap, NumbersGroupsAsTheWholeMachineDoes) {
    const Topology machine = synthetic_topology("pack:1 l3:4 core:2 pu:1");
    std::vector<Record> records = whole_run(restricted_to(machine, {4, 5, 6, 7}));
    std::get<RunHeader>(records[0]).topology = machine;
    const auto heatmaps =
        heatmaps_of({std::make_shared<Document>(test::catalogue(), "", fold_all(records))}, {.test = "c2c.cas"});
    EXPECT_THAT(heatmaps.at(0).brackets.at(0).brackets,
                testing::ElementsAre(testing::Field(&Bracket::label, "L3 group 2"),
                                     testing::Field(&Bracket::label, "L3 group 3")));
}

std::shared_ptr<Document> sample_map(const std::string& name) {
    return open_document(catalogue(), platform::path_to_utf8(source_path("tests/samples/maps/" + name + ".csv")));
}

TEST(Heatmap, EachBracketCountsWhatItSpans) {
    const auto heatmaps = heatmaps_of({sample_map("split-pairs")}, {.test = "c2c.imported"});
    EXPECT_THAT(heatmaps.at(0).brackets.at(0).brackets,
                testing::ElementsAre(testing::FieldsAre(0, 2, "1 SMT pair", "1 pair", false),
                                     testing::FieldsAre(2, 4, "4 single CPUs", "4 CPUs", false),
                                     testing::FieldsAre(6, 2, "1 SMT pair", "1 pair", false)));
}

TEST(Heatmap, HasADifferenceOnlyWhereTheLayoutsAgree) {
    const MapChoice difference{.test = "c2c.imported", .difference = true};
    EXPECT_TRUE(heatmaps_of({sample_map("two-dies"), sample_map("two-dies")}, difference).at(0).scale.is_ratio);
    const Shown different{sample_map("two-dies"), sample_map("unequal-clusters")};
    EXPECT_FALSE(has_difference_map(different, difference.test));
    EXPECT_EQ(heatmaps_of(different, difference).size(), 2U);
}

TEST(Picture, CarriesItsCaveatsAndEachMachine) {
    std::vector<Record> records = whole_run(two_ccx_topology());
    std::get<RunHeader>(records[0]).machine["kernel"] = "Linux 7.0";
    std::get<Slice>(records[2]).verdict = {.status = Status::suspect, .reason = reasons::shared_cpu};
    records.back() = Notice{.code = warnings::sampled_map, .text = "The map is of a sample of the CPUs. It has more."};
    const Shown shown{std::make_shared<Document>(test::catalogue(), "a", fold_all(whole_run(two_ccx_topology()))),
                      std::make_shared<Document>(test::catalogue(), "b", fold_all(records))};
    const std::string caption = heatmap_picture(shown, {.test = "c2c.cas"}).small_print.join(u' ').toStdString();
    for (const char* words :
         {"something else took the CPU", "a sample of the CPUs", "incomplete", "Linux 6.1", "Linux 7.0"}) {
        EXPECT_THAT(caption, testing::HasSubstr(words));
    }
}

TEST_F(Window, SavingAPartUnderItsOwnNameLosesNeitherFile) {
    const std::string text = to_text(whole_run(two_ccx_topology()));
    file_with("a.threadlat", "older");
    const QString part = file_with("a.threadlat.part", text);
    window->open({part});
    EXPECT_EQ(exported("a.threadlat"), "older");
    EXPECT_TRUE(error().contains("another name"));
    EXPECT_EQ(exported("b.threadlat"), text);
}

TEST(Axis, AReadoutNeverRoundsATailAway) {
    EXPECT_EQ(value_text(Scale::share, 0.9996), "99.9%");
    EXPECT_EQ(value_text(Scale::tail, -std::log10(0.015)), "98.5%");
    EXPECT_THAT(ticks_for(Scale::tail, {.low = 0.5, .high = 4}, 8),
                testing::ElementsAre(testing::FieldsAre(1, "90%"), testing::FieldsAre(2, "99%"),
                                     testing::FieldsAre(3, "99.9%"), testing::FieldsAre(4, "99.99%")));
}

TEST(Axis, LabelsARangeInsideOneDecadeAndChangesUnit) {
    EXPECT_GE(ticks_for(Scale::time, {.low = std::log10(20), .high = std::log10(80)}, 8).size(), 3U);
    for (int low = 0; low < 12; ++low) {
        for (int high = low + 1; high < 36; ++high) { // In quarters of a decade, as a narrow plot has them.
            EXPECT_GE(ticks_for(Scale::time, {.low = low / 4.0, .high = high / 4.0}, 2).size(), 2U)
                << low << " " << high;
        }
    }
    EXPECT_THAT(ticks_for(Scale::time, {.low = 1.9, .high = 6.1}, 5),
                testing::ElementsAre(testing::FieldsAre(2, "100 ns"), testing::FieldsAre(3, "1 µs"),
                                     testing::FieldsAre(4, "10 µs"), testing::FieldsAre(5, "100 µs"),
                                     testing::FieldsAre(6, "1 ms")));
}

} // namespace
} // namespace threadlat::gui
