#include "platform/clock.h"

#include "platform/native_thread.h"

#include <algorithm>
#include <atomic>
#include <map>

namespace threadlat::platform {
namespace {

using namespace std::chrono_literals;

struct Reading {
    Ticks counter = 0;
    std::chrono::nanoseconds os{};
};

/// The tightest of several brackets, so that an interrupt cannot spoil the pairing.
Reading read_both(const Clock& clock) {
    Reading best;
    Ticks narrowest = std::numeric_limits<Ticks>::max();
    for (int attempt = 0; attempt < 16; ++attempt) {
        const Ticks before = clock.now();
        const auto os = monotonic_now();
        if (const Ticks width = clock.now() - before; width < narrowest) {
            narrowest = width;
            best = {.counter = before + (width / 2), .os = os};
        }
    }
    return best;
}

double measure_read_ns(const Clock& clock) {
    constexpr int reads = 256;
    Ticks least = std::numeric_limits<Ticks>::max();
    for (int attempt = 0; attempt < 8; ++attempt) {
        const Ticks start = clock.now();
        Ticks end = start;
        for (int i = 0; i < reads; ++i) {
            end = clock.now();
        }
        least = std::min(least, end - start);
    }
    return clock.to_ns(least) / reads;
}

/// Spins politely at first, then yields: the other side may be waiting for this very CPU.
void await_turn(const std::atomic<int>& turn, int other_than) {
    for (unsigned spins = 0; turn.load() == other_than; ++spins) {
        if (spins > 20'000) {
            yield();
        }
    }
}

} // namespace

double measure_step(const std::function<Ticks()>& now) {
    // Time delays of every length from a few cycles up. A fine clock shows every difference, and a coarse one shows
    // clusters one step apart.
    std::map<Ticks, int> seen;
    for (int round = 0; round < 4096; ++round) {
        const Ticks start = now();
        for (volatile int i = 0; i < round % 256;) {
            i = i + 1;
        }
        ++seen[now() - start];
    }
    std::erase_if(seen, [](const auto& entry) { return entry.second < 4; });
    // A step that is no whole number of ticks shows as two neighbouring values: that is still one cluster.
    std::vector<Ticks> gaps;
    Ticks cluster = seen.empty() ? 0 : seen.begin()->first;
    for (const auto& entry : seen) {
        if (entry.first > cluster + 1) {
            gaps.push_back(entry.first - cluster);
            cluster = entry.first;
        }
    }
    if (!gaps.empty()) {
        std::ranges::sort(gaps);
        const Ticks gap = gaps[gaps.size() / 4];
        return gap == 2 && seen.size() > gaps.size() + 1 ? 1 : static_cast<double>(gap);
    }
    Ticks least = std::numeric_limits<Ticks>::max();
    for (int round = 0; round < 3; ++round) { // So coarse that the delays never showed: wait for it to move.
        const Ticks start = now();
        Ticks end = start;
        while (end == start) {
            end = now();
        }
        least = std::min(least, end - start);
    }
    return static_cast<double>(least);
}

Clock calibrate_clock(bool use_counter) {
    Clock clock{.uses_counter = use_counter};
    const Reading first = read_both(clock);
    const double step = measure_step([&clock] { return clock.now(); });
    if (use_counter) {
        // Each end is good to about 100 ns, so 2 ms gives the rate to 0.01%.
        while (monotonic_now() < first.os + 2ms) {
        }
        const Reading last = read_both(clock);
        clock.ns_per_tick =
            static_cast<double>((last.os - first.os).count()) / static_cast<double>(last.counter - first.counter);
    }
    clock.step_ns = step * clock.ns_per_tick;
    clock.read_ns = measure_read_ns(clock);
    return clock;
}

std::optional<OffsetBounds> bound_offset(CpuId a, CpuId b, const std::function<Ticks()>& now) {
    enum : std::uint8_t { asker, answerer, over };
    struct alignas(line_spacing) {
        std::atomic<int> turn = answerer;
        Ticks stamp = 0;
    } line;
    bool answerer_pinned = false;
    std::optional<OffsetBounds> bounds;

    const auto answer = [&] {
        answerer_pinned = pin_to(b);
        while (line.turn.load() != over) {
            line.stamp = now();
            line.turn.store(asker);
            await_turn(line.turn, asker);
        }
    };
    const auto ask = [&] {
        const bool pinned = pin_to(a);
        await_turn(line.turn, answerer);
        if (pinned && answerer_pinned) {
            bounds.emplace();
            const auto give_up = monotonic_now() + 5ms;
            for (int round = 0; round < 200 && (round < 3 || monotonic_now() < give_up); ++round) {
                const Ticks sent = now();
                line.turn.store(answerer);
                await_turn(line.turn, answerer);
                bounds->low = std::max(bounds->low, line.stamp - now());
                bounds->high = std::min(bounds->high, line.stamp - sent);
            }
        }
        line.turn.store(over);
    };
    NativeThread answering(answer);
    try {
        NativeThread(ask).join();
    } catch (...) {
        await_turn(line.turn, answerer);
        line.turn.store(over);
        throw;
    }
    answering.join();
    return bounds;
}

} // namespace threadlat::platform
