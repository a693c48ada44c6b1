// A card's sentence, its picture, the JSON and the CSV give the same figure.
#include "app/gui/views/card.h"
#include "core/exports/json_writer.h"
#include "core/wording/sentence.h"
#include "tests/gui/window.h"

#include <QClipboard>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>
#include <fmt/format.h>

namespace threadlat::gui {
namespace {

using namespace test;
using testing::ContainsRegex;
using testing::HasSubstr;

using Planted = std::vector<std::pair<RowKey, double>>;

/// In the first of its runs, the first row is disturbed and a hundred times slower.
std::string runs_of(const char* scenario, const Planted& rows, int runs, std::uint64_t seed = 1) {
    Random random(seed);
    std::vector<Record> records;
    for (int run = 0; run < runs; ++run) {
        RunHeader header = header_for(topology_of(16));
        header.options["scenario"] = scenario;
        records.emplace_back(header);
        for (const auto& [key, ns] : rows) {
            const bool is_disturbed = runs > 1 && run == 0 && key == rows.front().first;
            Slice slice = noisy_slice(key, ns * (is_disturbed ? 100 : 1), random);
            slice.verdict =
                is_disturbed ? Verdict{.status = Status::suspect, .reason = reasons::shared_cpu} : Verdict{};
            records.emplace_back(std::move(slice));
        }
        records.emplace_back(RunEnd{.complete = true});
    }
    return to_text(records);
}

QJsonDocument json_of(const Document& document) {
    std::string text;
    write_results_json(document.results(), document.overview(), [&text](std::string_view more) { text += more; });
    return QJsonDocument::fromJson(QByteArray::fromStdString(text));
}

QJsonObject first_data_of(const Document& document) { return json_of(document)["findings"][0]["data"].toObject(); }

/// Of the window's card. The test fails unless the JSON and the copied text have the same.
std::string decision_in(MainWindow& window) {
    const Shown shown = window.findChild<RunsList*>()->shown();
    const std::string decision = decision_of(shown.report().finding);
    EXPECT_THAT(framed(card_of(shown)).description.toStdString(), HasSubstr("\n" + decision + "\n"));
    window.findChild<PageTabs*>()->show_summary();
    window.findChild<QAction*>("copy-text")->trigger();
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), testing::StartsWith("## " + decision + "\n"));
    if (shown.size() == 1) {
        EXPECT_EQ(json_of(*shown[0])["decision"].toString().toStdString(), decision);
    }
    return decision;
}

TEST_F(Window, TheLockCardsSentencePictureJsonAndCsvAgree) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        Random random(seed);
        Planted locks;
        for (const char* test : {"contention.spin", "contention.std-mutex", "contention.wake-all"}) {
            const Setting setting{{sweeps::threads, 2}, {sweeps::hold, 200}, {sweeps::think, 2000}};
            locks.emplace_back(RowKey{.test = test, .metric = metrics::op, .setting = setting},
                               static_cast<double>((1000U << (2 * locks.size())) + (random() % 900)));
        }
        window->open({file_with(QString("%1.threadlat").arg(seed), runs_of("locks", locks, 4, seed))});
        const QJsonObject data = first_data_of(*find<RunsList>().shown()[0]);
        const double rate = data["ops_per_s"].toDouble();
        EXPECT_NEAR(2e9 / rate, locks[0].second, 40);
        EXPECT_EQ(data["best"].toArray(), QJsonArray{"contention.spin"});
        EXPECT_EQ(decision_in(*window), "Use the plain spinlock");
        EXPECT_THAT(words_on("Summary"), testing::AllOf(HasSubstr("It does " + format_rate(rate)),
                                                        HasSubstr("plain spinlock: " + format_rate(rate) +
                                                                  "  ← recommended, 1 of 4 runs left out")));
        const Document from_csv(catalogue, "csv", read_text(exported("a.csv")));
        EXPECT_NEAR(first_data_of(from_csv)["ops_per_s"].toDouble(), rate, 5);
    }
}

