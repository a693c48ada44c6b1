#include "core/engine/self_checks.h"
#include "core/engine/supervisor.h"
#include "core/harness/os_traits.h"
#include "core/suites/c2c/spot_check.h"
#include "core/text/errors.h"
#include "core/topology/discovery.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using test::has_code;
using testing::ElementsAre;
using testing::IsEmpty;

Plan plan_for(const Topology& topology, const Facts& options = {}) {
    return make_plan(parse_request(options, test::catalogue()), topology, topology.cpus, 1);
}

/// tests/models has the plans for Windows' timer.
struct WithSleepsAsOnLinux {
    WithSleepsAsOnLinux() {
        os_traits().timer_step = {};
        os_traits().interrupts_cpu_zero = false;
    }
    WithSleepsAsOnLinux(const WithSleepsAsOnLinux&) = delete;
    WithSleepsAsOnLinux& operator=(const WithSleepsAsOnLinux&) = delete;
    ~WithSleepsAsOnLinux() { os_traits() = real; }

    OsTraits real = os_traits();
};

TEST(Plan, Maps256CpusPairByPairInSmallBlocks) {
    const Plan plan = plan_for(synthetic_topology("pack:2 l3:8 core:8 pu:2"));
    std::set<std::pair<CpuId, CpuId>> pairs;
    for (const Step& step : plan.steps) {
        std::set<CpuId> cpus;
        for (const Job& job : plan.jobs_of(step)) {
            if (job.key.is_map_pair()) {
                ASSERT_TRUE(pairs.emplace(job.key.cpu_a.value(), job.key.cpu_b.value()).second);
                cpus.insert({job.key.cpu_a.value(), job.key.cpu_b.value()});
            }
        }
        ASSERT_LE(cpus.size(), 8U);
    }
    EXPECT_EQ(pairs.size(), 256U * 255 / 2);
    EXPECT_EQ(std::ranges::count_if(plan.steps,
                                    [&plan](const Step& step) { return plan.jobs[step.first_job].key.is_map_pair(); }),
              64 * 65 / 2);
    EXPECT_THAT(plan.warnings, IsEmpty());
}

TEST(Plan, SamplesALargerMachineAndRefusesAMapPastTheLimit) {
    const Topology topology = synthetic_topology("pack:4 l3:17 core:8 pu:2");
    const Plan plan = plan_for(topology, {{"tests", "c2c.cas"}});
    const std::size_t sampled = (31 * 8) + 3; // Whole L3 groups, and three siblings.
    EXPECT_EQ(plan.jobs.size(), sampled * (sampled - 1) / 2);
    EXPECT_THAT(plan.warnings, ElementsAre(has_code("sampled-map")));
    EXPECT_THROW(plan_for(topology, {{"tests", "c2c.cas"}, {"cpus", "0-1087"}}), UsageError);
}

TEST(Plan, PlacesPairsNearAndFarOnDistinctCores) {
    const Topology topology = synthetic_topology("pack:2 l3:2 core:2 pu:2");
    std::vector<std::string_view> relations;
    for (const Job& job : plan_for(topology, {{"tests", "wake.spin"}, {"placement", "near,far,same-cpu"}}).jobs) {
        relations.push_back(Layout(topology).relation(job.key.cpu_a.value(), job.key.cpu_b.value()));
    }
    EXPECT_THAT(relations, ElementsAre("l3", "machine", "cpu"));
}

