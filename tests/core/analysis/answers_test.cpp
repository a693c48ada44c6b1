#include "core/questions/ranking.h"
#include "core/questions/reports.h"
#include "core/wording/sentence.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace test;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Planted {
    RowKey key;
    double median_ns = 0;
    double spread = 0.08;
    Status status = Status::ok;
    Tally tally{};
    Reason reason{};
};

/// Written as a result file and read back. Each run's medians are off by about `drift`.
Results recorded(const std::vector<Planted>& rows, int runs = 8, double drift = 0.01,
                 const std::string& scenario = "") {
    Random random(7);
    std::lognormal_distribution between_runs(0.0, drift);
    std::vector<Record> records;
    for (int run = 0; run < runs; ++run) {
        RunHeader header = header_for(topology_of(16));
        header.options["scenario"] = scenario;
        records.emplace_back(header);
        for (const Planted& row : rows) {
            Slice slice = noisy_slice(row.key, row.median_ns * between_runs(random), random,
                                      4000 / static_cast<std::size_t>(runs), row.spread);
            slice.verdict = {.status = row.status, .reason = row.reason};
            slice.tally = row.tally;
            records.emplace_back(std::move(slice));
        }
        records.emplace_back(RunEnd{.complete = true});
    }
    return read_text(to_text(records));
}

/// The decision of the first answer.
std::string decided(const Results& results) { return decision_of(report_of(overview_of(results)).finding); }

struct Lock {
    const char* name;
    double op_ns;
    double wait_ns = 100;
    double cpu_ns = 3000;
    Status status = Status::ok;
};

/// The made-up machine has 16 CPUs.
std::vector<Planted> locks(const std::vector<Lock>& all, const Setting& changes = {}) {
    Setting setting{{sweeps::threads, 4}, {sweeps::hold, 200}, {sweeps::think, 2000}};
    for (const Setting::Entry& entry : changes.entries()) {
        setting.set(sweep_in_column(entry.column).value(), entry.value);
    }
    std::vector<Planted> rows;
    for (const Lock& lock : all) {
        RowKey key{.test = std::string("contention.") + lock.name, .metric = metrics::op, .setting = setting};
        rows.push_back({.key = key,
                        .median_ns = lock.op_ns,
                        .status = lock.status,
                        .tally = {.busy_ns = lock.cpu_ns, .busy_ops = 1}});
        key.metric = metrics::wait;
        rows.push_back({.key = key, .median_ns = lock.wait_ns, .status = lock.status});
    }
    return rows;
}

std::vector<Planted> operator+(std::vector<Planted> rows, const std::vector<Planted>& more) {
    rows.insert(rows.end(), more.begin(), more.end());
    return rows;
}

TEST(LockAdvice, NamesWhicheverLockWins) {
    EXPECT_THAT(
        said(recorded(locks({{"spin-pause", 4000}, {"std-mutex", 8000}})), "lock-advice"),
        AllOf(testing::ContainsRegex("^Use the pausing spinlock. It does .* with 4 threads.*200 ns inside the lock"),
              testing::AnyOf(HasSubstr("std::mutex does 49"), HasSubstr("std::mutex does 50"))));
    EXPECT_EQ(decided(recorded(locks({{"spin-pause", 9000}, {"std-mutex", 4500}}))), "Keep std::mutex");
}

TEST(LockAdvice, KeepsStdMutexUnlessAnotherIsSurelyBetterByATenth) {
    const auto beside_mutex = [](const Lock& other) {
        return decided(recorded(locks({other, {"std-mutex", 3000, 5000}})));
    };
    EXPECT_EQ(beside_mutex({"mcs", 2600}), "Use the MCS lock");
    EXPECT_EQ(beside_mutex({"mcs", 2800, 100, 2800}), "Keep std::mutex");
    EXPECT_EQ(beside_mutex({"three-state", 3030, 5000, 1500}), "Use the three-state lock");
    EXPECT_EQ(beside_mutex({"three-state", 4000, 5000, 1500}), "Keep std::mutex") << "less CPU time, but far slower";
    EXPECT_EQ(decided(recorded(locks({{"mcs", 2400}, {"std-mutex", 3000}}), 4, 0.3)), "Keep std::mutex");
}

