#include "core/harness/team.h"

#include "platform/address_wait.h"
#include "platform/native_thread.h"
#include "platform/priority.h"

#include <algorithm>
#include <deque>
#include <fmt/format.h>
#include <functional>
#include <span>

namespace threadlat {
namespace {

constexpr std::size_t stack_bytes = std::size_t{256} << 10U;

void set_affinity(const CpuList& affinity) {
    if (!(affinity.size() == 1 ? platform::pin_to(affinity.front()) : platform::run_on(affinity))) {
        throw pin_failure(affinity.front());
    }
}

std::uint32_t wait_at(const platform::WaitWord& gate, std::uint32_t shut) {
    const platform::WithoutBoost as_it_was;
    return platform::sleep_while_equal(gate, shut);
}

void take_realtime_priority() {
    if (!platform::make_thread_realtime()) {
        throw Unmeasurable(
            {.status = Status::skipped,
             .reason = reasons::no_permission,
             .note = fmt::format("The OS refused real-time priority. {}", platform::how_to_allow_realtime())});
    }
}

} // namespace

Unmeasurable pin_failure(CpuId cpu) {
    return Unmeasurable({.status = Status::skipped,
                         .reason = reasons::pin_failed,
                         .note = fmt::format("The OS would not keep a thread on CPU {}. Leave it out.", cpu),
                         .remedy = by_option(options::cpus)});
}

void run_team(const Affinities& affinities, const std::function<void(std::size_t)>& work, const TeamOptions& options) {
    enum Gate : std::uint8_t { shut, open, cancelled };
    platform::WaitWord gate = shut;
    platform::WaitWord placed = 0;
    std::vector<std::exception_ptr> errors(affinities.size() + 1);
    const auto attempt = [&errors](std::size_t index, const auto& action) {
        try {
            action();
        } catch (...) {
            errors[index] = std::current_exception();
        }
    };
    const auto member = [&](std::size_t index) {
        attempt(index, [&] {
            set_affinity(affinities[index]);
            if (options.is_realtime) {
                take_realtime_priority();
            }
        });
        options.on_progress();
        ++placed;
        platform::address_wake_one(placed);
        if (wait_at(gate, shut) == open) {
            attempt(index, [&] {
                work(index);
                if (affinities[index].size() == 1 && platform::current_cpu() != affinities[index].front()) {
                    throw pin_failure(affinities[index].front());
                }
            });
        }
    };
    const auto is_error = [](const std::exception_ptr& error) { return error != nullptr; };
    {
        std::deque<platform::NativeThread> threads;
        attempt(affinities.size(), [&] {
            for (std::size_t index = 0; index < affinities.size(); ++index) {
                start_patiently([&] { threads.emplace_back([&member, index] { member(index); }, stack_bytes); });
            }
        });
        for (std::uint32_t count = 0; count < threads.size();) {
            count = platform::sleep_while_equal(placed, count);
        }
        attempt(affinities.size(), options.once_placed);
        gate = std::ranges::any_of(errors, is_error) ? cancelled : open;
        platform::address_wake_all(gate);
        for (platform::NativeThread& thread : threads) {
            thread.join();
            options.on_progress();
        }
    }
    if (const auto error = std::ranges::find_if(errors, is_error); error != errors.end()) {
        std::rethrow_exception(*error);
    }
}

Affinities pair_affinities(const Bench& bench, const Job& job) {
    return job.key.cpu_a && job.key.cpu_b ? Affinities{{*job.key.cpu_a}, {*job.key.cpu_b}}
                                          : Affinities{bench.cpus, bench.cpus};
}

Affinities compact_affinities(const Job& job) {
    Affinities affinities;
    for (std::size_t thread = 0; thread < job.threads(); ++thread) {
        affinities.push_back({job.cpus[thread % job.cpus.size()]});
    }
    return affinities;
}

Tally usage_since(const Bench& bench, const platform::ThreadUsage& before, double ops) {
    const platform::ThreadUsage now = platform::thread_usage();
    Tally tally{.busy_ns = static_cast<double>((now.cpu - before.cpu).count()), .busy_ops = ops};
    if (bench.counts_switches) {
        tally.switches = static_cast<double>(now.switches - before.switches);
        tally.sleeps = static_cast<double>(now.sleeps - before.sleeps);
        tally.switch_ops = ops;
    }
    tally.kernel_ns = static_cast<double>((now.kernel - before.kernel).count());
    tally.cpu_ns = tally.kernel_ns + static_cast<double>((now.user - before.user).count());
    tally.cpu_ticks = tally.cpu_ns / static_cast<double>(platform::tick_accounting().tick.count());
    return tally;
}

Tally team_usage(std::span<const Tally> threads, std::size_t least_ticks, const platform::TickAccounting& accounting) {
    Tally sum;
    for (const Tally& thread : threads) {
        sum += thread;
    }
    if (accounting.guesses_unseen_time && sum.cpu_ticks < static_cast<double>(least_ticks)) {
        sum.cpu_ticks = 0;
    }
    return sum;
}

Nanoseconds time_for_kernel_share(const Job& job, Teamwork teamwork, const platform::TickAccounting& accounting) {
    // Where only ticks count, a lock whose waiters sleep gets those of about one running thread. Elsewhere each thread
    // needs its own, so more than three shorten the time no further. A run has too many wide teams to wait for one.
    const bool counts_one_thread =
        teamwork == Teamwork::takes_turns && !accounting.guesses_unseen_time && job.threads() <= 2;
    const auto running = static_cast<std::int64_t>(counts_one_thread ? 1 : std::min<std::size_t>(job.threads(), 3));
    return accounting.tick * (least_ticks_for_kernel_share + 1) / running;
}

Series pooled(std::span<const Series> threads, std::uint64_t most) {
    std::uint64_t total = 0;
    for (const Series& thread : threads) {
        total += thread.samples.size();
    }
    Series all;
    std::uint64_t seen = 0;
    for (const Series& thread : threads) {
        all.tally += thread.tally;
        for (const double sample : thread.samples) {
            if (++seen * std::min(most, total) / total > all.samples.size()) {
                all.samples.push_back(sample);
            }
        }
    }
    return all;
}

} // namespace threadlat
