// What the OS counts of the things that take a CPU from a running thread.
#pragma once

#include "platform/cpu.h"

#include <chrono>
#include <istream>
#include <map>
#include <string>

namespace threadlat::platform {

/// How often the calling thread was switched out against its will. Windows counts its sleeps too.
std::uint64_t thread_preemptions();

/// Running totals for one CPU, since the machine started.
struct Interference {
    std::chrono::nanoseconds stolen{};                 ///< By the host of a virtual machine.
    std::map<std::string, std::uint64_t> interrupts{}; ///< By source. Only Linux tells.
    std::chrono::nanoseconds in_interrupts{};          ///< And in the DPCs that follow them. Only Windows tells.
};

/// The difference of two readings of `stolen` can be wrong by this much.
inline constexpr std::chrono::milliseconds stolen_time_step{10};

/// It can take milliseconds on a large machine.
std::map<CpuId, Interference> read_interference();

/// From the text of /proc/interrupts.
std::map<CpuId, Interference> parse_interrupts(std::istream& table);

} // namespace threadlat::platform
