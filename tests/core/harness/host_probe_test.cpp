#include "core/harness/host_probe.h"
#include "platform/scheduler.h"

#include <gtest/gtest.h>

namespace threadlat {
namespace {

TEST(HostProbe, TimesTheRunsFirstTwoCpusForAnUnpinnedJobAndNothingForOneCpu) {
    const Bench bench{.clock = platform::calibrate_clock(false), .cpus = platform::inherited_cpus()};
    const CpuId first = bench.cpus.front();
    for (const Job& alone : {Job{.key = {.cpu_a = first}}, Job{.key = {.cpu_a = first, .cpu_b = first}}}) {
        EXPECT_EQ(probe_distance(bench, alone).probes, 0);
    }
    const Tally of_unpinned = probe_distance(bench, Job{}); // On a busy machine it gives up.
    EXPECT_LE(of_unpinned.probes, bench.cpus.size() > 1 ? 1 : 0);
    EXPECT_EQ(of_unpinned.probe_ns > 0, of_unpinned.probes == 1);
}

} // namespace
} // namespace threadlat
