#include "core/suites/c2c/map_sample.h"

#include <algorithm>
#include <map>
#include <set>

namespace threadlat {
namespace {

/// Enough for the siblings' tier to have a median.
constexpr std::size_t cores_with_their_siblings = 3;

/// A pair for each relation, and a CPU of each kind. In topology order, every relation holds between some neighbours.
std::set<CpuId> witnesses_in(const RunCpus& cpus) {
    const CpuGroups& cores = cpus.cores();
    std::set<CpuId> witnesses;
    std::set<std::string_view> relations;
    std::set<std::ptrdiff_t> kinds;
    for (std::size_t core = 0, with_siblings = 0; core < cores.size(); ++core) {
        const CpuId cpu = cores[core].front();
        if (cores[core].size() > 1 && with_siblings++ < cores_with_their_siblings) {
            witnesses.insert({cpu, cores[core][1]});
        }
        if (core > 0 && relations.insert(cpus.layout().relation(cores[core - 1].front(), cpu)).second) {
            witnesses.insert({cores[core - 1].front(), cpu});
        }
        if (kinds.insert(cpus.kind_of(cpu)).second) {
            witnesses.insert(cpu);
        }
    }
    return witnesses;
}

/// The first CPU of each core, by L3 and kind.
CpuGroups groups_in(const RunCpus& cpus) {
    std::map<std::pair<int, std::ptrdiff_t>, CpuList> by_place;
    for (const CpuList& core : cpus.cores()) {
        by_place[{cpus.layout().group_of(core.front(), Level::l3), cpus.kind_of(core.front())}].push_back(core.front());
    }
    CpuGroups groups;
    for (auto& entry : by_place) {
        groups.push_back(std::move(entry.second));
    }
    return groups;
}

} // namespace

CpuList sample_of(const RunCpus& cpus, std::size_t most) {
    std::set<CpuId> sample = witnesses_in(cpus);
    CpuGroups begun;
    CpuGroups others;
    for (CpuList& group : groups_in(cpus)) {
        const bool has_a_witness = std::ranges::any_of(group, [&sample](CpuId cpu) { return sample.contains(cpu); });
        (has_a_witness ? begun : others).push_back(std::move(group));
    }
    // The groups that are begun grow by turns, so that each has pairs of its own.
    for (std::size_t core = 0; core < most; ++core) {
        for (const CpuList& group : begun) {
            if (core < group.size() && sample.size() < most) {
                sample.insert(group[core]);
            }
        }
    }
    for (const CpuList& group : others) {
        if (sample.size() + group.size() <= most) {
            sample.insert(group.begin(), group.end());
        }
    }
    return cpus.layout().compact({sample.begin(), sample.end()});
}

} // namespace threadlat
