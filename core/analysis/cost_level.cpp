#include "core/analysis/cost_level.h"

#include <algorithm>

namespace threadlat {
namespace {

/// No hand-off between running threads takes this long; a convoy that is slower waits for the scheduler.
constexpr double slowest_hand_off_ns = 10'000;
/// Used only where the OS does not count switches.
constexpr double fastest_sleep_and_wake_ns = 2'000;

int level_given(double kernel_share, const CostEvidence& evidence, const CostBaselines& baselines) {
    const auto threads = static_cast<double>(evidence.threads);
    const auto running = static_cast<double>(std::min(evidence.threads, evidence.cpus));
    const double hand_off_ns = (evidence.op_ns / threads) - evidence.solo_ns;
    const double cpu_ns = evidence.op_ns * running / threads; // Leaves out the time that a thread waits for a CPU.

    // A convoy of sleepers can be as slow, but it spends its time in the kernel.
    if (evidence.threads > evidence.cpus && hand_off_ns >= slowest_hand_off_ns && kernel_share < 0.25) {
        return 5;
    }
    if (evidence.switches_per_op ? *evidence.switches_per_op >= 0.25 : hand_off_ns >= fastest_sleep_and_wake_ns) {
        return 4;
    }
    if (kernel_share >= 0.2 && cpu_ns >= 0.8 * baselines.syscall_ns &&
        kernel_share * cpu_ns >= 0.25 * baselines.syscall_ns) {
        return 3;
    }
    // Perfectly serialised threads cost N times one thread, so two give 2. SMT siblings can slow plain code as much.
    if (running > 1 && cpu_ns >= 1.8 * evidence.solo_ns && cpu_ns >= 1.5 * baselines.atomic_ns) {
        return 2;
    }
    return evidence.solo_ns < 0.75 * baselines.atomic_ns ? 0 : 1;
}

} // namespace

std::optional<int> cost_level(const CostEvidence& evidence, const CostBaselines& baselines) {
    const int level = level_given(evidence.kernel_share.value_or(0), evidence, baselines);
    return level == level_given(evidence.kernel_share.value_or(1), evidence, baselines) ? std::optional(level)
                                                                                        : std::nullopt;
}

} // namespace threadlat
