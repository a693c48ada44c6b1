#pragma once

// Warnings about a whole run, each with its cause and its remedy.

#include "core/model/records.h"
#include "platform/clock.h"
#include "platform/usage.h"

namespace threadlat {

std::vector<Notice> check_environment(const Facts& machine);

/// What the process has inherited that would change its figures.
std::vector<Notice> check_scheduling(const Facts& process);

/// The CPUs on which other programs matter to a run: its own, and their SMT siblings.
CpuList with_siblings(const CpuList& cpus, const Topology& topology);

std::vector<Notice> check_load(const platform::SystemLoad& before, const platform::SystemLoad& after, std::size_t cpus);

struct ClockChoice {
    platform::Clock clock;
    std::vector<Notice> warnings{};
};

/// The cycle counter if it is trusted and agrees between all these CPUs, else the OS's clock.
ClockChoice choose_clock(const CpuList& cpus, bool counter_trusted,
                         const std::function<platform::Ticks()>& read_counter);

std::vector<Notice> check_clock_step(const platform::Clock& clock);

/// For a slice during which a CPU quota stopped the process.
Verdict throttled_verdict();

} // namespace threadlat
