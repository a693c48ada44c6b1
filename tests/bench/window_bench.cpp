// Times the window's refresh on a generated machine, or writes that machine's result file. Driven by bench.py.

#include "app/gui/pages/curves_page.h"
#include "app/gui/pages/map_page.h"
#include "app/gui/pages/summary_page.h"
#include "app/gui/panels/runs_list.h"
#include "app/gui/plots/theme.h"
#include "core/stats/intervals.h"
#include "tests/models/model_run.h"
#include "tests/support/synthetic.h"

#include <QApplication>
#include <QKeyEvent>
#include <QTemporaryDir>
#include <fmt/format.h>

namespace threadlat::gui {
namespace {

/// The median time from a batch's arrival until the page has been painted.
double refresh_ms(Page& page, const std::shared_ptr<Document>& document,
                  const std::function<std::vector<Record>()>& next_batch, int rounds = 21) {
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        std::vector<Record> batch = next_batch();
        const auto start = platform::monotonic_now();
        document->add(std::move(batch));
        page.set_shown({document});
        for (int pass = 0; pass < 3; ++pass) {
            QApplication::processEvents();
        }
        times.push_back(std::chrono::duration<double, std::milli>(platform::monotonic_now() - start).count());
    }
    return median(times);
}

double curves_ms() {
    test::Random random(1);
    const auto document = std::make_shared<Document>(test::catalogue(), "bench");
    document->add({test::header_for(test::topology_of(16))});
    const auto batch = [&random] {
        std::vector<Record> slices;
        for (double ns = 100; const Test& test : test::catalogue().find_suite("wake")->tests) {
            Slice slice = test::noisy_slice({.test = test.id, .metric = metrics::latency}, ns *= 1.5, random, 400, 0.5);
            slice.more = true;
            slices.emplace_back(std::move(slice));
        }
        return slices;
    };
    document->add(batch());
    CurvesPage page(test::catalogue(), test::catalogue().find_suite("wake"));
    page.resize(1050, 720);
    page.show();
    page.set_shown({document});
    auto* model = page.findChild<RowModel*>();
    for (int row = 0; row < 12; ++row) {
        model->setData(model->index(row, 0), Qt::Checked, Qt::CheckStateRole);
    }
    return refresh_ms(page, document, batch);
}

template <typename Shows> double map_ms(int cpus) {
    constexpr std::ptrdiff_t pairs_in_a_batch = 240;
    std::vector<Record> records = test::whole_run(test::topology_of(cpus));
    auto next = std::make_move_iterator(records.end() - (22 * pairs_in_a_batch));
    const auto document = std::make_shared<Document>(test::catalogue(), "bench");
    document->add({std::make_move_iterator(records.begin()), next});
    Shows page;
    page.resize(1050, 720);
    page.show();
    return refresh_ms(page, document, [&next] {
        return std::vector<Record>(std::exchange(next, next + pairs_in_a_batch), next + pairs_in_a_batch);
    });
}

std::shared_ptr<Document> with_stalls(int count) {
    test::Random random(1);
    std::vector<std::vector<Stall>> by_cpu(16);
    for (int index = 0; index < count; ++index) {
        by_cpu[random() % by_cpu.size()].push_back(
            {.at = Nanoseconds(random() % 5'000'000'000), .length = Nanoseconds(10'000 + (random() % 100'000))});
    }
    std::vector<Record> records = test::stall_run(by_cpu);
    records.pop_back();
    const auto document = std::make_shared<Document>(test::catalogue(), "bench");
    document->add(records);
    return document;
}

void show_timeline(CurvesPage& page) { pick_choice(*page.findChild<QComboBox*>(), "Timeline"); }

double stalls_ms(int count) {
    CurvesPage page(test::catalogue(), test::catalogue().find_suite("timer"));
    page.resize(1050, 720);
    page.show();
    show_timeline(page);
    return refresh_ms(page, with_stalls(count), [] { return std::vector<Record>{Notice{}}; });
}

/// The longest time from a key that zooms the timeline until it has been painted.
double zoom_ms(int count) {
    CurvesPage page(test::catalogue(), test::catalogue().find_suite("timer"));
    page.resize(1050, 720);
    page.show();
    show_timeline(page);
    page.set_shown({with_stalls(count)});
    QApplication::processEvents();
    auto* view = page.findChild<DrawingView*>();
    double longest = 0;
    for (int step = 0; step < 20; ++step) {
        QKeyEvent key(QEvent::KeyPress, step < 10 ? Qt::Key_Plus : Qt::Key_Minus, Qt::NoModifier);
        const auto start = platform::monotonic_now();
        QApplication::sendEvent(view, &key);
        view->widget()->repaint();
        longest =
            std::max(longest, std::chrono::duration<double, std::milli>(platform::monotonic_now() - start).count());
    }
    return longest;
}

/// The whole default run of the model server, batch by batch. It gives the 95th percentile of the four plots'
/// refreshes.
double sheet_ms(int /*cpus*/) {
    const auto document = std::make_shared<Document>(test::catalogue(), "bench");
    SummaryPage page;
    page.resize(1280, 680);
    page.show();
    std::vector<Record> batch;
    Nanoseconds due = measuring_stretch;
    std::vector<double> times;
    models::ModelRun(models::model_machine("server"), {}).play(1, [&](Record record, Nanoseconds at) {
        batch.push_back(std::move(record));
        if (at >= due) {
            due = at + measuring_stretch;
            times.push_back(refresh_ms(page, document, [&batch] { return std::exchange(batch, {}); }, 1));
        }
    });
    return quantile_of(times, 0.95);
}

/// To learn that none of so many saved runs asked the question of the one that is shown.
double earlier_run_ms(int count) {
    const QTemporaryDir folder;
    const RunStore store(folder.path());
    std::vector<Record> records = test::whole_run(test::two_ccx_topology());
    for (int run = 0; run < count; ++run) {
        store.start(QString::number(run)).append(records);
    }
    RunsList list(test::catalogue(), store);
    std::get<RunHeader>(records[0]).options["scenario"] = "locks";
    list.add(std::make_shared<Document>(test::catalogue(), "new", test::fold_all(records)), {}, false, false);
    const auto start = platform::monotonic_now();
    return list.has_earlier_run()
               ? -1
               : std::chrono::duration<double, std::milli>(platform::monotonic_now() - start).count();
}

const std::map<std::string, double (*)(int)> refreshes{
    {"sheet", sheet_ms},      {"earlier", earlier_run_ms},   {"curves", [](int) { return curves_ms(); }},
    {"map", map_ms<MapPage>}, {"card", map_ms<SummaryPage>}, {"stalls", stalls_ms},
    {"zoom", zoom_ms}};

} // namespace
} // namespace threadlat::gui

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    using namespace threadlat;
    const std::string what = argc == 3 ? argv[1] : "";
    const int cpus = argc == 3 ? std::stoi(argv[2]) : 0;
    if (what == "file") {
        fmt::print("{}",
                   test::to_text(test::whole_run(cpus == 32 ? test::two_ccx_topology() : test::topology_of(cpus))));
    } else if (gui::refreshes.contains(what)) {
        const QApplication application(argc, argv);
        gui::apply_theme(gui::Theme::light);
        fmt::print("{}\n", gui::refreshes.at(what)(cpus));
    } else {
        fmt::print(stderr, "usage: threadlat_bench file|curves|map|card|sheet|stalls|zoom|earlier COUNT\n");
        return 2;
    }
}
