#pragma once

#include "core/analysis/maps/tiered_map.h"

namespace threadlat {

struct Advice {
    CpuList cpus{};
    std::optional<double> worst_pair_ns{};
    bool has_isolated_cpus = false; ///< Then `taskset` would leave all threads on one CPU.
    bool is_of_fastest_kind = false;
    bool is_for_its_group = false; ///< Whether a nearer set that spans several groups was passed over.
    bool is_proven = false;        ///< Whether the search was whole.
    std::size_t missing_pairs = 0;
};

/// The `count` CPUs whose slowest pair is fastest, on distinct cores and of the fastest kind where there are enough.
/// One group wins over a small gain across several. Throws UsageError if the map has fewer CPUs.
Advice advise(const TieredMap& map, const RunHeader& header, std::size_t count);

/// "0xFF", or "group 0: 0xF0, group 1: 0x3" where processor groups come into it.
std::string windows_affinity(const CpuList& cpus);

} // namespace threadlat
