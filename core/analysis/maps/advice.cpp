#include "core/analysis/maps/advice.h"

#include "core/analysis/maps/core_groups.h"
#include "core/text/errors.h"
#include "core/text/quantities.h"
#include "core/text/words.h"
#include "platform/processor_groups.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <functional>
#include <numeric>

namespace threadlat {
namespace {

/// Costs that rank below any measured latency, so that such pairs are chosen only when nothing else is left.
constexpr float cost_of_a_gap = 1e20F;
constexpr float forbidden = 1e30F;

using Choice = std::vector<std::size_t>;

/// Finding the best set is as hard as finding a clique. So grow sets greedily, then search for better ones within a
/// bound on the work; on a desktop's map that search is complete.
class Search {
public:
    Search(const LatencyMap& map, const CpuGroups& exclusive, std::size_t count)
        : n_(map.size()), count_(count), costs_(n_ * n_) {
        for (std::size_t cell = 0; cell < costs_.size(); ++cell) {
            costs_[cell] = static_cast<float>(map.at(cell / n_, cell % n_).value_or(cost_of_a_gap));
        }
        for (const CpuList& core : exclusive) {
            for (const CpuId a : core) {
                for (const CpuId b : core) {
                    costs_[(map.position_of(a).value() * n_) + map.position_of(b).value()] = forbidden;
                }
            }
        }
        const std::size_t stride = 1 + (n_ * n_ * count / 100'000'000);
        for (std::size_t seed = 0; seed < n_; seed += stride) {
            grow_from(seed);
        }
        Choice all(n_);
        std::iota(all.begin(), all.end(), std::size_t{0});
        Choice chosen;
        branch(chosen, 0, all);
    }

    [[nodiscard]] const Choice& best() const { return best_; }
    [[nodiscard]] bool is_proven() const { return work_left_ > 0; }

private:
    void offer(const Choice& choice, float worst) {
        if (worst < best_worst_) {
            best_ = choice;
            best_worst_ = worst;
        }
    }

    void grow_from(std::size_t seed) {
        constexpr float taken = std::numeric_limits<float>::max();
        std::vector<float> farthest(n_); // From each CPU to those chosen.
        Choice choice;
        float worst = 0;
        for (std::size_t next = seed; choice.size() < count_ && worst < best_worst_;) {
            worst = std::max(worst, farthest[next]);
            choice.push_back(next);
            for (std::size_t other = 0; other < n_; ++other) {
                farthest[other] = std::max(farthest[other], costs_[(next * n_) + other]);
            }
            farthest[next] = taken;
            next = static_cast<std::size_t>(std::ranges::min_element(farthest) - farthest.begin());
        }
        offer(choice, worst);
    }

    // NOLINTNEXTLINE(misc-no-recursion): as deep as the count, which is at most 1,024
    void branch(Choice& chosen, float worst, const Choice& candidates) {
        if (chosen.size() == count_) {
            offer(chosen, worst);
            return;
        }
        for (std::size_t at = 0;
             at + count_ - chosen.size() <= candidates.size() && work_left_ > 0 && worst < best_worst_; ++at) {
            const float* from = &costs_[candidates[at] * n_];
            float with = worst;
            for (const std::size_t earlier : chosen) {
                with = std::max(with, from[earlier]);
            }
            Choice rest;
            std::copy_if(candidates.begin() + static_cast<std::ptrdiff_t>(at) + 1, candidates.end(),
                         std::back_inserter(rest), [&](std::size_t other) { return from[other] < best_worst_; });
            work_left_ -= std::ssize(candidates) + std::ssize(chosen) + 16;
            chosen.push_back(candidates[at]);
            if (with < best_worst_) {
                branch(chosen, with, rest);
            }
            chosen.pop_back();
        }
    }

