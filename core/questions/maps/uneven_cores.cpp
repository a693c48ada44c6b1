#include "core/questions/maps/uneven_cores.h"

#include "core/model/finding_codes.h"
#include "core/stats/intervals.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>
#include <numeric>
#include <span>

namespace threadlat {
namespace {

/// Tells the pairs that should be alike: those that one group of a tier is the first to join, or else one closer part.
class AlikePairs {
public:
    struct Set {
        const Tier* tier = nullptr; ///< Null for a closer part.
        const CpuList* cpus = nullptr;
        std::vector<double> values{};
        double median_ns = 0;
    };

    explicit AlikePairs(const TieredMap& map) : tier_of_(map.latencies, map.tiers) {
        for (const Tier& tier : map.tiers) {
            add_sets(map.latencies, &tier, tier.groups);
        }
        add_sets(map.latencies, nullptr, map.closer_parts);
        for (std::size_t i = 0; i < map.latencies.size(); ++i) {
            for (std::size_t j = i + 1; j < map.latencies.size(); ++j) {
                if (const auto ns = map.latencies.at(i, j)) {
                    sets_[place_of(i, j)].values.push_back(*ns);
                }
            }
        }
        for (Set& set : sets_) {
            set.median_ns = set.values.empty() ? 0 : median(set.values);
        }
    }

    [[nodiscard]] const std::vector<Set>& sets() const { return sets_; }
    [[nodiscard]] const Set& of(std::size_t i, std::size_t j) const { return sets_[place_of(i, j)]; }

private:
    static constexpr std::size_t none = SIZE_MAX;

    void add_sets(const LatencyMap& map, const Tier* tier, const CpuGroups& groups) {
        auto& set_of = set_of_.emplace_back(map.size(), none);
        for (const CpuList& group : groups) {
            for (const CpuId cpu : group) {
                set_of[map.position_of(cpu).value()] = sets_.size();
            }
            sets_.push_back({.tier = tier, .cpus = &group});
        }
    }

    [[nodiscard]] std::size_t place_of(std::size_t i, std::size_t j) const {
        const std::size_t in_tier = set_of_[tier_of_(i, j)][i];
        const std::size_t in_part = set_of_.back()[i];
        const bool share_a_part = in_part != none && in_part == set_of_.back()[j];
        return share_a_part && sets_[in_part].cpus->size() < sets_[in_tier].cpus->size() ? in_part : in_tier;
    }

