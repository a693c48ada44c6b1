// The likely cause and culprit of each stall of one slice on one CPU. docs/method.md lists the causes.
#pragma once

#include "core/model/stalls.h"

namespace threadlat {

/// A stall, and what the thread found just after it.
struct SeenStall {
    Nanoseconds at{};
    Nanoseconds length{};
    bool was_switched = false;
    Nanoseconds cpu_clock_lag{};  ///< How far the thread's CPU clock fell behind the wall clock.
    bool began_at_a_tick = false; ///< Of the scheduler's timer.
};

/// Time that the OS says was taken from the CPU, and that no stall has been blamed on yet.
struct TakenTime {
    StallCause cause = StallCause::unknown;
    std::string culprit{};
    Nanoseconds unexplained{};
};

/// How closely each source of interrupts has followed one CPU's stalls, slice by slice.
class InterruptHistory {
public:
    /// Adds a slice. Returns the source whose counts have followed those of the stalls so far, or none.
    Word add(double stalls, const std::map<std::string, double>& interrupts);

private:
    double stalls_ = 0;
    std::map<std::string, double> misfits_; ///< The sum of the differences between the two counts.
};

/// What the OS counted on the CPU.
struct CpuEvidence {
    std::vector<TakenTime> taken{};
    std::map<std::string, double> interrupts{}; ///< By source.
    double explained_interrupts = 0;            ///< Each gap under the threshold can account for one.
    InterruptHistory history{};
};

/// Takes what it explains out of the evidence.
std::vector<Stall> with_causes(std::span<const SeenStall> seen, CpuId cpu, CpuEvidence& evidence);

/// What one thread of another program did during a slice, or a whole program where its threads could not be read.
struct ProgramRun {
    std::string name{};
    Nanoseconds time{};
    std::uint64_t turns = 0;    ///< Zero for a whole program.
    std::optional<CpuId> cpu{}; ///< The one on which it ran last.
};

/// Gives each preempted stall of one CPU the program whose turns fit it best, for as long as that program's time lasts.
/// `preempted_anywhere` is the time that all the watched CPUs lost so.
void name_programs(std::span<Stall> stalls, std::span<const ProgramRun> programs, Nanoseconds preempted_anywhere);

Nanoseconds time_preempted(std::span<const Stall> stalls);

} // namespace threadlat
