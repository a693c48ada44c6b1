// Also the main program of the core tests, since it doubles as a worker with a catalogue of faulty tests.

#include "core/engine/protocol.h"
#include "core/engine/supervisor.h"
#include "core/engine/worker.h"
#include "core/primitives/spin_locks.h"
#include "core/suites/contended.h"
#include "core/text/words.h"
#include "core/topology/discovery.h"
#include "platform/address_wait.h"
#include "platform/interrupt.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

/// Never takes anything, so it excludes nobody.
struct OpenDoor {
    static void lock() {}
    static void unlock() {}
};

struct Deadlock {
    void lock() const { platform::sleep_while_equal(never, 0); }
    static void unlock() {}
    platform::WaitWord never = 0;
};

struct Fatal {
    static void lock() { std::_Exit(9); }
    static void unlock() {}
};

/// Gives each pair a latency that names it, with no threads. One pair kills the worker.
template <bool HasFatalPair>
std::vector<Outcome> pretend_pairs(Bench& /*bench*/, std::span<const Job> jobs, const Budget& /*budget*/) {
    std::vector<Outcome> outcomes;
    for (const Job& job : jobs) {
        if (HasFatalPair && job.key.cpu_a == 2U && job.key.cpu_b == 5U) {
            std::_Exit(9);
        }
        outcomes.push_back(
            {.series = {{.samples = std::vector(8, (1000.0 * job.key.cpu_a.value()) + job.key.cpu_b.value())}}});
    }
    return outcomes;
}

const Catalogue& faulty_tests() {
    static const Catalogue tests{contention_test<ContendedLock<SpinLock<Pause>>>("contention.sound", "", ""),
                                 contention_test<ContendedLock<OpenDoor>>("contention.open", "", ""),
                                 contention_test<ContendedLock<Deadlock>>("contention.hangs", "", ""),
                                 contention_test<ContendedLock<Fatal>>("contention.dies", "", ""),
                                 {.id = "c2c.pretend", .shape = Shape::map, .measure = pretend_pairs<false>},
                                 {.id = "c2c.fatal", .shape = Shape::map, .measure = pretend_pairs<true>}};
    return tests;
}

platform::Command this_program() {
    std::vector<std::string> words;
    for (const std::string_view word : split(THREADLAT_EMULATOR, ' ')) {
        words.insert(words.end(), word.empty() ? 0 : 1, std::string(word));
    }
    words.insert(words.end(), {platform::path_to_utf8(platform::executable_path()), std::string(worker_flag)});
    return words.size() == 2 ? platform::Command{platform::executable_path(), {words[1]}}
                             : platform::Command{"/usr/bin/env", words};
}

Results supervised(const Facts& options, const Machine& machine,
                   const std::function<bool(const Results&)>& go_on = {}) {
    Fold fold;
    const auto deliver = [&](std::vector<Record> records, const Progress&) {
        std::ranges::for_each(records, [&fold](Record& record) { fold.add(std::move(record)); });
        return !go_on || go_on(fold.results());
    };
    supervise(prepare_run(options, machine, faulty_tests()),
              {.worker = this_program(), .grace = 2s, .deliver = deliver}, platform::Event());
    return std::move(fold.results());
}

Machine pretend_machine(const std::string& description) {
    const Topology topology = synthetic_topology(description);
    return {.topology = topology, .inherited = topology.cpus, .online = topology.cpus};
}

TEST(Supervisor, EachFaultCostsItsOwnRowsAndTheRunGoesOn) {
    const Machine machine = inspect_machine();
    if (machine.inherited.size() < 2) {
        GTEST_SKIP() << "needs two CPUs";
    }
    const Results results = supervised({{"tests", "contention"}, {"threads", "2"}, {"time", "200ms"}}, machine);
    EXPECT_TRUE(results.runs.at(0).complete);
    std::map<std::string, std::string> reasons;
    for (const Row& row : results.runs[0].rows) {
        reasons[row.key.test] += row.verdict.status == Status::failed ? row.verdict.reason + " " : "measured ";
    }
    EXPECT_EQ(reasons, (std::map<std::string, std::string>{{"contention.sound", "measured measured "},
                                                           {"contention.open", "lost-updates lost-updates "},
                                                           {"contention.hangs", "timeout timeout "},
                                                           {"contention.dies", "worker-died worker-died "}}));
}

TEST(Supervisor, ADeathInsideABlockCostsOnePair) {
    const Results results = supervised({{"tests", "c2c.fatal"}}, pretend_machine("core:12 pu:1"));
    ASSERT_EQ(results.runs.at(0).rows.size(), 66U);
    for (const Row& row : results.runs[0].rows) {
        const bool fatal = row.key.cpu_a == 2U && row.key.cpu_b == 5U;
        EXPECT_EQ(row.verdict.status == Status::failed, fatal);
        EXPECT_EQ(row.figures[Figure::samples], fatal ? std::nullopt : std::optional(8));
    }
}

TEST(Supervisor, Carries256CpusThroughWithEachPairOnce) {
    const Machine machine = pretend_machine("pack:2 l3:8 core:8 pu:2");
    const Results results = supervised({{"tests", "c2c.pretend"}}, machine);
    ASSERT_EQ(results.runs.at(0).rows.size(), 32'640U);
    std::map<std::string, int> relations;
    for (const Row& row : results.runs[0].rows) {
        ASSERT_EQ(row.figures[Figure::p50], (1000.0 * row.key.cpu_a.value()) + row.key.cpu_b.value());
        ++relations[row.relation];
    }
    EXPECT_EQ(relations, (std::map<std::string, int>{
                             {"core", 128}, {"l3", 16 * 112}, {"package", 2 * 28 * 256}, {"machine", 128 * 128}}));
}

TEST(Supervisor, AStopKeepsWhatWasMeasuredAndMarksIt) {
    const Results results =
        supervised({{"tests", "contention.sound"}, {"threads", "1"}, {"time", "60s"}, {"repeat", "3"}},
                   inspect_machine(), [](const Results& so_far) { return so_far.runs[0].rows.empty(); });
    ASSERT_EQ(results.runs.size(), 1U);
    EXPECT_FALSE(results.runs[0].complete);
    EXPECT_EQ(results.runs[0].rows.at(0).verdict.status, Status::suspect);
    EXPECT_GT(results.runs[0].rows[0].figures[Figure::samples], 0);
}

} // namespace
} // namespace threadlat

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    if (argc == 2 && argv[1] == threadlat::worker_flag) {
        return threadlat::run_worker(threadlat::faulty_tests());
    }
    threadlat::platform::survive_write_errors();
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
