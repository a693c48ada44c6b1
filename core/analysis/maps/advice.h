#pragma once

#include "core/analysis/maps/tiered_map.h"

namespace threadlat {

struct Advice {
    CpuList cpus{};
    std::optional<double> worst_pair_ns{};
    bool has_isolated_cpus = false; ///< Then `taskset` would leave all threads on one CPU.
    std::string reason{};
};

/// The `count` CPUs whose slowest pair is fastest, on distinct cores and of the fastest kind where there are enough.
/// One group wins over a small gain across several. Throws UsageError if the map has fewer CPUs.
Advice advise(const TieredMap& map, const RunHeader& header, std::size_t count);

/// "0xFF", or "group 0: 0xF0, group 1: 0x3" where processor groups come into it.
std::string windows_affinity(const CpuList& cpus);

} // namespace threadlat
