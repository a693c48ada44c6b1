#pragma once

#include "platform/cpu.h"

#include <array>
#include <string>
#include <string_view>
#include <tuple>

namespace threadlat {

using CpuGroups = std::vector<CpuList>;

/// What CPUs can share, in the order in which equal sets are named.
enum class Level : std::uint8_t { core, l2, l3, die, numa, package };
inline constexpr std::size_t level_count = 6;
inline constexpr std::array<std::string_view, level_count> level_names{"core", "l2", "l3", "die", "numa", "package"};

/// A machine's layout, in the OS's CPU numbers. A CPU need not be in a group of every level.
struct Topology {
    std::string model;
    std::string vendor;
    CpuList cpus; ///< Rising.
    std::array<CpuGroups, level_count> levels;
    CpuGroups kinds; ///< Kinds of core, from the most frugal to the fastest.
    std::vector<std::string> kind_names;
    std::vector<std::uint64_t> l3_bytes{}; ///< Of each L3 group, or zero. Empty if none is known.

    [[nodiscard]] const CpuGroups& groups(Level level) const { return levels[static_cast<std::size_t>(level)]; }
    [[nodiscard]] CpuGroups& groups(Level level) { return levels[static_cast<std::size_t>(level)]; }
    /// Whether they are one layout. Older files lack the caches' sizes, and have other names for kinds.
    bool operator==(const Topology& other) const {
        return std::tie(model, vendor, cpus, levels, kinds) ==
               std::tie(other.model, other.vendor, other.cpus, other.levels, other.kinds);
    }
};

/// Keeps only these CPUs.
Topology restricted_to(Topology topology, const CpuList& cpus);

/// Numbers the CPUs from 0 in their present order.
Topology renumbered(Topology topology);

/// What people call a group of this level: "CCX" for an L3 on AMD.
std::string group_noun(const Topology& topology, Level level);

/// "Ryzen 9 5950X · 16 cores / 32 threads · 2 CCXs"
std::string describe(const Topology& topology);

/// Answers questions about pairs of CPUs in constant time.
class Layout {
public:
    Layout() = default;
    explicit Layout(const Topology& topology);

    [[nodiscard]] bool has(CpuId cpu) const { return cpu < places_.size() && places_[cpu].present; }
    /// The CPU's group's position in its level, or -1.
    [[nodiscard]] int group_of(CpuId cpu, Level level) const;
    [[nodiscard]] bool share(CpuId a, CpuId b, Level level) const;

    /// The name of the smallest set of CPUs that holds both, from `cpu` to `machine`. Empty for an unknown CPU.
    [[nodiscard]] std::string_view relation(CpuId a, CpuId b) const { return smallest_set(a, b).first; }
    /// How many CPUs that set has.
    [[nodiscard]] std::size_t distance(CpuId a, CpuId b) const { return smallest_set(a, b).second; }

    /// Sorted so that every group's CPUs stand together.
    [[nodiscard]] CpuList in_order(CpuList cpus) const;
    /// These CPUs core by core, in that order.
    [[nodiscard]] CpuGroups cores_of(const CpuList& cpus) const;

    /// One CPU of each core, in topology order, then their siblings.
    [[nodiscard]] CpuList compact(const CpuList& cpus) const;

private:
    struct Place {
        bool present = false;
        std::array<int, level_count> group{-1, -1, -1, -1, -1, -1};
        std::array<std::size_t, level_count> size{};
        std::array<CpuId, level_count> first{};
    };

    [[nodiscard]] std::pair<std::string_view, std::size_t> smallest_set(CpuId a, CpuId b) const;

    std::vector<Place> places_;
    std::vector<std::size_t> coarse_to_fine_;
    std::size_t cpu_count_ = 0;
};

} // namespace threadlat
