#pragma once

#include "core/text/quantities.h"
#include "platform/cpu.h"

namespace threadlat {

/// The parts of a run's time that no budget bounds. They serve the estimate alone, and reach no result.
struct Overheads {
    Nanoseconds thread{}; ///< Starting a thread, pinning it and joining it.
    Nanoseconds wake{};   ///< Waking a thread on another CPU.
    Nanoseconds record{}; ///< Turning a pair's samples into a record.
    Nanoseconds tick{};   ///< The scheduler's, for which a convoy waits.
};

/// Times them on the first two of these CPUs, in about a millisecond. What a limit forbids stays zero.
Overheads measure_overheads(const CpuList& cpus);

} // namespace threadlat
