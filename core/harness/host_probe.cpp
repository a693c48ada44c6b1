#include "core/harness/host_probe.h"

#include "core/harness/team.h"
#include "core/primitives/padded.h"
#include "core/stats/intervals.h"

#include <array>
#include <atomic>

namespace threadlat {
namespace {

/// Lines differ by where their memory lies, so one would not do.
constexpr std::size_t probed_lines = 16;
constexpr std::size_t trips_on_a_line = 8;
constexpr Nanoseconds longest_probe = std::chrono::milliseconds(2);

/// Two threads count up in turns, each on a line of its own, as in `c2c.load-store`. Compare and swap would not do: on
/// some chips it is hardly faster inside a core than between two.
class DistanceProbe {
public:
    explicit DistanceProbe(const platform::Clock& clock) : clock_(clock) { times_ns_.reserve(probed_lines); }

    void play(std::size_t side) {
        const platform::Ticks deadline = clock_.now() + clock_.to_ticks(longest_probe);
        for (auto& lines : lines_) {
            const platform::Ticks start = clock_.now();
            for (std::size_t trip = 0; trip < trips_on_a_line; ++trip) {
                if (!await(lines.at(1 - side).value, trip + side, deadline)) {
                    return;
                }
                lines.at(side).value.store(trip + 1, std::memory_order_relaxed);
            }
            if (side == 0) {
                times_ns_.push_back(clock_.to_ns(clock_.now() - start) / (2 * (trips_on_a_line - 1)));
            }
        }
    }

    [[nodiscard]] std::optional<double> ns() const {
        return times_ns_.size() == probed_lines ? std::optional(median(times_ns_)) : std::nullopt;
    }

private:
    using Line = std::atomic<std::size_t>;

    /// False if the line has not reached `count` by the deadline.
    [[nodiscard]] bool await(const Line& line, std::size_t count, platform::Ticks deadline) const {
        constexpr std::uint32_t spins_between_looks = 4096;
        for (std::uint32_t spins = 1; line.load(std::memory_order_relaxed) != count; ++spins) {
            if (spins % spins_between_looks == 0 && clock_.now() > deadline) {
                return false;
            }
        }
        return true;
    }

    std::array<std::array<Padded<Line>, 2>, probed_lines> lines_{};
    platform::Clock clock_;
    std::vector<double> times_ns_;
};

/// The job's first two CPUs, or its only one. For an unpinned job, the run's first two stand for all.
Affinities probed_affinities(const Bench& bench, const Job& job) {
    CpuList cpus = job.cpus.empty() ? bench.cpus : job.cpus;
    if (job.key.cpu_a) {
        cpus = {*job.key.cpu_a, job.key.cpu_b.value_or(*job.key.cpu_a)};
    }
    return cpus.size() > 1 && cpus[1] != cpus[0] ? Affinities{{cpus[0]}, {cpus[1]}} : Affinities{{cpus.at(0)}};
}

} // namespace

Tally probe_distance(const Bench& bench, const Job& job) {
    const Affinities affinities = probed_affinities(bench, job);
    if (affinities.size() < 2) {
        return {};
    }
    DistanceProbe distance(bench.clock);
    try {
        run_team(affinities, [&distance](std::size_t side) { distance.play(side); });
    } catch (const std::runtime_error&) { // The job meets the same, and reports it.
        return {};
    }
    const std::optional<double> ns = distance.ns();
    return ns ? Tally{.probe_ns = *ns, .probes = 1} : Tally{};
}

} // namespace threadlat
