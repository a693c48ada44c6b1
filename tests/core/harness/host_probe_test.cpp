#include "core/harness/host_probe.h"
#include "platform/scheduler.h"

#include <gtest/gtest.h>

namespace threadlat {
namespace {

TEST(HostProbe, ReadsEachCpuOfAJobAndTheRunsFirstTwoForAnUnpinnedOne) {
    const Bench bench{.clock = platform::calibrate_clock(false), .cpus = platform::inherited_cpus()};
    const CpuId first = bench.cpus.front();
    for (const Job& alone : {Job{.key = {.cpu_a = first}}, Job{.key = {.cpu_a = first, .cpu_b = first}}}) {
        const Tally read = probe_host(bench, alone);
        EXPECT_EQ(read.smt_probes, 1);
        EXPECT_GT(read.smt_probe_a, 0);
        EXPECT_EQ(read.smt_probe_b, 0);
        EXPECT_EQ(read.probes, 0);
    }
    EXPECT_EQ(probe_host(bench, Job{}).smt_probe_b > 0, bench.cpus.size() > 1);
}

} // namespace
} // namespace threadlat
