#include "core/suites/timer/stall_causes.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>
#include <set>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

/// Zero for equal amounts, and the same for twice as much as for half.
double misfit(double one, double other) { return std::abs(std::log(one / other)); }

bool were_enough_interrupts(std::size_t stalls, const CpuEvidence& evidence) {
    constexpr double around_the_watch = 8; // Starting and ending its thread takes a few.
    double unexplained = -evidence.explained_interrupts - around_the_watch;
    for (const auto& source : evidence.interrupts) {
        unexplained += source.second;
    }
    return static_cast<double>(stalls) <= unexplained;
}

/// A program that may have caused stalls on one CPU.
struct Suspect {
    Word name;
    Nanoseconds time_left;
    std::optional<Nanoseconds> turn; ///< The stall that it usually makes.

    [[nodiscard]] double misfit_of(const Stall& stall) const {
        constexpr double worse_than_any = 100;
        return turn ? misfit(static_cast<double>(turn->count()), static_cast<double>(stall.length.count()))
                    : worse_than_any;
    }
};

/// Of several programs that could have run anywhere, nothing tells which ran here. So those whose time is nearest to
/// the loss are named together.
Suspect one_of(std::vector<Suspect> unplaced, Nanoseconds preempted_here) {
    constexpr std::size_t most_candidates = 3;
    std::ranges::sort(unplaced, {},
                      [&](const Suspect& one) { return std::chrono::abs(one.time_left - preempted_here); });
    std::set<std::string> names;
    Nanoseconds time{};
    for (const Suspect& one : unplaced | std::views::take(most_candidates)) {
        names.insert(one.name.text());
        time += one.time_left;
    }
    return {.name = Word(fmt::format("{}", fmt::join(names, between_candidates))), .time_left = time, .turn = {}};
}

std::vector<Suspect> suspects_on(CpuId cpu, std::span<const ProgramRun> programs, Nanoseconds preempted_here,
                                 Nanoseconds preempted_anywhere) {
    constexpr Nanoseconds switching_there_and_back = 10us;
    constexpr Nanoseconds in_gaps_under_the_threshold = 1ms;
    std::vector<Suspect> suspects;
    std::vector<Suspect> unplaced;
    for (const ProgramRun& program : programs) {
        // One that ran for far longer than the watched CPUs lost did its work elsewhere.
        const bool fits_the_loss = program.time <= (2 * preempted_anywhere) + in_gaps_under_the_threshold;
        const bool was_here = program.cpu ? program.cpu == cpu : 2 * program.time >= preempted_here;
        if (fits_the_loss && was_here) {
            const auto turns = static_cast<std::int64_t>(program.turns);
            const Nanoseconds time = program.time + (turns * switching_there_and_back);
            (turns > 0 ? suspects : unplaced)
                .push_back({.name = Word(program.name),
                            .time_left = time,
                            .turn = turns > 0 ? std::optional(time / turns) : std::nullopt});
        }
    }
    if (!unplaced.empty()) {
        suspects.push_back(one_of(std::move(unplaced), preempted_here));
    }
    return suspects;
}

} // namespace

Word InterruptHistory::add(double stalls, const std::map<std::string, double>& interrupts) {
    constexpr double fewest_stalls = 8; // Fewer can match some source by chance.
    constexpr double largest_misfit = 0.5;
    for (const auto& source : interrupts) {
        misfits_.try_emplace(source.first, stalls_); // It did not fire for any of the earlier stalls.
    }
    stalls_ += stalls;
    for (auto& [source, sum] : misfits_) {
        sum += std::abs((interrupts.contains(source) ? interrupts.at(source) : 0) - stalls);
    }
    const auto best = std::ranges::min_element(misfits_, {}, [](const auto& entry) { return entry.second; });
    const bool follows = best != misfits_.end() && stalls_ >= fewest_stalls && best->second <= largest_misfit * stalls_;
    return follows ? Word(best->first) : Word();
}

std::vector<Stall> with_causes(std::span<const SeenStall> seen, CpuId cpu, CpuEvidence& evidence) {
    constexpr Nanoseconds longest_usual_interrupt = 200us;
    std::vector<Stall> stalls;
    std::vector<std::size_t> may_be_interrupts;
    for (const SeenStall& one : seen) {
        Stall& stall = stalls.emplace_back(Stall{.at = one.at, .length = one.length, .cpu = cpu});
        const bool clock_fell_behind = 2 * one.cpu_clock_lag >= one.length;
        const auto taken = std::ranges::find_if(
            evidence.taken, [&one](const TakenTime& time) { return one.length <= time.unexplained; });
        if (one.was_switched) {
            stall.cause = StallCause::preempted;
        } else if (clock_fell_behind && taken != evidence.taken.end()) {
            stall.cause = taken->cause;
            stall.culprit = Word(taken->culprit);
            taken->unexplained -= one.length;
        } else if (!clock_fell_behind && one.length > longest_usual_interrupt) {
            continue;
        } else if (one.began_at_a_tick && !evidence.interrupts.empty()) {
            stall.cause = StallCause::interrupt;
            stall.culprit = Word(timer_tick);
            ++evidence.explained_interrupts;
        } else {
            may_be_interrupts.push_back(stalls.size() - 1);
        }
    }
    const Word source = evidence.history.add(static_cast<double>(may_be_interrupts.size()), evidence.interrupts);
    if (were_enough_interrupts(may_be_interrupts.size(), evidence)) {
        for (const std::size_t index : may_be_interrupts) {
            stalls[index].cause = StallCause::interrupt;
            stalls[index].culprit = source;
        }
    }
    return stalls;
}

Nanoseconds time_preempted(std::span<const Stall> stalls) {
    Nanoseconds total{};
    for (const Stall& stall : stalls) {
        total += stall.cause == StallCause::preempted ? stall.length : 0ns;
    }
    return total;
}

void name_programs(std::span<Stall> stalls, std::span<const ProgramRun> programs, Nanoseconds preempted_anywhere) {
    if (stalls.empty()) {
        return;
    }
    std::vector<Suspect> suspects =
        suspects_on(stalls.front().cpu, programs, time_preempted(stalls), preempted_anywhere);
    const auto best_for = [&suspects](const Stall& stall) {
        Suspect* best = nullptr;
        for (Suspect& suspect : suspects) {
            const bool has_the_time = 2 * suspect.time_left >= stall.length;
            if (has_the_time && (best == nullptr || suspect.misfit_of(stall) < best->misfit_of(stall))) {
                best = &suspect;
            }
        }
        return best;
    };
    // The clearest cases come first, so that one odd stall cannot use up the time of a program that made many.
    std::multimap<double, Stall*> clearest_first;
    for (Stall& stall : stalls) {
        if (const Suspect* best = stall.cause == StallCause::preempted ? best_for(stall) : nullptr) {
            clearest_first.emplace(best->misfit_of(stall), &stall);
        }
    }
    for (const auto& entry : clearest_first) {
        if (Suspect* best = best_for(*entry.second)) {
            entry.second->culprit = best->name;
            best->time_left -= entry.second->length;
        }
    }
}

} // namespace threadlat