TEST(LockAdvice, ShowsATieAsOne) {
    const Results results = recorded(locks({{"mcs", 3000}, {"std-mutex", 3000}, {"wake-all", 9000}}), 8, 0.03);
    EXPECT_THAT(said(results, "lock-advice"), HasSubstr("ties with that of the MCS lock."));
    EXPECT_THAT(decided(recorded(locks({{"mcs", 3000}, {"spin", 3000}}), 8, 0.03)),
                HasSubstr("or one that ties with it"));
}

TEST(LockAdvice, DropsALockThatStarvesAThreadAndNamesItBesideTheChoice) {
    EXPECT_THAT(said(recorded(locks({{"spin", 3000, 5e6}, {"mcs", 4000}})), "lock-advice"),
                testing::ContainsRegex("^Use the MCS lock.*The plain spinlock does 1.3. M, but starves a thread"));
    EXPECT_THAT(
        said(recorded(locks({{"spin", 3000, 5e6}, {"mcs", 4000, 5e6}})), "lock-advice"),
        AllOf(HasSubstr("Use the plain spinlock, if a thread may starve."), HasSubstr("Each run had a wait of")));
}

TEST(LockAdvice, DropsALockThatCollapsesAndNamesItBesideTheChoice) {
    const auto crowded = locks({{"mcs", 9e6}, {"std-mutex", 40'000}, {"spin", 45'000}}, {{sweeps::threads, 32}});
    EXPECT_THAT(said(recorded(locks({{"mcs", 3000}, {"std-mutex", 4000}, {"spin", 5000}}) + crowded), "lock-advice"),
                AllOf(testing::ContainsRegex("^Keep std::mutex.*The MCS lock does 1.3. M, but collapses"),
                      testing::AnyOf(HasSubstr("than CPUs it does 79"), HasSubstr("than CPUs it does 80"))));
}