TEST(Plan, PlacesNearOnAHybridChipsFastCores) {
    Topology topology = synthetic_topology("l3:1 core:8 pu:1");
    topology.groups(Level::l2) = {{0}, {1}, {2}, {3}, {4, 5, 6, 7}};
    const auto near_pair = [&topology](CpuGroups kinds) {
        topology.kinds = std::move(kinds);
        const RowKey key = plan_for(topology, {{"tests", "wake.spin"}}).jobs.at(0).key;
        return CpuList{key.cpu_a.value(), key.cpu_b.value()};
    };
    EXPECT_THAT(near_pair({{4, 5, 6, 7}, {0, 1, 2, 3}}), ElementsAre(0, 1));
    EXPECT_THAT(near_pair({{4, 5, 6, 7}, {0, 1, 3}, {2}}), ElementsAre(0, 1)) << "one favoured core is no pair";
    EXPECT_THAT(near_pair({topology.cpus}), ElementsAre(4, 5));
}

TEST(Plan, ReachesAHybridChipsSmallCoresWithFar) {
    Topology topology = synthetic_topology("l3:1 core:8 pu:1");
    topology.groups(Level::core) = topology.groups(Level::l2) = {{0, 1}, {2, 3}, {4}, {5}, {6}, {7}};
    const auto far_pair = [&topology](CpuGroups kinds) {
        topology.kinds = std::move(kinds);
        const RowKey key = plan_for(topology, {{"tests", "wake.spin"}, {"placement", "far"}}).jobs.at(0).key;
        return CpuList{key.cpu_a.value(), key.cpu_b.value()};
    };
    EXPECT_THAT(far_pair({{4, 5, 6, 7}, {0, 1, 2, 3}}), ElementsAre(0, 7));
    EXPECT_THAT(far_pair({topology.cpus}), ElementsAre(0, 3));
}

TEST(Plan, SweepsThreadsAndOversubscribesOnlySomeLocksWhenQuick) {
    const auto counts = [](const Facts& options) {
        std::vector<std::size_t> threads;
        std::ranges::transform(plan_for(synthetic_topology("core:6 pu:1"), options).jobs, std::back_inserter(threads),
                               &Job::threads);
        return threads;
    };
    EXPECT_THAT(counts({{"tests", "contention.spin"}}), ElementsAre(1, 2, 4, 6));
    EXPECT_THAT(counts({{"tests", "contention.ticket-spin"}}), ElementsAre(1, 2, 4, 6, 8));
    EXPECT_THAT(counts({{"tests", "contention.spin"}, {"preset", "standard"}}), ElementsAre(1, 2, 4, 6, 8));
}

TEST(Plan, GivesOneThreadItsTicksAndManyTheirTurns) {
    const Topology topology = synthetic_topology("pack:2 l3:8 core:8 pu:2");
    const Plan quick = plan_for(topology, {{"tests", "contention"}});
    std::vector<Nanoseconds> times(quick.jobs.size());
    for (const Step& step : quick.steps) {
        times[step.first_job] += step.budget.time * quick.jobs[step.first_job].threads();
    }
    EXPECT_GT(std::ranges::min(times), least_ticks_for_kernel_share * platform::tick_accounting().tick);

    const Plan patient =
        plan_for(topology, {{"tests", "contention.ticket-blocking"}, {"threads", "256"}, {"time", "4s"}});
    ASSERT_EQ(patient.steps.size(), 1U);
    EXPECT_GE(longest_slice(patient.timing_of(patient.steps[0])), 4s);
}

