#include "tests/models/moment.h"

#include "core/model/results.h"

#include <algorithm>
#include <cmath>

namespace threadlat::models {

using namespace std::chrono_literals;

Moment::Moment(const ModelMachine& its_machine, const Layout& layout, std::uint64_t run_seed, std::uint64_t slice_seed)
    : machine_(its_machine), layout_(layout), state_(run_seed) {
    constexpr double spread_of_processes = 0.03;
    of_the_process_ += spread_of_processes * (chance() - chance());
    state_ += slice_seed * 0x1'0000'0001U;
}

double Moment::chance() { // SplitMix64, by Steele, Lea and Flood.
    std::uint64_t bits = state_ += 0x9E37'79B9'7F4A'7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58'476D'1CE4'E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D0'49BB'1331'11EBU;
    return static_cast<double>((bits ^ (bits >> 31U)) >> 11U) * 0x1p-53;
}

double Moment::around(double ns) {
    constexpr double spread = 0.1;
    constexpr double share_in_the_tail = 0.03;
    const double tail = chance() < share_in_the_tail ? chance() : 0;
    const double above = chance();
    return ns * of_the_process_ * (1 + (spread * (above - chance())) + tail);
}

double Moment::timed(double ns) {
    const double steps = around(ns) / machine_.clock_step_ns;
    return std::floor(steps + chance()) * machine_.clock_step_ns;
}

std::vector<double> Moment::arrivals(double per_second, double span_ns) {
    const auto wait = [&] { return -std::log(1 - chance()) * 1e9 / per_second; };
    std::vector<double> times;
    for (double at = wait(); at < span_ns;) {
        times.push_back(at);
        at += wait();
    }
    return times;
}

std::vector<Moment::Burst> Moment::bursts_on(CpuId cpu, double span_ns) {
    constexpr double shortest_ns = 1e6;
    constexpr double longest_ns = 5e6;
    constexpr double on_all_cpus_a_second = 0.2 * 1e9 / ((shortest_ns + longest_ns) / 2);
    std::vector<Burst> bursts;
    if (machine_.has_a_browser && !is_isolated(cpu)) {
        for (const double at :
             arrivals(on_all_cpus_a_second / static_cast<double>(machine_.topology.cpus.size()), span_ns)) {
            bursts.push_back({.at_ns = at, .ns = shortest_ns + ((longest_ns - shortest_ns) * chance())});
        }
    }
    return bursts;
}

bool Moment::is_isolated(CpuId cpu) const { return std::ranges::count(isolated_cpus(machine_.facts), cpu) != 0; }

double Moment::slowness_of(CpuId cpu) const {
    const CpuGroups& kinds = machine_.topology.kinds;
    return kinds.empty() || std::ranges::binary_search(kinds.back(), cpu) ? 1 : machine_.small_core_factor;
}

double Moment::line_ns(CpuId from, CpuId to) const {
    return from == to ? 0 : machine_.line_ns.at(layout_.relation(from, to)) * (slowness_of(from) + slowness_of(to)) / 2;
}

double Moment::line_ns(const CpuList& cpus) const {
    double sum = 0;
    for (const CpuId cpu : cpus) {
        sum += line_ns(cpus.front(), cpu);
    }
    return cpus.size() > 1 ? sum / static_cast<double>(cpus.size() - 1) : 0;
}

const ModelMachine::IdleState* Moment::state_after(Nanoseconds idle) const {
    const ModelMachine::IdleState* deepest = nullptr;
    for (const auto& state : machine_.idle_states) {
        deepest = state.residency <= idle ? &state : deepest;
    }
    return deepest;
}

double Moment::wake_up(const Job& job, Nanoseconds idle) {
    constexpr double share_that_waits_its_turn = 0.02;
    constexpr Nanoseconds time_to_cool = 5ms;
    if (job.key.is_under_load()) {
        const bool waits = !job.key.is_realtime() && chance() < share_that_waits_its_turn;
        return timed(machine_.wake_ns + (waits ? chance() * ns_of(machine_.time_slice) : 0));
    }
    const ModelMachine::IdleState* state = state_after(idle);
    const double code_ns = machine_.wake_ns * (idle >= time_to_cool ? machine_.cold_clock_factor : 1);
    return timed(code_ns + (state != nullptr ? ns_of(state->exit) : 0));
}

} // namespace threadlat::models
