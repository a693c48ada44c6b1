#include "core/harness/op_windows.h"

#include "core/harness/suite.h"
#include "platform/usage.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>
#include <span>

namespace threadlat {

Nanoseconds window_under_load() {
    constexpr std::int64_t ticks = 4;
    constexpr Nanoseconds shortest = std::chrono::milliseconds(20);
    return os_traits().time_slice_factor * std::max(ticks * os_traits().ticks.tick, shortest);
}

WindowGrid window_grid(const Job& job, const Budget& budget, Teamwork teamwork) {
    if (job.key.is_under_load()) {
        constexpr std::uint64_t fewest_windows = 6; // For a median.
        const auto fitting = static_cast<std::uint64_t>(budget.time / window_under_load());
        const std::uint64_t windows = std::min(std::max(fitting, fewest_windows), budget.samples);
        const Nanoseconds needed = window_under_load() * static_cast<std::int64_t>(windows + 1);
        return {.span = job.oversubscribed() ? budget.time : std::min(budget.time, needed), .windows = windows};
    }
    constexpr std::size_t most_counts = 1U << 20U; // Of 16 bytes each.
    Nanoseconds span = budget.time;
    if (!job.oversubscribed() && budget.samples < Budget::samples_per_slice) {
        // However few samples are wanted, each of a lock's threads needs its turns.
        const auto waiters =
            static_cast<std::int64_t>(teamwork == Teamwork::takes_turns && job.threads() > 2 ? job.threads() : 0);
        span = std::min(span, std::max<Nanoseconds>(usual_window * static_cast<std::int64_t>(budget.samples),
                                                    std::chrono::milliseconds(2) * waiters));
    }
    const auto fitting = static_cast<std::size_t>(span / usual_window);
    return {.span = span,
            .windows = std::max<std::size_t>(
                1, std::min<std::size_t>({fitting, budget.samples, most_counts / job.threads()}))};
}

Verdict check_convoy_time(const Job& job, const Budget& budget) {
    const bool forms_none = job.test != nullptr && std::ranges::count(job.test->traits, Trait(traits::no_convoy)) != 0;
    const Nanoseconds needed = forms_none ? sharing_time() : convoy_time();
    if (!job.oversubscribed() || budget.time >= needed * 4 / 5) {
        return {};
    }
    return {.status = Status::suspect,
            .reason = reasons::short_trial,
            .note = fmt::format("With more threads than CPUs, a trial needs about {} to settle.",
                                format_round_time(needed)),
            .remedy = by_option(options::time, format_duration(needed))};
}

Verdict check_turns(const Job& job, double ops) {
    if (job.threads() <= 2 || ops >= static_cast<double>(job.threads())) {
        return {};
    }
    return {.status = Status::suspect,
            .reason = reasons::short_trial,
            .note =
                "The trial ended before each thread could have had a turn. Give it more time, or use fewer threads.",
            .remedy = by_option(options::time)};
}

WindowCounts::WindowCounts(const platform::Clock& clock, const WindowGrid& grid)
    : span_(std::max<platform::Ticks>(1, clock.to_ticks(grid.span))),
      windows_per_tick_(static_cast<double>(grid.windows) / static_cast<double>(span_)), windows_(grid.windows) {}

void WindowCounts::note(platform::Ticks from, platform::Ticks to, std::uint64_t ops) {
    const double first = static_cast<double>(from - start_) * windows_per_tick_;
    const double last = static_cast<double>(std::max(to, from + 1) - start_) * windows_per_tick_;
    if ((ops == 1 ? last : first) <= 0) {
        reach_before_ = std::min(last, 0.0);
    }
    if (ops == 1) {
        if (last > 0 && last <= static_cast<double>(windows_.size())) {
            Window& window = windows_[static_cast<std::size_t>(std::ceil(last)) - 1];
            window = {.ops = window.ops + 1, .reach = last};
        }
        return;
    }
    const double rate = static_cast<double>(ops) / (last - first);
    for (auto window = static_cast<std::size_t>(std::max(first, 0.0)); window < windows_.size(); ++window) {
        const auto edge = static_cast<double>(window);
        if (edge >= last) {
            break;
        }
        const double reach = std::min(last, edge + 1);
        windows_[window] = {.ops = windows_[window].ops + (rate * (reach - std::max(first, edge))), .reach = reach};
    }
}

Series per_operation_series(std::span<const WindowCounts> threads, const WindowGrid& grid) {
    constexpr double least_ops_per_sample = 10;
    Series series;
    std::vector<WindowCounts::Window> all(grid.windows);
    std::optional<double> reach_before;
    for (const WindowCounts& thread : threads) {
        reach_before = std::max(reach_before, thread.reach_before());
        double& ops = series.thread_ops.emplace_back();
        for (std::size_t window = 0; window < grid.windows; ++window) {
            const WindowCounts::Window& own = thread.windows()[window];
            all[window] = {.ops = all[window].ops + own.ops, .reach = std::max(all[window].reach, own.reach)};
            ops += own.ops;
        }
    }
    Tally& tally = series.tally;
    tally.ops = tally.sample_ops = std::accumulate(series.thread_ops.begin(), series.thread_ops.end(), 0.0);
    tally.wall_ns = static_cast<double>(grid.span.count());
    tally.thread_ns = tally.wall_ns * static_cast<double>(threads.size());

    const std::size_t samples = std::clamp<std::size_t>(static_cast<std::size_t>(tally.ops / least_ops_per_sample),
                                                        std::min<std::size_t>(grid.windows, 6), grid.windows);
    const double ns_per_window = tally.thread_ns / static_cast<double>(grid.windows);
    double ops = 0;
    double last_ops = 0;
    double from = reach_before.value_or(0);
    double to = 0;
    for (std::size_t window = 0; window < grid.windows; ++window) {
        ops += all[window].ops;
        to = std::max(to, all[window].reach);
        const bool ends_sample = (window + 1) * samples / grid.windows != window * samples / grid.windows;
        if (ends_sample && ops > 0) {
            series.samples.push_back(ns_per_window * (to - from) / ops);
            last_ops = std::exchange(ops, 0);
            from = to;
        }
    }
    // The operation under way at the end is left out, unless it is a stall already.
    const double unfinished_ns = ns_per_window * (static_cast<double>(grid.windows) - to);
    if (last_ops > 0 && unfinished_ns > 2 * series.samples.back()) {
        series.samples.back() += unfinished_ns / std::max(last_ops, 1.0);
    }
    return series;
}

} // namespace threadlat