    std::size_t n_;
    std::size_t count_;
    std::vector<float> costs_;
    Choice best_;
    float best_worst_ = std::numeric_limits<float>::infinity();
    std::ptrdiff_t work_left_ = 30'000'000;
};

/// The best set among some of a map's CPUs.
struct Candidate {
    CpuList cpus{};
    std::optional<double> worst_pair_ns{};
    std::size_t missing_pairs = 0;
    bool is_proven = false;
};

/// Empty unless they have so many cores. With no cores, siblings may be chosen together.
std::optional<Candidate> best_among(const CpuList& allowed, const LatencyMap& map, CpuGroups cores, std::size_t count) {
    CpuList cpus;
    std::ranges::set_intersection(allowed, map.cpus(), std::back_inserter(cpus));
    const bool needs_distinct_cores = !cores.empty();
    for (CpuList& core : cores) {
        std::erase_if(core, [&cpus](CpuId cpu) { return !std::ranges::binary_search(cpus, cpu); });
    }
    std::erase(cores, CpuList{});
    if ((needs_distinct_cores ? cores.size() : cpus.size()) < count) {
        return std::nullopt;
    }
    std::vector<std::size_t> positions;
    std::ranges::transform(cpus, std::back_inserter(positions),
                           [&map](CpuId cpu) { return map.position_of(cpu).value(); });
    LatencyMap part(cpus);
    for (std::size_t i = 0; i < cpus.size(); ++i) {
        for (std::size_t j = i + 1; j < cpus.size(); ++j) {
            part.set(i, j, map.at(positions[i], positions[j]).value_or(0));
        }
    }
    const Search search(part, cores, count);
    Candidate best{.is_proven = search.is_proven()};
    for (const std::size_t i : search.best()) {
        best.cpus.push_back(cpus[i]);
        for (const std::size_t j : search.best()) {
            best.worst_pair_ns = std::max(best.worst_pair_ns, part.at(i, j));
            best.missing_pairs += i < j && !part.at(i, j) ? 1U : 0U;
        }
    }
    std::ranges::sort(best.cpus);
    return best;
}

/// Those of this speed or more.
CpuList cpus_in(const std::vector<CoreGroup>& groups, std::size_t least_speed = 0) {
    CpuList cpus;
    for (const CoreGroup& group : groups) {
        if (group.speed >= least_speed) {
            cpus.insert(cpus.end(), group.cpus.begin(), group.cpus.end());
        }
    }
    std::ranges::sort(cpus);
    return cpus;
}

/// A set that spans groups gives way to one inside a group, unless it is clearly nearer. Returns whether it did.
bool prefer_one_group(Candidate& best, const std::vector<CoreGroup>& groups, const CpuList& allowed,
                      const std::function<std::optional<Candidate>(const CpuList&)>& search) {
    const auto holds_it = [&best](const CoreGroup& group) { return std::ranges::includes(group.cpus, best.cpus); };
    if (std::ranges::any_of(groups, holds_it) || !best.worst_pair_ns) {
        return false;
    }
    double limit_ns = least_gain_of_a_group * *best.worst_pair_ns;
    bool has_given_way = false;
    for (const CoreGroup& group : groups) {
        const auto inside = std::ranges::includes(allowed, group.cpus) ? search(group.cpus) : std::nullopt;
        if (inside && inside->missing_pairs == 0 && inside->worst_pair_ns < limit_ns) {
            best = *inside;
            limit_ns = best.worst_pair_ns.value();
            has_given_way = true;
        }
    }
    return has_given_way;
}

} // namespace

Advice advise(const TieredMap& map, const RunHeader& header, std::size_t count) {
    const Topology& topology = header.topology;
    const LatencyMap& latencies = map.latencies;
    if (count == 0 || count > latencies.size()) {
        throw OptionError(
            "count", fmt::format("{} is not from 1 to {}, the number of CPUs in the map", count, latencies.size()));
    }
    const CpuGroups cores = cores_of(map, topology);
    const bool distinct = count <= cores.size();
    const auto search = [&](const CpuList& allowed) {
        return best_among(allowed, latencies, distinct ? cores : CpuGroups{}, count);
    };
    const std::vector<CoreGroup> groups = groups_of(map, header);
    const std::size_t top_speed = groups.empty() ? 0 : std::ranges::max_element(groups, {}, &CoreGroup::speed)->speed;
    const CpuList fastest = cpus_in(groups, top_speed);
    const std::optional<Candidate> of_one_kind = top_speed > 0 && distinct ? search(fastest) : std::nullopt;
    Candidate best = of_one_kind ? *of_one_kind : search(latencies.cpus()).value();
    const bool is_for_its_group = prefer_one_group(best, groups, of_one_kind ? fastest : cpus_in(groups), search);

    const CpuList isolated = isolated_cpus(header.machine);
    return {.cpus = best.cpus,
            .worst_pair_ns = best.worst_pair_ns,
            .has_isolated_cpus = std::ranges::find_first_of(best.cpus, isolated) != best.cpus.end(),
            .is_of_fastest_kind = of_one_kind.has_value(),
            .is_for_its_group = is_for_its_group,
            .is_proven = best.is_proven,
            .missing_pairs = best.missing_pairs};
}

std::string windows_affinity(const CpuList& cpus) {
    const auto masks = platform::group_masks(cpus);
    std::vector<std::string> parts;
    parts.reserve(masks.size());
    for (const auto& [group, mask] : masks) {
        parts.push_back(masks.size() == 1 && group == 0 ? fmt::format("0x{:X}", mask)
                                                        : fmt::format("group {}: 0x{:X}", group, mask));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace threadlat
