#include "core/suites/op_windows.h"

#include <algorithm>
#include <numeric>

namespace threadlat {

WindowGrid window_grid(const Job& job, const Budget& budget) {
    constexpr std::size_t most_counts = 1U << 20U;
    Nanoseconds span = budget.time;
    if (!job.oversubscribed()) {
        span = std::min(span,
                        usual_window * static_cast<std::int64_t>(std::min(budget.samples, Budget::samples_per_slice)));
    }
    const auto fitting = static_cast<std::size_t>(span / usual_window);
    return {.span = span,
            .windows = std::max<std::size_t>(
                1, std::min<std::size_t>({fitting, budget.samples, most_counts / job.threads()}))};
}

Verdict check_convoy_time(const Job& job, const Budget& budget, bool joined_late) {
    if (!job.oversubscribed() || (budget.time >= convoy_time * 4 / 5 && !joined_late)) {
        return {};
    }
    if (joined_late) {
        return {.status = Status::suspect,
                .reason = "short-trial",
                .note = "Some threads were still waiting for a CPU when timing began. Use fewer --threads, or close "
                        "other programs."};
    }
    return {.status = Status::suspect,
            .reason = "short-trial",
            .note = "With more threads than CPUs, a convoy needs about 500 ms to form. Use --time 500ms or more."};
}

WindowCounts::WindowCounts(const platform::Clock& clock, const WindowGrid& grid)
    : span_(std::max<platform::Ticks>(1, clock.to_ticks(grid.span))),
      windows_per_tick_(static_cast<double>(grid.windows) / static_cast<double>(span_)), counts_(grid.windows) {}

void WindowCounts::note(platform::Ticks from, platform::Ticks to, std::uint64_t ops) {
    const double first = static_cast<double>(from - start_) * windows_per_tick_;
    const double last = static_cast<double>(std::max(to, from + 1) - start_) * windows_per_tick_;
    if (ops == 1) {
        if (last > 0 && last <= static_cast<double>(counts_.size())) {
            ++counts_[static_cast<std::size_t>(std::ceil(last)) - 1];
        }
        return;
    }
    const double rate = static_cast<double>(ops) / (last - first);
    for (auto window = static_cast<std::size_t>(std::max(first, 0.0)); window < counts_.size(); ++window) {
        const auto edge = static_cast<double>(window);
        if (edge >= last) {
            break;
        }
        counts_[window] += rate * (std::min(last, edge + 1) - std::max(first, edge));
    }
}

Series per_operation_series(std::span<const WindowCounts> threads, const WindowGrid& grid) {
    constexpr double least_ops_per_sample = 10;
    Series series;
    std::vector<double> all(grid.windows);
    for (const WindowCounts& thread : threads) {
        std::ranges::transform(all, thread.counts(), all.begin(), std::plus{});
        series.thread_ops.push_back(std::accumulate(thread.counts().begin(), thread.counts().end(), 0.0));
    }
    Tally& tally = series.tally;
    tally.ops = tally.sample_ops = std::accumulate(all.begin(), all.end(), 0.0);
    tally.wall_ns = static_cast<double>(grid.span.count());
    tally.thread_ns = tally.wall_ns * static_cast<double>(threads.size());

    const std::size_t samples = std::clamp<std::size_t>(static_cast<std::size_t>(tally.ops / least_ops_per_sample),
                                                        std::min<std::size_t>(grid.windows, 6), grid.windows);
    double ops = 0;
    double windows = 0;
    for (std::size_t window = 0; window < grid.windows; ++window) {
        ops += all[window];
        ++windows;
        const bool ends_sample = (window + 1) * samples / grid.windows != window * samples / grid.windows;
        if (ends_sample && ops > 0) {
            series.samples.push_back(tally.thread_ns * windows / static_cast<double>(grid.windows) / ops);
            ops = windows = 0;
        }
    }
    return series;
}

} // namespace threadlat
