// The life of a run, with no widgets and no display.
#include "app/gui/session/run_session.h"
#include "core/files/input.h"
#include "core/text/errors.h"
#include "platform/interrupt.h"
#include "tests/support/synthetic.h"

#include <QCoreApplication>
#include <QTemporaryDir>
#include <QTest>
#include <gmock/gmock.h>

namespace threadlat::gui {
namespace {

using Ending = RunSession::Ending;
using testing::HasSubstr;

/// A session, and what it has signalled.
struct Watched {
    explicit Watched(const QString& folder, const std::filesystem::path& worker = stock_program())
        : session(test::catalogue(), as_worker(worker), RunStore(folder)) {
        QObject::connect(&session, &RunSession::document_added, &session,
                         [this](const std::shared_ptr<Document>& added, const QString& file) {
                             document = added;
                             path = file;
                         });
        QObject::connect(&session, &RunSession::failed, &session,
                         [this](const QString& message) { failures += message.toStdString(); });
        QObject::connect(&session, &RunSession::ended, &session, [this](Ending how) { ending = how; });
    }

    std::optional<Ending> await_end() {
        EXPECT_TRUE(QTest::qWaitFor([this] { return !session.is_busy(); }, 60'000));
        return ending;
    }

    RunSession session;
    std::shared_ptr<Document> document;
    QString path;
    std::string failures;
    std::optional<Ending> ending;
};

const Facts short_run{{"tests", "timer.sleep"}, {"time", "20ms"}, {"label", "mine"}};

TEST(RunSession, MeasuresAndSavesWhatItShows) {
    const QTemporaryDir folder;
    Watched watched(folder.path());
    watched.session.run(short_run);
    watched.session.run({{"tests", "wake"}}); // It is busy, so this does nothing.
    ASSERT_EQ(watched.await_end(), Ending::complete);
    EXPECT_EQ(watched.failures, "");
    EXPECT_EQ(watched.document->name(), "mine");
    EXPECT_FALSE(watched.document->is_live());
    EXPECT_EQ(watched.document->results().runs.at(0).rows.size(), 1U);
    EXPECT_EQ(test::csv_of(load_results(watched.path.toStdString())), test::csv_of(watched.document->results()));
}

TEST(RunSession, KeepsWhatWasMeasuredBeforeAStop) {
    const QTemporaryDir folder;
    Watched watched(folder.path());
    QObject::connect(&watched.session, &RunSession::grew, &watched.session, [&watched] {
        if (!watched.document->overview().rows.empty()) {
            watched.session.stop();
        }
    });
    watched.session.run({{"tests", "timer.sleep"}, {"time", "600s"}});
    ASSERT_EQ(watched.await_end(), Ending::stopped);
    EXPECT_EQ(load_results(watched.path.toStdString()).runs.at(0).rows.at(0).verdict.reason.text(), "incomplete");
}

TEST(RunSession, MeasuresEvenWhereItCannotSave) {
    Watched watched(QString::fromStdString(platform::path_to_utf8(test::source_path("README.md/runs"))));
    watched.session.run(short_run);
    ASSERT_EQ(watched.await_end(), Ending::complete);
    EXPECT_THAT(watched.failures, HasSubstr("cannot be saved"));
    EXPECT_EQ(watched.path, "");
}

TEST(RunSession, StartsNothingForBadOptionsAndEndsWithoutAWorker) {
    const QTemporaryDir folder;
    Watched watched(folder.path(), "no-such-program");
    EXPECT_THROW(watched.session.run({{"gap", "soon"}}), UsageError);
    EXPECT_FALSE(watched.session.is_busy());
    watched.session.run(short_run);
    EXPECT_EQ(watched.await_end(), Ending::nothing_measured);
    EXPECT_NE(watched.failures, "");
}

TEST(RunSession, FollowsAStreamThatIsAMatrix) {
    const QTemporaryDir folder;
    Watched watched(folder.path());
    watched.session.follow(source_of("cpu,0,1\n0,,20\n1,20,\n"));
    watched.await_end();
    ASSERT_NE(watched.document, nullptr);
    EXPECT_EQ(watched.document->map("c2c.imported").latencies.at(0, 1), 20);
}

} // namespace
} // namespace threadlat::gui

int main(int argc, char** argv) {
    threadlat::platform::survive_write_errors();
    testing::InitGoogleTest(&argc, argv);
    const QCoreApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