    TierLookup tier_of_;
    std::vector<std::vector<std::size_t>> set_of_; ///< For each tier and then for the parts, by a CPU's position.
    std::vector<Set> sets_;
};

void add_closer_parts(std::vector<Finding>& found, const TieredMap& map, const AlikePairs& pairs) {
    const AlikePairs::Set* largest = nullptr;
    for (const AlikePairs::Set& set : pairs.sets()) {
        if (set.tier == nullptr && !set.values.empty() &&
            (largest == nullptr || set.cpus->size() > largest->cpus->size())) {
            largest = &set;
        }
    }
    if (largest == nullptr) {
        return;
    }
    CpuList others;
    std::ranges::set_difference(map.latencies.cpus(), *largest->cpus, std::back_inserter(others));
    if (const auto elsewhere = median_between(map.latencies, others, others)) {
        found.push_back(
            {.code = findings::uneven_parts,
             .pattern =
                 "CPUs {cpus} are closer to each other than the rest are: {inside_ns} between their groups, against "
                 "{others_ns} among the others. That can come from where the measuring tool's memory lay.",
             .data = {{"cpus", as::Cpus{*largest->cpus}},
                      {"inside_ns", as::Time{largest->median_ns}},
                      {"others_ns", as::Time{elsewhere}}}});
    }
}

void add_uneven_groups(std::vector<Finding>& found, const Tier& tier, const AlikePairs& pairs) {
    constexpr double least_ratio = 1.3;
    constexpr std::size_t fewest_pairs = 3; // Fewer could all be outliers.
    std::vector<const AlikePairs::Set*> groups;
    for (const AlikePairs::Set& set : pairs.sets()) {
        if (set.tier == &tier && set.values.size() >= fewest_pairs) {
            groups.push_back(&set);
        }
    }
    if (groups.size() < 2) {
        return;
    }
    const auto [fastest, slowest] = std::ranges::minmax(groups, {}, &AlikePairs::Set::median_ns);
    const bool overlap = quantile_of(fastest->values, 0.75) >= quantile_of(slowest->values, 0.25);
    if (slowest->median_ns >= least_ratio * fastest->median_ns && !overlap) {
        found.push_back({.code = findings::uneven_parts,
                         .pattern = "One {tier} reads faster than another: {fast_ns} among CPUs {fast_cpus}, against "
                                    "{slow_ns} among CPUs {slow_cpus}.",
                         .data = {{"tier", as::Name(tier.name)},
                                  {"fast_ns", as::Time{fastest->median_ns}},
                                  {"fast_cpus", as::Cpus{*fastest->cpus}},
                                  {"slow_ns", as::Time{slowest->median_ns}},
                                  {"slow_cpus", as::Cpus{*slowest->cpus}}}});
    }
}

/// How many times as long a CPU's pairs take as others like them. A geometric mean, without the extremes.
std::optional<double> slowness_of(const LatencyMap& map, const AlikePairs& pairs, std::size_t i) {
    constexpr std::ptrdiff_t fewest_pairs = 4;
    std::vector<float> ratios;
    for (std::size_t j = 0; j < map.size(); ++j) {
        if (const auto ns = map.at(i, j); ns && pairs.of(i, j).values.size() > 1) {
            ratios.push_back(static_cast<float>(*ns / pairs.of(i, j).median_ns));
        }
    }
    if (std::ssize(ratios) < fewest_pairs) {
        return std::nullopt;
    }
    const std::ptrdiff_t cut = 1 + (std::ssize(ratios) / 10);
    std::ranges::nth_element(ratios, ratios.begin() + cut);
    std::nth_element(ratios.begin() + cut, ratios.end() - cut, ratios.end());
    const double sum = std::transform_reduce(ratios.begin() + cut, ratios.end() - cut, 0.0, std::plus{},
                                             [](float ratio) { return std::log(ratio); });
    return std::exp(sum / static_cast<double>(std::ssize(ratios) - (2 * cut)));
}

/// The CPUs above the widest gap in slowness, if that sets them clearly apart.
void add_slow_cpus(std::vector<Finding>& found, const LatencyMap& map, const AlikePairs& pairs) {
    constexpr double least_gap = 1.08;
    constexpr double least_factor = 1.15;
    constexpr double least_gap_over_spread = 1.5;
    std::vector<std::pair<double, CpuId>> ranked;
    for (std::size_t i = 0; i < map.size(); ++i) {
        if (const auto slowness = slowness_of(map, pairs, i)) {
            ranked.emplace_back(*slowness, map.cpus()[i]);
        }
    }
    std::ranges::sort(ranked);
    std::size_t first_slow = 0;
    double gap = least_gap;
    // A fast core or two do not make all the others slow.
    for (std::size_t place = std::max<std::size_t>(2, ranked.size() / 4); place < ranked.size(); ++place) {
        if (ranked[place].first / ranked[place - 1].first > gap) {
            gap = ranked[place].first / ranked[place - 1].first;
            first_slow = place;
        }
    }
    if (first_slow == 0) {
        return;
    }
    const double factor = ranked[(first_slow + ranked.size()) / 2].first / ranked[first_slow / 2].first;
    const double spread_of_rest = ranked[first_slow * 3 / 4].first / ranked[first_slow / 4].first;
    if (factor < least_factor || std::log(gap) < least_gap_over_spread * std::log(spread_of_rest)) {
        return;
    }
    CpuList cpus;
    std::ranges::transform(std::span(ranked).subspan(first_slow), std::back_inserter(cpus),
                           [](const auto& entry) { return entry.second; });
    found.push_back({.code = findings::slow_cpu,
                     .pattern = cpus.size() == 1
                                    ? "Pairs with CPU {cpus} take {ratio} times as long as others of their tier. It "
                                      "may be a slower core, or busy with interrupts or another program."
                                    : "CPUs {cpus} are slower: their pairs take {ratio} times as long as those of the "
                                      "rest. They may be smaller cores, or busy with interrupts or other programs.",
                     .data = {{"cpus", as::Cpus{cpus}}, {"ratio", as::Ratio{factor}}}});
}

/// A CPU and the few that it is clearly slowest to reach.
struct SlowestFew {
    CpuList cpus{};
    double inside_ns = 0;
    double next_ns = 0;
};

SlowestFew slowest_few(const LatencyMap& map, std::size_t i) {
    constexpr std::size_t fewest = 2;
    constexpr std::size_t most = 7;
    constexpr double least_step = 1.08;
    std::vector<std::pair<double, CpuId>> cells;
    cells.reserve(map.size());
    for (std::size_t j = 0; j < map.size(); ++j) {
        if (const auto ns = map.at(i, j)) {
            cells.emplace_back(*ns, map.cpus()[j]);
        }
    }
    const std::size_t ranked = std::min(most + 1, cells.size());
    std::ranges::partial_sort(cells, cells.begin() + static_cast<std::ptrdiff_t>(ranked), std::greater{});
    SlowestFew few{.cpus = {map.cpus()[i]}};
    for (std::size_t count = 1; count < ranked; ++count) {
        few.cpus.push_back(cells[count - 1].second);
        const double step = cells[count - 1].first / cells[count].first;
        const double spread = cells[0].first / cells[count - 1].first;
        if (count >= fewest && step >= std::max(least_step, spread)) {
            std::ranges::sort(few.cpus);
            few.inside_ns = cells[count / 2].first;
            few.next_ns = cells[count].first;
            return few;
        }
    }
    return {};
}

/// Such a cluster shows when each of its CPUs finds the others of it slowest.
void add_slow_clusters(std::vector<Finding>& found, const LatencyMap& map) {
    std::map<CpuList, std::vector<SlowestFew>> votes;
    for (std::size_t i = 0; i < map.size(); ++i) {
        if (const SlowestFew few = slowest_few(map, i); !few.cpus.empty()) {
            votes[few.cpus].push_back(few);
        }
    }
    CpuGroups clusters;
    std::vector<double> inside;
    std::vector<double> next;
    for (const auto& [cpus, voters] : votes) {
        // Where most CPUs are in it, the rest are merely near to all.
        if (voters.size() != cpus.size() || 2 * cpus.size() > map.size()) {
            continue;
        }
        clusters.push_back(cpus);
        for (const SlowestFew& voter : voters) {
            inside.push_back(voter.inside_ns);
            next.push_back(voter.next_ns);
        }
    }
    if (!clusters.empty()) {
        found.push_back({.code = findings::slow_inside,
                         .pattern =
                             "CPUs {clusters} are slower inside their group than across: {inside_ns}, against at most "
                             "{across_ns} to any other CPU. Keep threads that share data off such neighbours.",
                         .data = {{"clusters", as::Groups{clusters}},
                                  {"inside_ns", as::Time{median(inside)}},
                                  {"across_ns", as::Time{std::ranges::max(next)}}}});
    }
}

} // namespace

std::vector<Finding> uneven_core_findings(const TieredMap& map) {
    std::vector<Finding> found;
    if (map.tiers.empty()) {
        return found;
    }
    const AlikePairs pairs(map);
    add_closer_parts(found, map, pairs);
    for (const Tier& tier : map.tiers) {
        add_uneven_groups(found, tier, pairs);
    }
    add_slow_cpus(found, map.latencies, pairs);
    add_slow_clusters(found, map.latencies);
    return found;
}

} // namespace threadlat