TEST(Plan, SlicesAddUpToTheBudgetAndAreInterleaved) {
    const Plan plan = plan_for(synthetic_topology("core:2 pu:1"), {{"tests", "wake"}, {"samples", "10007"}});
    std::vector<std::uint64_t> samples(plan.jobs.size());
    std::size_t changes = 0;
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        const Step& step = plan.steps[i];
        samples[step.first_job] += step.budget.samples;
        EXPECT_EQ(step.is_last, samples[step.first_job] == 10'007);
        changes += i > 0 && plan.steps[i - 1].first_job != step.first_job ? 1U : 0U;
    }
    EXPECT_THAT(samples, testing::Each(10'007));
    EXPECT_GT(changes, plan.steps.size() * 9 / 10);
}

TEST(Plan, SweepsLoadAndPriorityOnlyWhereTheyApplyAndLeavesTheirDefaultsOutOfTheKey) {
    const WithSleepsAsOnLinux sleeps;
    std::vector<std::string> jobs;
    const Facts options{
        {"tests", "thread.std,timer.sleep,c2c.cas"}, {"load", "none,cpu"}, {"priority", "normal,realtime"}};
    for (const Job& job : plan_for(synthetic_topology("core:2 pu:1"), options).jobs) {
        jobs.push_back(job.key.test + ": " + describe_setting(job.key));
    }
    EXPECT_THAT(jobs, ElementsAre("thread.std: near", "thread.std: near, load cpu", "c2c.cas: CPUs 0 and 1",
                                  "timer.sleep: CPU 0", "timer.sleep: CPU 0, priority realtime",
                                  "timer.sleep: CPU 0, load cpu", "timer.sleep: CPU 0, load cpu, priority realtime"));
}

TEST(Plan, NeverLetsARealtimeThreadSpinBesideAnotherOrForLong) {
    const WithSleepsAsOnLinux sleeps;
    const Plan plan = plan_for(synthetic_topology("core:4 pu:1"), {{"tests", "wake.spin,fanout,timer"},
                                                                   {"priority", "realtime"},
                                                                   {"placement", "near,same-cpu"},
                                                                   {"gap", "10ms,1s"},
                                                                   {"time", "9s"}});
    for (const Step& step : plan.steps) {
        const RowKey& key = plan.jobs[step.first_job].key;
        ASSERT_NE(key.setting.word(sweeps::placement), "same-cpu");
        ASSERT_LE(step.budget.time, 100ms) << describe(key);
        ASSERT_TRUE(key.test != "fanout.spin" || key.threads() < 4U);
    }
    EXPECT_EQ(plan.skipped.at(0).second.reason.text(), "unsafe-priority");
}

TEST(Plan, SweepsAPoolUpToTheOtherCpusAndWatchesHalfOfTheCoresAtATimeUnlessTheyAreNamed) {
    const Topology topology = synthetic_topology("core:8 pu:1");
    std::vector<std::size_t> workers;
    std::ranges::transform(plan_for(topology, {{"tests", "fanout.tree"}}).jobs, std::back_inserter(workers),
                           &Job::threads);
    EXPECT_THAT(workers, ElementsAre(1, 2, 4, 7, 16));
    const auto steps_of = [](std::size_t count, std::uint32_t cpus) {
        return testing::AllOf(testing::SizeIs(count), testing::Each(testing::Field(&Step::job_count, cpus)));
    };
    Facts watch{{"tests", "timer.stalls"}, {"load", "none,cpu"}, {"samples", "3"}, {"time", "1s"}};
    EXPECT_THAT(plan_for(topology, watch).steps, steps_of(8, 4));
    watch["cpus"] = "0-7";
    EXPECT_THAT(plan_for(topology, watch).steps, steps_of(4, 8));
}

TEST(Scenarios, AreEstimatedWithinAMinuteOn64CpusAndYieldToTypedOptions) {
    const Topology topology = test::topology_of(64);
    const Machine machine{.topology = topology,
                          .inherited = topology.cpus,
                          .online = topology.cpus,
                          .overheads = {.thread = 80us, .wake = 10us, .record = 6us, .tick = 4ms}};
    for (const Scenario& scenario : all_scenarios()) {
        EXPECT_LE(prepare_run({{"scenario", std::string(scenario.recipe.id)}}, machine, test::catalogue()).estimate,
                  60s)
            << scenario.recipe.id;
    }
    const Facts options =
        with_scenario({{"scenario", "LOCKS"}, {"hold", "1us"}, {"preset", "standard"}}, test::catalogue(), 64);
    EXPECT_EQ(options.at("hold"), "1us");
    EXPECT_EQ(options.at("think"), "2us");
    EXPECT_EQ(options.at("threads"), "2,8");
    EXPECT_FALSE(options.contains("time"));
}

TEST(Scenarios, GiveConvoysTheirTimeAndKeepTheGateShortOnALargeMachine) {
    const auto times_by_threads = [](const std::string& lock, const std::string& threads) {
        const Facts typed{{"scenario", "locks"}, {"tests", lock}, {"threads", threads}};
        const Request request = parse_request(with_scenario(typed, test::catalogue(), 2), test::catalogue());
        const Plan plan = make_plan(request, test::topology_of(4), {0, 2}, 1);
        std::map<std::size_t, Nanoseconds> times;
        for (const Step& step : plan.steps) {
            times[plan.jobs.at(step.first_job).threads()] += step.budget.time;
        }
        return times;
    };
    using testing::Pair;
    EXPECT_THAT(times_by_threads("contention.mcs", "2"), ElementsAre(Pair(2, 50ms), Pair(4, 500ms)));
    EXPECT_THAT(times_by_threads("contention.mcs", "9"), ElementsAre(Pair(9, 500ms)));
    EXPECT_THAT(times_by_threads("contention.std-mutex", "9"), ElementsAre(Pair(9, testing::Lt(500ms))));

    const Topology topology = test::topology_of(256);
    const Machine machine{.topology = topology, .inherited = topology.cpus, .online = topology.cpus};
    const PreparedRun gate = prepare_run({{"scenario", "gate"}}, machine, test::catalogue());
    EXPECT_LE(gate.estimate, 30s);
    EXPECT_THAT(gate.warnings, testing::Contains(has_code("sampled-map")));
}

TEST(Options, WarnExactlyWhenTheyChangeNothingOfTheTest) {
    const Topology topology = test::topology_of(4);
    const Machine machine{.topology = topology, .inherited = topology.cpus, .online = topology.cpus};
    const auto keys_of = [&](const Facts& options) {
        std::set<RowKey> keys;
        for (const Job& job : make_plan(parse_request(options, test::catalogue()), topology, topology.cpus, 0).jobs) {
            keys.insert(job.key);
        }
        return keys;
    };
    const auto warning_for = [&](const Facts& options) {
        const std::vector<Notice> found = prepare_run(options, machine, test::catalogue()).warnings;
        const auto unused =
            std::ranges::find(found, "unused-option", [](const Notice& one) { return one.code.text(); });
        return unused == found.end() ? "" : unused->text;
    };
    const Facts unusual{{"threads", "3"},          {"hold", "3us"},  {"think", "3us"}, {"gap", "3us"},
                        {"placement", "unpinned"}, {"clients", "3"}, {"load", "cpu"},  {"priority", "realtime"}};
    for (const std::string& id : test::catalogue().test_list().ids()) {
        for (const auto& [option, value] : unusual) {
            const Facts options{{"tests", id}, {option, value}};
            EXPECT_EQ(warning_for(options).empty(), keys_of(options) != keys_of({{"tests", id}}))
                << id << " " << option;
        }
    }
    EXPECT_THAT(warning_for({{"tests", "timer.sleep"}, {"threshold", "50us"}}), testing::EndsWith(" timer.stalls."));
}

TEST(Cpus, ComeFromTheMaskOrReachBeyondItAndSkipGaps) {
    const Machine machine{.topology = restricted_to(synthetic_topology("core:8 pu:1"), {0, 1, 2, 6, 7}),
                          .inherited = {0, 1},
                          .online = {0, 1, 2, 6, 7}};
    std::vector<Notice> warnings;
    const auto choose = [&](const Facts& options) {
        return choose_cpus(parse_request(options, test::catalogue()), machine, warnings);
    };
    EXPECT_THAT(choose({}), ElementsAre(0, 1));
    EXPECT_THAT(choose({{"cpus", "2-7"}}), ElementsAre(2, 6, 7));
    EXPECT_THAT(warnings, ElementsAre(has_code("cpus-left-out"), has_code("cpus-unusable")));
    EXPECT_THROW(choose({{"cpus", "0,4"}}), UsageError);
    EXPECT_THROW(choose({{"cpus", "0-8"}}), UsageError);
}

TEST(Cpus, MayEndAmongOfflineOnes) {
    const Topology topology = synthetic_topology("core:4 pu:1"); // As Linux leaves eight with SMT turned off.
    const Machine machine{.topology = topology, .inherited = topology.cpus, .online = topology.cpus, .last_present = 7};
    std::vector<Notice> warnings;
    EXPECT_EQ(choose_cpus(parse_request({{"cpus", "0-7"}}, test::catalogue()), machine, warnings), topology.cpus);
    EXPECT_THAT(warnings, ElementsAre(has_code("cpus-unusable")));
}

TEST(SelfChecks, WarnOfTheEnvironment) {
    EXPECT_THAT(check_environment({{"build", "release"}, {"governor", "performance"}, {"power_source", "mains"}}),
                IsEmpty());
    EXPECT_THAT(check_environment({{"wine", "8"},
                                   {"hypervisor", "yes"},
                                   {"build", "debug"},
                                   {"governor", "powersave"},
                                   {"power_source", "battery"}}),
                ElementsAre(has_code("wine"), has_code("virtual-machine"), has_code("debug-build"),
                            has_code("power-saving"), has_code("on-battery")));
}

TEST(SelfChecks, WarnOfLoadStealAndAQuota) {
    const platform::SystemLoad before{.idle = 0s, .counted = -20s};
    EXPECT_THAT(check_load(before, {.wall = 10s, .idle = 0s, .counted = -20s, .own = 1s}, 2), IsEmpty());
    EXPECT_THAT(check_load(before, {.wall = 10s, .idle = 5s, .own = 15s}, 2), IsEmpty());
    EXPECT_THAT(check_load(before, {.wall = 10s, .idle = 0s, .own = 12s}, 2), ElementsAre(has_code("other-load")));
    EXPECT_THAT(check_load(before, {.wall = 10s, .idle = 3s, .stolen = 2s, .own = 15s}, 2),
                ElementsAre(has_code("steal-time")));
    EXPECT_THAT(check_load(before, {.wall = 10s, .idle = 5s, .own = 15s, .throttled_periods = 4}, 2),
                ElementsAre(has_code("cpu-quota")));
}

TEST(SelfChecks, FlagEveryFigureOfAnEmulatedProgram) {
    std::vector<Record> records = test::whole_run(test::topology_of(4));
    Facts& machine = std::get<RunHeader>(records.front()).machine;
    machine = {{"emulated_on", "ARM64"}};
    EXPECT_THAT(check_environment(machine), ElementsAre(has_code("emulated")));
    const Results results = test::read_text(test::to_text(records));
    for (const Row& row : results.runs.at(0).rows) {
        EXPECT_EQ(row.verdict.reason, reasons::emulated);
    }
    EXPECT_EQ(test::overview_of(results).headlines.at(1).doubt(), "in doubt");
}

TEST(SelfChecks, ReportThreadsThatBeganOnAnotherCpu) {
    const auto verdict_with = [](double migrated) {
        test::Random random(1);
        Slice slice = test::noisy_slice({.test = "thread.std", .metric = metrics::latency}, 5000, random, 400);
        slice.tally.migrated = migrated;
        return test::read_text(test::to_text({RunHeader{}, slice, RunEnd{true}})).runs.at(0).rows.at(0).verdict;
    };
    EXPECT_EQ(verdict_with(0).note, "");
    EXPECT_EQ(verdict_with(4).status, Status::ok);
    EXPECT_THAT(verdict_with(4).note, testing::HasSubstr("4 of 400 threads"));
    EXPECT_EQ(verdict_with(100).reason, reasons::migrated);
}

TEST(SelfChecks, LookForLoadOnSmtSiblingsToo) {
    EXPECT_THAT(with_siblings({0, 5}, synthetic_topology("core:4 pu:2")), ElementsAre(0, 1, 4, 5));
}

TEST(SelfChecks, WarnWhenWindowsDisagreeOrAPairMoves) {
    const auto three = [](double mapped, double long_ns) {
        return std::vector(
            3, SpotCheck{.key = {}, .mapped_ns = mapped, .before_ns = 50, .long_ns = long_ns, .after_ns = 51});
    };
    EXPECT_THAT(check_map(three(50, 53)), IsEmpty());
    EXPECT_THAT(check_map(three(50, 58)), ElementsAre(has_code("short-windows")));
    EXPECT_THAT(check_map(three(130, 50)), ElementsAre(has_code("cpus-not-fixed")));
}

TEST(SelfChecks, FallBackFromSkewedCountersAndWarnOfACoarseClock) {
    EXPECT_THAT(check_clock_step({.step_ns = 10}), IsEmpty());
    EXPECT_THAT(check_clock_step({.step_ns = 100}), ElementsAre(has_code("coarse-clock")));
    const CpuList cpus = platform::inherited_cpus();
    if (cpus.size() < 2) {
        GTEST_SKIP() << "needs two CPUs";
    }
    const ClockChoice choice = choose_clock(cpus, true, [&] {
        return platform::monotonic_now().count() + (platform::current_cpu() == cpus[1] ? 1'600'000'000 : 0);
    });
    EXPECT_FALSE(choice.clock.uses_counter);
    EXPECT_THAT(choice.warnings, testing::Contains(has_code("skewed-counters")));
}

TEST(Catalogue, IsAllInTheReference) {
    const std::string reference = test::file_text(test::source_path("docs/tests.md"));
    for (const threadlat::Test* test : test::catalogue().tests()) {
        EXPECT_THAT(reference, testing::HasSubstr(fmt::format("| `{}` | {} |", test->id, test->description)))
            << test->id;
    }
}

std::string refusal_to_plan(const Facts& options) {
    try {
        make_plan(parse_request(options, test::catalogue()), test::topology_of(2), {0, 1}, 1);
        return {};
    } catch (const UsageError& error) {
        return error.what();
    }
}

TEST(Plan, PastItsLimitsIsRefusedWithItsSize) {
    std::string counts = "1";
    std::string times = "1ns";
    for (int value = 2; value <= 256; ++value) {
        counts += "," + std::to_string(value);
        times += "," + std::to_string(value) + "ns";
    }
    EXPECT_THAT(refusal_to_plan({{"tests", "contention.std-mutex,contention.native-mutex"},
                                 {"threads", counts},
                                 {"hold", times},
                                 {"think", "0,1us,2us"}}),
                testing::HasSubstr("393216 measurements, and the limit is 200000"));
    EXPECT_THAT(refusal_to_plan({{"tests", "wake"}, {"time", "24h"}}),
                testing::HasSubstr("288 h, and the limit is 55 h"));
    EXPECT_EQ(refusal_to_plan({{"tests", "wake"}, {"time", "10min"}}), "");
    EXPECT_THAT(refusal_to_plan({{"time", "25 hours"}}), testing::HasSubstr("100us to 24h"));
}

TEST(Plan, HasADigestThatTellsItFromAnother) {
    const auto digest = [](const Facts& options, std::uint64_t seed) {
        return make_plan(parse_request(options, test::catalogue()), test::topology_of(2), {0, 1}, seed).digest();
    };
    EXPECT_EQ(digest({{"tests", "wake"}}, 1), digest({{"tests", "wake"}}, 1));
    EXPECT_NE(digest({{"tests", "wake"}}, 1), digest({{"tests", "wake"}}, 2));
    EXPECT_NE(digest({{"tests", "wake.pipe"}}, 1), digest({{"tests", "wake.event"}}, 1));
    EXPECT_NE(digest({{"tests", "wake.pipe"}}, 1), digest({{"tests", "wake.pipe"}, {"gap", "101us"}}, 1));
}

TEST(Scenarios, TheGateHasItsOwnSettingsAndEachRowOnceWhateverIsTyped) {
    const WithSleepsAsOnLinux sleeps;
    const auto rows_with = [](Facts typed) {
        typed["scenario"] = "gate";
        const Request request = parse_request(with_scenario(typed, test::catalogue(), 2), test::catalogue());
        std::vector<std::string> rows;
        for (const Job& job : make_plan(request, test::topology_of(4), {0, 2}, 1).jobs) {
            rows.push_back(job.key.test + " " + describe_setting(job.key));
        }
        return rows;
    };
    EXPECT_THAT(rows_with({}),
                testing::IsSupersetOf({"timer.sleep CPU 0", "wake.address-wait unpinned, gap 100us, load cpu",
                                       "wake.address-wait near, gap 2ms",
                                       "contention.native-mutex crowded, 4 threads, hold 100ns, think 500ns"}));
    EXPECT_THAT(rows_with({{"tests", "contention.native-mutex,wake.pipe"}, {"threads", "2"}}),
                testing::UnorderedElementsAre("contention.native-mutex 2 threads", "wake.pipe near, gap 100us",
                                              "contention.native-mutex crowded, 4 threads, hold 100ns, think 500ns",
                                              "contention.native-mutex 2 threads, hold 100ns, think 500ns"));
}

TEST(Scenarios, TheGateSpreadsItsUnsteadyRowsAndNeedsNoRestOnASmallMachine) {
    const WithSleepsAsOnLinux sleeps;
    const Topology topology = synthetic_topology("core:2 pu:1");
    const Plan gate = plan_for(topology, with_scenario({{"scenario", "gate"}}, test::catalogue(), 2));
    const auto is_a_wake_up_under_load = [&gate](const Step& step) {
        const RowKey& key = gate.jobs[step.first_job].key;
        return key.suite() == "wake" && key.is_under_load();
    };
    EXPECT_EQ(std::ranges::count_if(gate.steps, is_a_wake_up_under_load), 3);
    EXPECT_EQ(gate.stretch(), 2 * measuring_stretch);
    EXPECT_EQ(plan_for(topology).stretch(), measuring_stretch);
}

TEST(SelfChecks, WarnOnlyOfWhatHoldsTheClockDown) {
    EXPECT_THAT(check_environment({{"governor", "powersave"}, {"frequency_driver", "intel_pstate"}}), IsEmpty());
    EXPECT_THAT(check_environment({{"governor", "powersave"}, {"frequency_driver", "amd-pstate-epp"}}), IsEmpty());
    EXPECT_THAT(check_environment({{"power_plan", "Balanced"}, {"power_mode", "Balanced"}, {"hyper_v_root", "yes"}}),
                IsEmpty());
    for (const Facts& facts : {Facts{{"governor", "powersave"}, {"frequency_driver", "acpi-cpufreq"}},
                               Facts{{"energy_preference", "power"}}, Facts{{"power_plan", "Power saver"}}}) {
        EXPECT_THAT(check_environment(facts), ElementsAre(has_code("power-saving")));
    }
}

TEST(SelfChecks, WarnOfAnInheritedPolicyAndTimerSlack) {
    EXPECT_THAT(check_scheduling({{"scheduling_policy", "idle"}}), ElementsAre(has_code("low-priority")));
    EXPECT_THAT(check_scheduling({{"timer_slack", "5000000 ns"}}), ElementsAre(has_code("timer-slack")));
    EXPECT_THAT(check_scheduling({{"scheduling_policy", "normal"}, {"timer_slack", "50000 ns"}}), IsEmpty());
}

} // namespace
} // namespace threadlat