TEST_F(Window, ThePoolCardDrawsTheWaysThatItsSentenceRanks) {
    const auto pool = [](const char* test, std::int64_t workers) {
        return RowKey{
            .test = test, .metric = metrics::last, .setting = {{sweeps::threads, workers}, {sweeps::gap, 100'000}}};
    };
    const Planted rows{
        {pool("fanout.tree", 15), 20'000}, {pool("fanout.broadcast", 15), 40'000}, {pool("fanout.condvar", 32), 5000}};
    window->open({file_with("a.threadlat", runs_of("pool", rows, 4))});
    const std::string time = format_time(first_data_of(*find<RunsList>().shown()[0])["latency_ns"].toDouble());
    EXPECT_EQ(decision_in(*window), "Wake the workers with a tree of calls");
    EXPECT_THAT(words_on("Summary"),
                testing::AllOf(HasSubstr("runs after " + time), HasSubstr("a tree of calls: " + time + "  ← fastest"),
                               testing::Not(HasSubstr("notify_all"))));
}

TEST_F(Window, TheBusyCardDrawsTheTwoFiguresOfItsSentence) {
    const auto sleep = [](const char* load) {
        return RowKey{.test = "timer.sleep", .metric = metrics::latency, .setting = {{sweeps::load, load}}};
    };
    window->open({file_with("a.threadlat", runs_of("busy", {{sleep("none"), 50'000}, {sleep("cpu"), 900'000}}, 4))});
    const QJsonObject data = first_data_of(*find<RunsList>().shown()[0]);
    const std::string idle = format_time(data["idle_ns"].toDouble());
    const std::string busy = format_time(data["busy_ns"].toDouble());
    EXPECT_EQ(decision_in(*window), "Plan for " + busy);
    EXPECT_THAT(words_on("Summary"),
                testing::AllOf(HasSubstr(fmt::format("takes {} (idle: {})", busy, idle)), HasSubstr(", idle: " + idle),
                               HasSubstr(", busy: " + busy + "  ←")));
}

TEST_F(Window, AnyNumberOfChipsStandSideBySideAndEndInADecision) {
    QStringList files;
    for (const double crossing : {2.6, 1.0, 1.5, 2.0}) {
        Topology chip = two_ccx_topology();
        chip.model = fmt::format("Chip {}", files.size() + 1);
        files << file_with(qt(chip.model), to_text(whole_run(chip, "", crossing)));
        window->open(files);
        if (files.size() > 1) {
            EXPECT_THAT(decision_in(*window), ContainsRegex("^The fastest in 1 of . figures is Chip 2$"));
            EXPECT_THAT(words_on("Summary"),
                        testing::AllOf(HasSubstr(chip.model + ": "), testing::Not(HasSubstr("cannot tell"))));
        }
    }
}

TEST_F(Window, TwoWatchesForStallsSayWhetherStoppingAProgramHelped) {
    std::vector<Stall> stalls;
    for (Nanoseconds at{}; at < std::chrono::seconds(5); at += std::chrono::milliseconds(70)) {
        stalls.push_back({.at = at,
                          .length = std::chrono::milliseconds(2),
                          .cause = StallCause::preempted,
                          .culprit = Word("<b>hog")});
    }
    window->open({file_with("with.threadlat", to_text(stall_run({stalls})))});
    EXPECT_THAT(words_on("Summary"), HasSubstr("Keep “<b>hog” off CPU 0"));
    EXPECT_THAT(window->findChildren<QPushButton*>(),
                testing::Each(testing::Property(&QPushButton::text, testing::Ne("Compare with the run before"))));
    window->open({file_with("without.threadlat", to_text(stall_run({{}})))});
    press("Compare with the run before");
    EXPECT_EQ(decision_in(*window), "Better than before");
    EXPECT_THAT(words_on("Summary"), HasSubstr("Time lost (CPU 0): from 3.6% to 0%  better"));
}

TEST_F(Window, AReturnToTheFirstStateTellsAChangeFromDrift) {
    const auto state = [this](const char* name, double ns, std::uint64_t seed) {
        std::string text = runs_of("gate",
                                   {{{.test = "wake.event", .metric = metrics::latency}, 900},
                                    {{.test = "wake.pipe", .metric = metrics::latency}, ns}},
                                   8, seed);
        const QString marked = qt(text).replace(
            R"("options":{)",
            seed == 3 ? R"("options":{"returns":"2026-01-31T14:02:00Z+2026-01-31T14:02:00Z",)" : R"("options":{)");
        return file_with(name, marked.toStdString());
    };
    window->open({state("a", 1000, 1), state("b", 2000, 2), state("c", 1000, 3)});
    EXPECT_EQ(decision_in(*window), "The change made it worse");
    window->open({state("a", 1000, 1), state("b", 2000, 2), state("d", 2000, 3)});
    EXPECT_EQ(decision_in(*window), "This may be drift, and not the change");
    window->open({state("a", 1000, 1), state("b", 2000, 2)});
    press("Measure the first state again");
    EXPECT_THAT(error().toStdString(), HasSubstr("from another machine"));
}

TEST_F(Window, DeleteTakesTheRunThatIsShownAndARenamedImportKeepsItsName) {
    const std::string text = to_text(whole_run(two_ccx_topology()));
    window->open({file_with("kept.threadlat", text)});
    find<RunsList>().item(0)->setText("my name");
    window->open({file_with("shown.threadlat", text)});
    find<RunsList>().setCurrentRow(1);
    find<RunsList>().remove_current();
    restart();
    ASSERT_EQ(find<RunsList>().count(), 1);
    EXPECT_EQ(find<RunsList>().item(0)->text(), "my name");
}

TEST_F(Window, DeletingARunAsksFirstAndThenRemovesItsFile) {
    qputenv("XDG_DATA_HOME", folder.filePath("data").toUtf8()); // Where the bin is.
    QDir(folder.path()).mkdir("data");
    find<RunForm>().set_option("tests", "timer.sleep");
    find<RunForm>().set_option("samples", "5");
    press("Run");
    ASSERT_TRUE(becomes_idle());
    const QString path = find<RunsList>().shown_path();
    const auto delete_and_answer = [this](QMessageBox::StandardButton answer) {
        QTimer::singleShot(0, [this, answer] { find<QMessageBox>().button(answer)->click(); });
        find<RunsList>().setCurrentRow(0);
        find<RunsList>().remove_current();
    };
    delete_and_answer(QMessageBox::Cancel);
    EXPECT_TRUE(QFileInfo::exists(path));
    delete_and_answer(QMessageBox::Yes);
    EXPECT_FALSE(QFileInfo::exists(path));
    EXPECT_EQ(find<RunsList>().count(), 0);
}

} // namespace
} // namespace threadlat::gui
