#include "core/engine/overheads.h"

#include "core/files/result_file.h"
#include "core/harness/team.h"
#include "core/stats/intervals.h"
#include "platform/address_wait.h"

namespace threadlat {
namespace {

using namespace std::chrono_literals;

/// The median of a few tries, and of fewer where they are slow.
Nanoseconds usual_time(std::size_t tries, const std::function<void()>& action) {
    std::vector<double> times;
    Nanoseconds before = platform::monotonic_now();
    for (const Nanoseconds until = before + 20ms; times.size() < tries && before < until;) {
        action();
        const Nanoseconds after = platform::monotonic_now();
        times.push_back(static_cast<double>((after - std::exchange(before, after)).count()));
    }
    return Nanoseconds(static_cast<std::int64_t>(median(times)));
}

Nanoseconds time_wake(const Affinities& affinities) {
    enum Turn : std::uint8_t { asker, answerer, over };
    platform::WaitWord turn = asker;
    const auto give = [&turn](Turn next) {
        turn = next;
        platform::address_wake_one(turn);
    };
    Nanoseconds trip{};
    run_team(affinities, [&](std::size_t side) {
        if (side == answerer) {
            while (platform::sleep_while_equal(turn, asker) != over) {
                give(asker);
            }
            return;
        }
        trip = usual_time(7, [&] {
            give(answerer);
            platform::sleep_while_equal(turn, answerer);
        });
        give(over);
    });
    return trip / 2;
}

Nanoseconds time_record() {
    std::vector<double> samples(256);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = 60 + (static_cast<double>(i * 97 % 256) / 16);
    }
    return usual_time(3, [&samples] {
        encode_record(Slice{.key = {.test = "any.test", .metric = metrics::latency, .cpu_a = 0, .cpu_b = 1},
                            .histogram = Histogram(samples)});
    });
}

} // namespace

Nanoseconds Overheads::time_of(const Cost& cost) const {
    const auto ticks = std::chrono::duration_cast<Nanoseconds>(cost.scheduler_ticks * tick);
    return cost.fixed + (cost.thread_starts * thread) + (cost.wake_ups * wake) + (cost.records * record) + ticks;
}

Overheads measure_overheads(const CpuList& cpus) {
    Overheads overheads{.record = time_record(),
                        .tick = platform::time_slice_factor() * platform::tick_accounting().tick};
    const Affinities affinities{cpus, cpus};
    try {
        overheads.wake = time_wake(affinities);
        overheads.thread = usual_time(3, [&affinities] { run_team(affinities, [](std::size_t) {}); }) / 2;
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the run meets the same, and reports it
    }
    return overheads;
}

} // namespace threadlat
