#pragma once

#include "core/topology/topology.h"

#include <optional>

namespace threadlat {

/// The CPUs of a run, and which of them suit a pair of threads.
class RunCpus {
public:
    using Pair = std::pair<CpuId, CpuId>;

    RunCpus(const Topology& topology, const CpuList& cpus);

    [[nodiscard]] const Layout& layout() const { return layout_; }

    /// One CPU of each core, in topology order, then their siblings.
    [[nodiscard]] const CpuList& compact() const { return compact_; }

    /// Each core's CPUs, in topology order.
    [[nodiscard]] const CpuGroups& cores() const { return cores_; }

    /// Those of the widest team that is tried unasked, in the same order. On a large machine they leave a core to the
    /// other programs, which would otherwise have to disturb the team.
    [[nodiscard]] const CpuList& widest_team() const { return widest_team_; }

    /// How many cores share the first one's L3.
    [[nodiscard]] std::size_t cores_in_first_l3() const;

    /// Its place among the kinds of core.
    [[nodiscard]] std::ptrdiff_t kind_of(CpuId cpu) const;

    /// Both need two CPUs.
    [[nodiscard]] Pair near_pair() const;
    [[nodiscard]] Pair far_pair() const;

private:
    [[nodiscard]] Pair find_near_pair() const;
    [[nodiscard]] Pair closest_pair(const CpuList& cpus) const;

    CpuGroups kinds_;
    Layout layout_;
    CpuList compact_;
    CpuGroups cores_;
    CpuList widest_team_;
    mutable std::optional<Pair> near_; ///< Kept, since finding it looks at every pair.
};

} // namespace threadlat