TEST(LockAdvice, HeedsWhateverWentWrongWithMoreThreadsThanCpus) {
    const auto with = [](Status status, Reason reason, double wait_ns = 100) {
        std::vector<Planted> crowded = locks({{"mcs", 30'000, wait_ns, 3000, status}}, {{sweeps::threads, 32}});
        crowded.front().reason = reason;
        return said(recorded(locks({{"mcs", 3000}, {"std-mutex", 4000}, {"spin", 5000}}) + crowded +
                             locks({{"std-mutex", 40'000}}, {{sweeps::threads, 32}})),
                    "lock-advice");
    };
    const std::string way_out = " with more threads than CPUs: if that can happen, use std::mutex.";
    EXPECT_THAT(with(Status::failed, reasons::lost_updates), testing::StartsWith("Keep std::mutex"));
    EXPECT_THAT(with(Status::failed, reasons::timeout), testing::ContainsRegex("^Keep std::mutex.*but collapses"));
    EXPECT_THAT(with(Status::suspect, reasons::short_trial), HasSubstr("in doubt" + way_out));
    EXPECT_THAT(with(Status::ok, {}, 3e8), HasSubstr("It starves a thread" + way_out));
}

TEST(LockAdvice, SaysThatEveryLockIsSaturatedFromTwelveThreadsOn) {
    const auto with = [](std::int64_t threads) {
        return said(recorded(locks({{"mcs", 3000}, {"spin", 4000}}, {{sweeps::threads, threads}})), "lock-advice");
    };
    EXPECT_THAT(with(11), Not(HasSubstr("saturated")));
    EXPECT_THAT(with(12), HasSubstr("saturated, so a shorter hold gains more"));
}

TEST(LockAdvice, SaysWhetherAReaderWriterLockPays) {
    const auto with = [](double shared_ns) {
        return said(recorded(locks({{"std-shared-mutex", shared_ns}, {"std-mutex", 4000}}, {{sweeps::reads, 90}})),
                    "lock-advice");
    };
    EXPECT_THAT(with(2000), AllOf(HasSubstr("Use std::shared_mutex"), HasSubstr("pays here: it does 2.0 times"),
                                  HasSubstr("99% of writers wait")));
    EXPECT_THAT(with(5000), AllOf(HasSubstr("Keep std::mutex"), HasSubstr("gains little or nothing")));
}

TEST(LockAdvice, SaysWhenTheDataCannotDecide) {
    EXPECT_THAT(said(recorded(locks({{"spin", 3000}, {"std-mutex", 3200}}), 8, 0.4), "lock-advice"),
                HasSubstr("ties with"));
    EXPECT_THAT(said(recorded(locks({{"spin", 3000}, {"std-mutex", 3200}}), 1), "lock-advice"),
                AllOf(HasSubstr("ties with"), HasSubstr("--repeat 8")));
    EXPECT_THAT(said(recorded(locks({{"spin", 3000}}), 8, 0.01, "locks"), "lock-advice"),
                HasSubstr("no answer. It needs two locks"));
}

TEST(LockAdvice, RestsOnNoSuspectRowAndOnNoFlatOutRun) {
    EXPECT_THAT(
        said(recorded(locks({{"spin", 100, 100, 100, Status::suspect}, {"std-mutex", 3000}, {"wake-all", 9000}})),
             "lock-advice"),
        AllOf(HasSubstr("Keep std::mutex"), HasSubstr("in doubt: plain spinlock")));
    std::vector<Planted> flat_out = locks({{"spin", 100}, {"std-mutex", 3000}});
    for (Planted& row : flat_out) {
        row.key.setting.erase(sweeps::think);
    }
    EXPECT_EQ(said(recorded(flat_out), "lock-advice"), "");
}

TEST(LockAdvice, GoesByThroughputAndNotByTheMedianWindow) {
    std::string csv = "run,test,metric,threads,hold_ns,think_ns,status,p50_ns,mean_ns\n";
    for (int run = 1; run <= 4; ++run) {
        csv += fmt::format("{0},contention.spin,op,2,0,50,ok,100,40{0}\n{0},contention.mine,op,2,0,50,ok,200,20{0}\n",
                           run);
    }
    EXPECT_THAT(said(read_text(csv), "lock-advice"), HasSubstr("Use mine. It does 9.88 M"));
}

TEST(LockAdvice, SeldomCrownsOneOfTwoEqualLocks) {
    Random random(3);
    std::lognormal_distribution between_runs(0.0, 0.1);
    int crowned = 0;
    for (int trial = 0; trial < 100; ++trial) {
        std::vector<Record> records;
        for (int run = 0; run < 5; ++run) {
            records.emplace_back(RunHeader{});
            for (const Planted& row : locks({{"spin", 3000}, {"std-mutex", 3000}})) {
                records.emplace_back(noisy_slice(row.key, row.median_ns * between_runs(random), random, 40));
            }
            records.emplace_back(RunEnd{.complete = true});
        }
        crowned += said(fold_all(records), "lock-advice").find("ties with") == std::string::npos ? 1 : 0;
    }
    EXPECT_LE(crowned, 5);
}

Planted pool(const char* test, std::int64_t workers, std::int64_t gap_ns, std::int64_t spin_ns, double latency_ns,
             double cpu_share) {
    return {.key = {.test = test,
                    .metric = metrics::last,
                    .setting = {{sweeps::threads, workers}, {sweeps::gap, gap_ns}, {sweeps::spin, spin_ns}}},
            .median_ns = latency_ns,
            .spread = 0.001,
            .tally = {.busy_ns = cpu_share * 1e6, .waiting_ns = 1e6}};
}

std::vector<Planted> pool_with(double broadcast_ns, double tree_ns, std::int64_t workers = 15) {
    return {pool("fanout.broadcast", workers, 100'000, 0, broadcast_ns, 0.1),
            pool("fanout.tree", workers, 100'000, 0, tree_ns, 0.1)};
}

TEST(FanoutAdvice, NamesTheFastestWayAndLeadsWithTheLargestPoolThatFits) {
    EXPECT_EQ(decided(recorded(pool_with(20'000, 40'000) + pool_with(9000, 5000, 32) + pool_with(9000, 5000, 2))),
              "Wake the workers with one broadcast");
    EXPECT_EQ(decided(recorded(pool_with(40'000, 20'000))), "Wake the workers with a tree of calls");
    EXPECT_THAT(said(recorded(pool_with(20'000, 20'000)), "fanout-advice"),
                HasSubstr("No way of waking is surely faster"));
    EXPECT_THAT(said(recorded(pool_with(20'000, 21'000), 3, 0.5), "fanout-advice"), HasSubstr("cannot tell it from"));
}

TEST(FanoutAdvice, RanksNothingForOneWorkerAndSeesAWideGapInAFewSamples) {
    EXPECT_EQ(decided(recorded(pool_with(20'000, 2e6, 1))), "Any way of waking will do");
    Random random(1);
    std::vector<Record> records{RunHeader{}};
    for (const Planted& row : pool_with(20'000, 4'000'000)) {
        records.emplace_back(noisy_slice(row.key, row.median_ns, random, 12));
    }
    records.emplace_back(RunEnd{.complete = true});
    EXPECT_THAT(said(fold_all(records), "fanout-advice"), HasSubstr("Next is a tree of calls"));
}

std::string spin_advice(std::int64_t workers, std::int64_t gap_ns, double sleeping_share) {
    return said(recorded({pool("fanout.broadcast", workers, gap_ns, 0, 8000, sleeping_share),
                          pool("fanout.broadcast", workers, gap_ns, 2 * gap_ns, 200, 1)},
                         1, 1e-9),
                "spin-advice");
}

TEST(SpinAdvice, GivesBothMeasuredChoicesOrTheOneThatWinsOnBothCounts) {
    EXPECT_THAT(
        spin_advice(7, 500'000, 0.04),
        AllOf(HasSubstr("Sleep at once for the least CPU, or spin for 1 ms for the least latency. For 7 workers"),
              HasSubstr("or in 200 ns, and each worker uses 4% or 100% of a CPU"), Not(HasSubstr("gaps vary"))));
    EXPECT_THAT(spin_advice(7, 2000, 0.5), HasSubstr("Let workers spin for 4 µs."));
    EXPECT_THAT(said(recorded(pool_with(4000, 5000), 1, 0.01, "pool"), "spin-advice"), HasSubstr("no answer"));
}

TEST(SpinAdvice, ComesOnceOnACardWithARowForEachPool) {
    std::vector<Planted> rows;
    for (const std::int64_t gap_ns : {100'000, 1'000'000}) {
        rows.push_back(pool("fanout.broadcast", 7, gap_ns, 0, 8000, 0.04));
        rows.push_back(pool("fanout.broadcast", 7, gap_ns, 2 * gap_ns, 200, 1));
    }
    const Results results = recorded(rows, 1, 1e-9);
    const Report card = report_of(overview_of(results));
    EXPECT_THAT(card.remarks, testing::Each(testing::Field(&Remark::decision, "")));
    ASSERT_EQ(card.blocks_of<Table>().at(0).rows.size(), 2U);
    EXPECT_THAT(card.blocks_of<Table>().at(0).rows[1],
                testing::ElementsAre("7", "1 ms", testing::ContainsRegex("^sleep: .* 4%"), "spin 2 ms: 200 ns, 100%",
                                     "broadcast"));
}

TEST(SpinAdvice, NeedsASleepingPoolAndTakesAnyWayThatHasBothRows) {
    std::vector<Planted> rows{pool("fanout.broadcast", 32, 5000, 20'000, 300, 1),
                              pool("fanout.tree", 32, 5000, 20'000, 400, 1),
                              pool("fanout.tree", 32, 5000, 90'000, 400, 1)};
    EXPECT_THAT(overview_of(recorded(rows)).answers, testing::IsEmpty());
    rows = rows +
           std::vector{pool("fanout.broadcast", 32, 5000, 0, 7000, 0.1), pool("fanout.tree", 32, 5000, 0, 9000, 0.1)};
    rows.front().status = Status::suspect;
    EXPECT_THAT(said(recorded(rows), "spin-advice"), AllOf(HasSubstr("Sleep at once"), HasSubstr("with a tree")));
}

TEST(SpinAdvice, NeverNamesASpinThatAnotherBeatsOnBothCounts) {
    Random random(5);
    for (int trial = 0; trial < 30; ++trial) {
        std::vector<Planted> rows;
        for (const std::int64_t spin_ns : {0, 1000, 5000, 20'000}) {
            rows.push_back(pool("fanout.tree", 3, 5000, spin_ns, static_cast<double>(200 + (random() % 9000)),
                                static_cast<double>(1 + (random() % 100)) / 100));
        }
        const Results results = recorded(rows, 1, 1e-9);
        const Data data = overview_of(results).answers.at(0).finding.data;
        for (const Planted& row : rows) {
            EXPECT_FALSE(1.01 * row.median_ns < std::get<as::Time>(data.at("latency_ns")).ns &&
                         row.tally.busy_ns / 1e6 < std::get<as::Share>(data.at("cpu_share")).value);
        }
    }
}

TEST(FrameAdvice, GivesWhatTheLoopMetAndSaysWhenThatIsTooLittle) {
    const auto with = [](double met, int runs) {
        const RowKey key{.test = "timer.frames", .metric = metrics::latency, .setting = {{sweeps::period, 6'944'444}}};
        const Tally tally{
            .busy_ns = 6, .waiting_ns = 100, .frames = 1000, .frames_met = met, .margin_ns = 1000 * 420e3};
        return said(recorded({{.key = key, .median_ns = 50, .tally = tally}}, runs), "frame-advice");
    };
    EXPECT_THAT(with(996, 1), AllOf(HasSubstr("Wake 420 µs early, and spin the rest. With a frame at 144 Hz, that met "
                                              "99.6% of 4000 fresh deadlines, and used 6% of a CPU."),
                                    Not(HasSubstr("of 99%"))));
    EXPECT_THAT(with(986, 1),
                HasSubstr("met 98.6% of 4000 fresh deadlines, and used 6% of a CPU. That is short of 99%"));
    EXPECT_THAT(with(1000, 40), HasSubstr("too few to promise 99%"));
}

RowKey wake_key(const char* test, std::int64_t gap_ns, const char* load = "none", const char* priority = "normal") {
    return {
        .test = test,
        .metric = metrics::latency,
        .setting = {
            {sweeps::placement, "near"}, {sweeps::gap, gap_ns}, {sweeps::load, load}, {sweeps::priority, priority}}};
}

TEST(DeepIdle, IsNamedOnlyWhenItCostsMuchMore) {
    const auto with = [](double ns) {
        return said(
            recorded({{wake_key("wake.address-wait", 100'000), 5000}, {wake_key("wake.address-wait", 10'000'000), ns}}),
            "deep-idle");
    };
    EXPECT_THAT(with(60'000), HasSubstr("which is 12 times as long as after 100 µs"));
    EXPECT_EQ(with(7000), "");
}

std::vector<Planted> under_load(double median_ns, double spread, std::optional<double> realtime_spread = {}) {
    std::vector<Planted> rows{{wake_key("wake.address-wait", 0), 5000},
                              {wake_key("wake.address-wait", 0, "cpu"), 5000},
                              {wake_key("wake.address-wait", 0, "memory"), median_ns, spread}};
    if (realtime_spread) {
        rows.push_back({wake_key("wake.address-wait", 0, "memory", "realtime"), median_ns, *realtime_spread});
    }
    return rows;
}

TEST(LoadEffect, LeadsWithTheLargestChangeAndSaysWhetherPriorityHelps) {
    EXPECT_THAT(said(recorded(under_load(5000, 2)), "load-effect"),
                testing::ContainsRegex("^Plan for .*under memory load.: one in 1,000 takes .*of the time, a new job "
                                       "would wait.*--priority normal,realtime"));
    EXPECT_THAT(said(recorded(under_load(5000, 2, 0.1)), "load-effect"),
                HasSubstr("Real-time priority brings that down to"));
    EXPECT_THAT(said(recorded(under_load(20'000, 0.08, 0.08)), "load-effect"),
                AllOf(HasSubstr("Plan for 2"), HasSubstr("no clear gain")));
}

TEST(LoadEffect, AnswersFromASuspectRowWithTheDoubtBesideIt) {
    std::vector<Planted> rows = under_load(5000, 2);
    rows.front().status = Status::suspect;
    EXPECT_THAT(said(recorded(rows), "load-effect"), AllOf(HasSubstr("Plan for"), HasSubstr("This is in doubt")));
}

TEST(LoadEffect, CountsAFewLongWaitsByTheTimeThatTheyTake) {
    std::vector<double> samples(1000, 10'000);
    const Slice idle{.key = wake_key("wake.address-wait", 100'000), .histogram = Histogram(samples)};
    std::fill_n(samples.begin(), 3, 4e6);
    const Slice loaded{.key = wake_key("wake.address-wait", 100'000, "cpu"), .histogram = Histogram(samples)};
    EXPECT_THAT(
        said(fold_all({RunHeader{}, idle, loaded, RunEnd{.complete = true}}), "load-effect"),
        AllOf(HasSubstr("Plan for 4.00 ms"), HasSubstr("too few to confirm"), HasSubstr("For 9.8% of the time")));
}

TEST(LoadEffect, CallsNoLoadHarmlessFromTooFewSamplesForATail) {
    const auto with = [](double slowest_ns) {
        std::vector<double> samples(120, 60'000);
        const Slice idle{.key = wake_key("wake.pipe", 0), .histogram = Histogram(samples)};
        samples.front() = slowest_ns;
        const Slice loaded{.key = wake_key("wake.pipe", 0, "cpu"), .histogram = Histogram(samples)};
        return decided(fold_all({RunHeader{}, idle, loaded, RunEnd{.complete = true}}));
    };
    EXPECT_EQ(with(8e6), "Plan for 8.00 ms");
    EXPECT_EQ(with(61'000), "No harm shows in so few samples");
}

TEST(LoadEffect, DoesNotSuggestAPriorityThatWasTried) {
    std::vector<Planted> rows = under_load(5000, 2, 0.1);
    rows.back().status = Status::suspect;
    EXPECT_THAT(said(recorded(rows), "load-effect"), AllOf(HasSubstr("gave no figure"), Not(HasSubstr("--priority"))));
}

TEST(LoadEffect, ClaimsNoneWhereThereIsNone) {
    EXPECT_THAT(said(recorded(under_load(5100, 0.08)), "load-effect"),
                AllOf(HasSubstr("does little harm"), Not(HasSubstr("Plan"))));
    EXPECT_THAT(said(recorded({{wake_key("wake.pipe", 0, "cpu"), 5000}}, 1, 0.01, "busy"), "load-effect"),
                HasSubstr("no answer"));
}

Finding card_of(const Results& base, const Results& next, const CompareOptions& options = {}) {
    const Overview before = overview_of(base);
    const Overview after = overview_of(next);
    return report_of(compare(before, after, options), {{"same", before}, {"same", after}}).finding;
}

Results wakes(double pipe_ns, double event_ns, Status of_event = Status::ok) {
    return recorded({{wake_key("wake.pipe", 0), pipe_ns}, {wake_key("wake.event", 0), event_ns, 0.08, of_event}});
}

TEST(ChangeCard, SaysBetterOnlyWhereNoRowCouldHideALoss) {
    EXPECT_EQ(decision_of(card_of(wakes(5000, 5000), wakes(2000, 5000))), "Better than before");
    EXPECT_THAT(sentence(card_of(wakes(5000, 5000), wakes(2000, 50'000, Status::suspect))),
                AllOf(HasSubstr("unsure in others"), HasSubstr("is undecided")));
    EXPECT_THAT(sentence(card_of(wakes(5000, 5000), wakes(5000, 50'000, Status::suspect))), HasSubstr("is undecided"));
}

TEST(MachinesCard, KeepsToTheChosenTests) {
    const auto on_chip = [](const char* model, Results results) {
        for (threadlat::Run& run : results.runs) {
            run.header.topology.model = model;
        }
        return results;
    };
    const Results one = on_chip("One", wakes(5000, 5000));
    const Results other = on_chip("Other", wakes(2000, 9000));
    EXPECT_THAT(decision_of(card_of(one, other)), HasSubstr("It depends"));
    EXPECT_EQ(decision_of(card_of(one, other, {.tests = "wake.pipe"})), "The fastest is Other");
}

TEST(MachinesCard, KeepsApartMachinesOfOneName) {
    const Results one = wakes(5000, 5000);
    const Results other = wakes(2000, 9000);
    EXPECT_THAT(decision_of(report_of({{"out", overview_of(one)}, {"out", overview_of(other)}}).finding),
                HasSubstr("It depends: out (1) and out (2)"));
}

TEST(Ranking, IsInTheOrderOfItsFiguresAndOnlyRivalsWhoseIntervalsMeetShareAPlace) {
    Random random(11);
    int shared = 0;
    for (int trial = 0; trial < 40; ++trial) {
        std::vector<Record> records;
        std::vector<double> times(8);
        std::ranges::generate(times,
                              [&] { return 100 * std::lognormal_distribution(0.0, trial % 2 == 0 ? 0.3 : 4)(random); });
        for (std::uint64_t runs = 1 + (random() % 4); runs > 0; --runs) {
            records.emplace_back(RunHeader{});
            for (std::int64_t gap = 0; const double ns : times) {
                records.emplace_back(noisy_slice(wake_key("wake.pipe", ++gap), ns, random, 6 + (random() % 60), 0.2));
            }
        }
        const Results results = fold_all(records);
        const Measurements measurements = measurements_of(results);
        std::vector<const Measurement*> rivals;
        std::ranges::transform(measurements.rows, std::back_inserter(rivals),
                               [](const Measurement& row) { return &row; });
        const Ranking ranking = rank(rivals);
        ASSERT_EQ(ranking.size(), times.size());
        ASSERT_TRUE(std::ranges::is_sorted(ranking, {}, [](const Standing& one) { return one.row->ns(); }));
        ASSERT_TRUE(std::ranges::is_sorted(ranking, {}, &Standing::place));
        for (const Standing& one : ranking) {
            for (const Standing& other : std::ranges::equal_range(ranking, one.place, {}, &Standing::place)) {
                ASSERT_LE(one.interval.low, other.interval.high);
                shared += &one != &other ? 1 : 0;
            }
        }
    }
    EXPECT_GT(shared, 0);
}

TEST(RunCard, RanksCountersAndLocksTogether) {
    const auto row = [](const char* test, double ns, const Setting& setting) {
        return Planted{{.test = test, .metric = metrics::op, .setting = setting}, ns};
    };
    for (const std::int64_t hold_ns : {0, 100}) {
        const Setting of_locks{{sweeps::threads, 2}, {sweeps::hold, hold_ns}};
        const Results results =
            recorded({row("contention.std-mutex", 300, of_locks), row("contention.mcs", 200, of_locks),
                      row("contention.atomic-add", 20, {{sweeps::threads, 2}})});
        EXPECT_EQ(report_of(overview_of(results)).blocks_of<BarChart>().at(0).bars.size(), 3U);
    }
}

TEST(RunCard, OfTheDefaultRunSaysWhatItMeasuredAndAdvisesNothing) {
    const auto start = [](const char* placement, double ns) {
        return Planted{
            {.test = "thread.native", .metric = metrics::latency, .setting = {{sweeps::placement, placement}}},
            ns,
            1e-6};
    };
    const Setting alone{{sweeps::placement, "compact"}, {sweeps::threads, 1}, {sweeps::hold, 0}};
    const Results results =
        recorded({start("near", 26'600),
                  start("unpinned", 10'500),
                  {wake_key("wake.address-wait", 100'000), 3000, 1e-6},
                  {wake_key("wake.address-wait", 10'000'000), 140'000, 1e-6},
                  {wake_key("wake.spin", 100'000), 80},
                  {{.test = "contention.native-mutex", .metric = metrics::op, .setting = alone}, 12}},
                 1, 1e-9);
    const Finding finding = report_of(overview_of(results)).finding;
    EXPECT_EQ(decision_of(finding), "Waking a thread takes 3.00 µs, and 140 µs after 10 ms idle");
    EXPECT_THAT(
        reason_of(finding),
        HasSubstr(
            "An ordinary new thread starts work after 10.5 µs, and one that is pinned to another core after 26.6 µs."));
}

TEST(RunCard, RanksNoWorstCaseAgainstATypicalOne) {
    const auto row = [](const char* test, double ns) {
        return Planted{{.test = test, .metric = metrics::latency}, ns};
    };
    EXPECT_THAT(decided(recorded({row("timer.sleep", 60'000), row("timer.jitter", 70)})),
                testing::StartsWith("Expect"));
}

TEST(Headlines, PoolRunsThatUsedOtherCpus) {
    Random random(2);
    std::vector<Record> records;
    for (const auto& [cpu, ns] : {std::pair(1U, 100), std::pair(2U, 1000), std::pair(2U, 1000)}) {
        RowKey key = wake_key("wake.spin", 100'000);
        key.cpu_a = 0;
        key.cpu_b = cpu;
        records.insert(records.end(), {RunHeader{}, noisy_slice(key, ns, random), RunEnd{.complete = true}});
    }
    const std::vector<Headline> headlines = overview_of(fold_all(records)).headlines;
    EXPECT_GT(std::ranges::find(headlines, "wake-spinning", &Headline::id)->ns, 500);
}

} // namespace
} // namespace threadlat
