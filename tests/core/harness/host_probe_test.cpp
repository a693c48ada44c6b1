#include "core/harness/host_probe.h"
#include "platform/scheduler.h"

#include <gtest/gtest.h>

namespace threadlat {
namespace {

TEST(HostProbe, ReadsEachCpuOfAJobAndTheRunsFirstTwoForAnUnpinnedOne) {
    const Bench bench{.clock = platform::calibrate_clock(false), .cpus = platform::inherited_cpus()};
    const CpuId first = bench.cpus.front();
    const HostProbe probe;
    for (const Job& alone : {Job{.key = {.cpu_a = first}}, Job{.key = {.cpu_a = first, .cpu_b = first}}}) {
        const Tally read = probe.read(bench, alone);
        EXPECT_EQ(read.smt_probes, 1);
        EXPECT_GT(read.smt_probe_a, 0);
        EXPECT_EQ(read.smt_probe_b, 0);
        EXPECT_GT(read.cache_probe_a, 0);
        EXPECT_EQ(read.cache_probe_b, 0);
        EXPECT_EQ(read.probes, 0);
    }
    const Tally of_unpinned = probe.read(bench, Job{});
    EXPECT_EQ(of_unpinned.smt_probe_b > 0, bench.cpus.size() > 1);
    EXPECT_EQ(of_unpinned.cache_probe_b > 0, bench.cpus.size() > 1);
}

} // namespace
} // namespace threadlat
