#include "core/harness/placement.h"

#include <algorithm>
#include <set>
#include <span>

namespace threadlat {

RunCpus::RunCpus(const Topology& topology, const CpuList& cpus)
    : kinds_(topology.kinds), layout_(topology), compact_(layout_.compact(cpus)), cores_(layout_.cores_of(cpus)),
      widest_team_(compact_) {
    constexpr std::size_t largest_small_machine = 8;
    if (cpus.size() > largest_small_machine) {
        std::erase_if(widest_team_, [this](CpuId cpu) { return std::ranges::count(cores_.back(), cpu) != 0; });
    }
}

std::size_t RunCpus::cores_in_first_l3() const {
    const auto shares_it = [this](const CpuList& core) { return layout_.share(compact_[0], core[0], Level::l3); };
    return static_cast<std::size_t>(std::ranges::count_if(cores_, shares_it));
}

RunCpus::Pair RunCpus::near_pair() const {
    if (!near_) {
        near_ = find_near_pair();
    }
    return *near_;
}

/// Distinct cores where there are any. Of equals, the first pair.
RunCpus::Pair RunCpus::closest_pair(const CpuList& cpus) const {
    std::pair best{cpus[0], cpus[1]};
    for (std::size_t i = 0; i < cpus.size(); ++i) {
        for (std::size_t j = i + 1; j < cpus.size(); ++j) {
            const bool is_closer = layout_.distance(cpus[i], cpus[j]) < layout_.distance(best.first, best.second);
            if (is_closer && !layout_.share(cpus[i], cpus[j], Level::core)) {
                best = {cpus[i], cpus[j]};
            }
        }
    }
    return best;
}

std::ptrdiff_t RunCpus::kind_of(CpuId cpu) const {
    const auto holds_it = [cpu](const CpuList& kind) { return std::ranges::count(kind, cpu) != 0; };
    return std::ranges::find_if(kinds_, holds_it) - kinds_.begin();
}

/// The first CPU and the one farthest from it, on another core where there is one. Of equals it takes the kind of
/// core that is least like the first, and then the last CPU.
RunCpus::Pair RunCpus::far_pair() const {
    const CpuId first = compact_[0];
    const auto remoteness = [&](CpuId cpu) {
        return std::pair(layout_.distance(first, cpu), std::abs(kind_of(cpu) - kind_of(first)));
    };
    CpuId farthest = compact_[1];
    for (const CpuId cpu : std::span(compact_).subspan(1)) {
        if (!layout_.share(first, cpu, Level::core) && remoteness(cpu) >= remoteness(farthest)) {
            farthest = cpu;
        }
    }
    return {first, farthest};
}

/// A hybrid chip's small cores share an L2, and would always be the closest. So take the fastest kinds of core
/// among which two share an L3.
RunCpus::Pair RunCpus::find_near_pair() const {
    std::set<CpuId> fast;
    for (std::size_t kind = kinds_.size(); kind-- > 1;) {
        fast.insert(kinds_[kind].begin(), kinds_[kind].end());
        CpuList cpus = compact_;
        std::erase_if(cpus, [&fast](CpuId cpu) { return !fast.contains(cpu); });
        if (cpus.size() < 2) {
            continue;
        }
        if (const auto [a, b] = closest_pair(cpus);
            layout_.share(a, b, Level::l3) && !layout_.share(a, b, Level::core)) {
            return {a, b};
        }
    }
    return closest_pair(compact_);
}

} // namespace threadlat
