#include "core/harness/disturbance.h"

#include "platform/scheduler.h"
#include "platform/usage.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

/// A loss up to this long can be a single interrupt, which is part of a tail.
constexpr Nanoseconds longest_interrupt = 200us;
/// A woken thread is on the run queue for about this long even when its CPU is free.
constexpr Nanoseconds queue_time_of_a_wake_up = 3us;
/// Or this long, on kernels that count leaving a deep idle state.
constexpr Nanoseconds longest_wake_up = 200us;

double share_of(Nanoseconds lost, Nanoseconds whole) {
    if (lost <= longest_interrupt) {
        return 0;
    }
    return static_cast<double>(lost.count()) / static_cast<double>(std::max(lost, whole).count());
}

Nanoseconds time_lost(const ThreadAccount& thread) {
    if (thread.never_slept) {
        return thread.wall - thread.cpu; // Unlike the run queue, this includes what a hypervisor took.
    }
    return thread.queued - (queue_time_of_a_wake_up * static_cast<std::int64_t>(thread.sleeps));
}

} // namespace

double foreign_share(const CpuAccount& account) {
    if (!account.idle) {
        return account.only_thread ? share_of(time_lost(*account.only_thread), account.only_thread->wall) : 0;
    }
    // This alone sees a program that runs while our threads sleep, or among several of them. But it is coarse.
    const Nanoseconds unexplained = account.capacity - account.own - *account.idle;
    const double by_cpus = share_of(unexplained - account.rounding, account.capacity);
    if (!account.only_thread) {
        return by_cpus;
    }
    // A thread's account is exact, but some kernels put leaving an idle state, or its own network interrupts, among
    // its losses. Those are explained in the CPUs' account.
    const ThreadAccount& thread = *account.only_thread;
    const Nanoseconds confirmed = std::min(time_lost(thread), unexplained);
    const Nanoseconds beyond_doubt = thread.queued - (longest_wake_up * static_cast<std::int64_t>(thread.sleeps));
    return std::max(by_cpus, share_of(std::max(confirmed, beyond_doubt), thread.wall));
}

Verdict check_foreign_share(double share, double stolen_share) {
    if (share <= largest_foreign_share) {
        return {};
    }
    if (share - stolen_share <= largest_foreign_share) {
        return {.status = Status::suspect,
                .reason = reasons::steal_time,
                .note = fmt::format("A measured CPU lost {:.0f}% of its time while the host ran something else. Use "
                                    "dedicated CPUs, or measure when the host is quiet.",
                                    100 * share)};
    }
    return {.status = Status::suspect,
            .reason = reasons::shared_cpu,
            .note = fmt::format("Something else took {:.0f}% of a measured CPU's time. Close other programs, or choose "
                                "idle CPUs.",
                                100 * share),
            .remedy = by_option(options::cpus)};
}

Verdict check_team(std::span<const CpuLoss> losses) {
    constexpr double largest_share_of_the_whole = largest_foreign_share / 2;
    constexpr double largest_share_of_one_among_many = 0.5;
    double whole = 0;
    for (const CpuLoss& loss : losses) {
        whole += loss.share / static_cast<double>(losses.size());
    }
    const CpuLoss worst = std::ranges::max(losses, {}, &CpuLoss::share);
    const bool matters = whole > largest_share_of_the_whole || worst.share > largest_share_of_one_among_many;
    return matters ? check_foreign_share(worst.share, worst.stolen_share) : Verdict{};
}

ThreadWatch::ThreadWatch(Sleeps sleeps, bool os_counts_sleeps)
    : sleeps_(sleeps), os_counts_sleeps_(os_counts_sleeps), start_(read()) {}

ThreadAccount ThreadWatch::read() const {
    ThreadAccount totals;
    if (sleeps_ == Sleeps::maybe) {
        totals.queued = platform::thread_queue_time().value_or(Nanoseconds{});
        totals.sleeps = platform::thread_sleeps();
    }
    totals.cpu = platform::thread_cpu_time();
    totals.wall = platform::monotonic_now();
    return totals;
}

ThreadAccount ThreadWatch::account() const {
    const ThreadAccount now = read();
    const std::uint64_t sleeps = now.sleeps - start_.sleeps;
    return {.wall = now.wall - start_.wall,
            .cpu = now.cpu - start_.cpu + platform::cpu_time_step(),
            .never_slept = sleeps_ == Sleeps::never || (os_counts_sleeps_ && sleeps == 0),
            .sleeps = sleeps,
            .queued = now.queued - start_.queued};
}

} // namespace threadlat
