#pragma once

#include "platform/cpu.h"

#include <optional>
#include <string>

namespace threadlat {

/// A kind of core as hwloc reports it.
struct CoreKind {
    CpuList cpus;
    std::string core_type{};
    std::optional<double> top_mhz{};
    std::optional<double> capacity{}; ///< Linux's measure of a core's speed.
};

/// A chip of one design has favoured cores that boost a little higher, and hwloc can report a kind for each. This joins
/// each kind to the next faster one where they differ only a little in top frequency, and keeps hwloc's order.
std::vector<CoreKind> merge_favoured_cores(const std::vector<CoreKind>& kinds);

/// From the slowest to the fastest, where each kind tells its speed. Otherwise they keep their order.
std::vector<CoreKind> in_order_of_speed(std::vector<CoreKind> kinds);

/// "P cores", "big cores", or "Kind 2" where nothing tells what it is. The kinds are in the order of their speed.
std::string name_of_kind(const std::vector<CoreKind>& kinds, std::size_t place);

} // namespace threadlat
