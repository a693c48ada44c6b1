// No one could judge thousands of pairs one by one, so a map is compared in groups of pairs.
#include "core/analysis/compare/matching.h"
#include "core/analysis/maps/tier_matching.h"

#include <algorithm>
#include <fmt/format.h>
#include <limits>

namespace threadlat {
namespace {

/// One side's map.
class SideMap {
public:
    SideMap(const Measurements& measurements, const std::string& test)
        : measurements_(measurements), map_(tiered_map(measurements, test)), tier_of_(map_.latencies, map_.tiers) {}

    [[nodiscard]] const TieredMap& map() const { return map_; }
    [[nodiscard]] MapOnMachine on_machine() const { return {.map = map_, .topology = measurements_.header().topology}; }

    /// Empty if the pair has no value.
    [[nodiscard]] std::optional<std::size_t> tier_of(CpuId a, CpuId b) const {
        const auto i = map_.latencies.position_of(a);
        const auto j = map_.latencies.position_of(b);
        return i && j && map_.latencies.at(*i, *j) ? std::optional(tier_of_(*i, *j)) : std::nullopt;
    }

    [[nodiscard]] std::string title_of(std::optional<std::size_t> tier) const {
        return tier ? tier_title(map_, *tier) : "";
    }

    void each_pair(const std::function<void(CpuId, CpuId, const Repeats&)>& visit) const {
        measurements_.each_pair(map_.test, visit);
    }

private:
    const Measurements& measurements_;
    TieredMap map_;
    TierLookup tier_of_;
};

/// Pairs are compared together if they have the same tier in BASE, and the same in NEW. Empty for no tier.
using GroupId = std::pair<std::optional<std::size_t>, std::optional<std::size_t>>;
using GroupOf = std::function<GroupId(Side, CpuId, CpuId)>;

std::vector<Match> match_groups(const SideMap& base, const SideMap& next, const GroupOf& group_of, const Match& blank) {
    std::map<GroupId, Match> groups;
    const auto group_for = [&](Side side, CpuId a, CpuId b) -> Match& {
        return groups.try_emplace(group_of(side, a, b), blank).first->second;
    };
    base.each_pair([&](CpuId a, CpuId b, const Repeats& pair) { group_for(Side::base, a, b).base.add(pair); });
    next.each_pair([&](CpuId a, CpuId b, const Repeats& pair) { group_for(Side::next, a, b).next.add(pair); });

    std::vector<Match> matches;
    for (auto& [id, match] : groups) {
        ComparedRow& row = match.row;
        const std::string without_base = id.second ? next.title_of(id.second) : "pairs with no value";
        row.base_tier = id.first ? base.title_of(id.first) : without_base;
        const auto shares_base_tier = [tier = id.first](const auto& other) { return other.first.first == tier; };
        const bool is_split = id.first && std::ranges::count_if(groups, shares_base_tier) > 1;
        row.new_tier = is_split || next.title_of(id.second) != row.base_tier ? next.title_of(id.second) : "";
        const std::string relation = match.next.relation();
        row.relation = relation.empty() || relation == match.base.relation() ? match.base.relation() : "";
        matches.push_back(std::move(match));
    }
    std::ranges::stable_partition(matches, [](const Match& match) { return match.base.is_measured(); });
    for (std::size_t number = 1; Match& match : matches) {
        match.row.tier = number++;
    }
    return matches;
}

/// A few pairs can slow down without moving any group's median. Of those that were slower in every run, this is the
/// one that slowed most.
std::optional<Match> worst_pair(const SideMap& base, const SideMap& next, Match match) {
    const Figure stat = match.row.stat;
    const auto value_of = [stat](const RunRow& one) { return one.row->figures[stat].value_or(0); };
    LatencyMap slowest_before(base.map().latencies.cpus());
    const auto place_of = [&slowest_before](CpuId cpu) { return slowest_before.position_of(cpu).value(); };
    base.each_pair([&](CpuId a, CpuId b, const Repeats& pair) {
        if (pair.used.size() > 1) {
            slowest_before.set(place_of(a), place_of(b), value_of(std::ranges::max(pair.used, {}, value_of)));
        }
    });
    double worst = 1;
    RowKey& key = match.row.key;
    next.each_pair([&](CpuId a, CpuId b, const Repeats& pair) {
        const auto before = base.tier_of(a, b) ? slowest_before.at(place_of(a), place_of(b)) : std::nullopt;
        if (!before || pair.used.size() < 2) {
            return;
        }
        if (const double ratio = value_of(std::ranges::min(pair.used, {}, value_of)) / *before; ratio > worst) {
            worst = ratio;
            key.cpu_a = a;
            key.cpu_b = b;
        }
    });
    if (!key.cpu_a) {
        return std::nullopt;
    }
    const auto take_into = [&key](RunSeries& series) {
        return [&key, &series](CpuId a, CpuId b, const Repeats& pair) {
            if (a == key.cpu_a && b == key.cpu_b) {
                series.add(pair);
            }
        };
    };
    base.each_pair(take_into(match.base));
    next.each_pair(take_into(match.next));
    match.row.role = ComparedRow::Role::worst_pair;
    match.row.relation = match.base.relation();
    match.picked_from = base.map().measured_pairs;
    return match;
}

std::vector<Match> match_same_pairs(const SideMap& base, const SideMap& next, const Match& blank) {
    const auto by_both_tiers = [&](Side /*side*/, CpuId a, CpuId b) {
        return GroupId(base.tier_of(a, b), next.tier_of(a, b));
    };
    std::vector<Match> matches = match_groups(base, next, by_both_tiers, blank);
    const bool has_several_runs = base.map().left_out.of > base.map().measured_pairs;
    if (auto worst = has_several_runs ? worst_pair(base, next, blank) : std::nullopt) {
        matches.push_back(std::move(*worst));
    }
    return matches;
}

PairRange range_of(Side side, const TieredMap& map) {
    const TierLookup tier_of(map.latencies, map.tiers);
    const std::size_t first_tier = map.tiers.size() > 1 && map.tiers.front().joins_siblings() ? 1 : 0;
    std::vector<double> values;
    for (std::size_t i = 0; i < map.latencies.size(); ++i) {
        for (std::size_t j = i + 1; j < map.latencies.size(); ++j) {
            if (const auto ns = map.latencies.at(i, j); ns && tier_of(i, j) >= first_tier) {
                values.push_back(*ns);
            }
        }
    }
    const auto [nearest, farthest] = std::ranges::minmax(values);
    return {.side = side, .nearest_ns = nearest, .median_ns = median(values), .farthest_ns = farthest};
}

void note_what_has_no_like(Comparison& comparison, const TieredMap& base, const TieredMap& next,
                           const std::vector<std::optional<std::size_t>>& like) {
    const auto note = [&comparison](Side side, const TieredMap& map, std::size_t tier) {
        comparison.unmatched_tiers.push_back(
            {.side = side, .title = tier_title(map, tier), .median_ns = map.tiers[tier].median_ns});
    };
    for (std::size_t tier = 0; tier < base.tiers.size(); ++tier) {
        if (!like[tier]) {
            note(Side::base, base, tier);
        }
    }
    for (std::size_t tier = 0; tier < next.tiers.size(); ++tier) {
        if (std::ranges::count(like, tier) == 0) {
            note(Side::next, next, tier);
        }
    }
    if (base.tiers.size() != next.tiers.size()) {
        comparison.pair_ranges.push_back(range_of(Side::base, base));
        comparison.pair_ranges.push_back(range_of(Side::next, next));
    }
}

/// A CPU's number does not mean the same in both maps, so each is summed up by its own tiers.
std::vector<Match> match_like_tiers(const SideMap& base, const SideMap& next, Match blank, Comparison& comparison) {
    static const Notice differ{
        .code = warnings::different_layouts,
        .text = "The two maps have different layouts, so a CPU's number does not mean the same in both. Each "
                "is summed up by its own tiers."};
    warn_once(comparison.warnings, differ);
    const std::vector<std::optional<std::size_t>> like = match_tiers(base.map(), next.map());
    note_what_has_no_like(comparison, base.map(), next.map(), like);
    const auto by_like_tiers = [&](Side side, CpuId a, CpuId b) {
        const auto tier = (side == Side::base ? base : next).tier_of(a, b);
        if (!tier) {
            return GroupId();
        }
        if (side == Side::base) {
            return GroupId(tier, like[*tier]);
        }
        const auto in_base = static_cast<std::size_t>(std::ranges::find(like, tier) - like.begin());
        return GroupId(in_base < like.size() ? std::optional(in_base) : std::nullopt, tier);
    };
    blank.layouts_differ = true;
    return match_groups(base, next, by_like_tiers, blank);
}

/// One chip, with its SMT siblings on one side only. The CPUs' numbers may differ too.
bool differ_in_smt(const Topology& base, const Topology& next) {
    return !base.model.empty() && base.model == next.model && base.cpus.size() != next.cpus.size() &&
           base.groups(Level::core).size() == next.groups(Level::core).size();
}

/// Pairs go together by what their CPUs share. Siblings have no like, and are named instead of judged.
std::vector<Match> match_relations(const SideMap& base, const SideMap& next, const Match& blank,
                                   Comparison& comparison) {
    std::map<std::string_view, Match> by_relation;
    for (const Side side : {Side::base, Side::next}) {
        const SideMap& own = side == Side::base ? base : next;
        const Layout layout(own.on_machine().topology);
        own.each_pair([&](CpuId a, CpuId b, const Repeats& pair) {
            Match& match = by_relation.try_emplace(layout.relation(a, b), blank).first->second;
            (side == Side::base ? match.base : match.next).add(pair);
        });
    }
    std::vector<Match> matches;
    for (auto& [relation, match] : by_relation) {
        const Side side = match.base.is_measured() ? Side::base : Side::next;
        if (relation == level_names.front()) {
            const auto ns = (side == Side::base ? match.base : match.next).mean_of(Figure::p50);
            comparison.unmatched_tiers.push_back(
                {.side = side, .title = "of SMT siblings", .median_ns = ns.value_or(0)});
            continue;
        }
        match.row.relation = relation;
        match.row.base_tier = fmt::format("cores that share their {}", relation);
        matches.push_back(std::move(match));
    }
    std::ranges::sort(matches, {}, [](const Match& match) { return match.base.mean_of(Figure::p50); });
    for (std::size_t number = 1; Match& match : matches) {
        match.row.tier = number++;
    }
    return matches;
}

/// Which of BASE's maps goes with which of NEW's. A bare matrix does not say which test it is, so it goes with any.
std::set<std::pair<std::string, std::string>> maps_to_compare(Sides sides) {
    const std::vector<std::string>& base = sides.base.map_tests;
    const std::vector<std::string>& next = sides.next.map_tests;
    if (!base.empty() && !next.empty() && (base[0] == imported_map_test || next[0] == imported_map_test)) {
        return {{base[0], next[0]}};
    }
    std::set<std::pair<std::string, std::string>> maps;
    for (const auto* side : {&base, &next}) {
        for (const std::string& test : *side) {
            maps.emplace(test, test);
        }
    }
    return maps;
}

} // namespace

std::vector<Match> match_maps(Sides sides, const std::set<std::string>& tests, const CompareOptions& options,
                              Comparison& comparison) {
    const Figure stat = options.stat.value_or(Figure::p50);
    std::vector<Match> matches;
    for (const auto& [base_test, next_test] : maps_to_compare(sides)) {
        const bool are_bare = base_test == imported_map_test && next_test == imported_map_test;
        if (!tests.contains(base_test) && !tests.contains(next_test) &&
            !(are_bare && tests.contains(std::string(usual_map_test)))) {
            continue;
        }
        const SideMap base(sides.base, base_test);
        const SideMap next(sides.next, next_test);
        const TestInfo& test = (sides.base.tests.contains(base_test) ? sides.base : sides.next).tests.at(base_test);
        const Match blank{.row = {.key = {.test = base_test, .metric = metrics::latency}, .test = test, .stat = stat}};
        if (differ_in_smt(sides.base.header().topology, sides.next.header().topology)) {
            std::ranges::move(match_relations(base, next, blank, comparison), std::back_inserter(matches));
            continue;
        }
        const bool has_same_pairs = base.map().tiers.empty() || next.map().tiers.empty() ||
                                    is_one_machine(base.on_machine(), next.on_machine()) ||
                                    layouts_agree(base.on_machine(), next.on_machine());
        // Another tool's matrix does not name its chip, so only its layout can tell that it is another.
        const bool has_a_bare_side = base_test == imported_map_test || next_test == imported_map_test;
        comparison.is_side_by_side = comparison.is_side_by_side || (has_a_bare_side && !has_same_pairs);
        std::ranges::move(has_same_pairs ? match_same_pairs(base, next, blank)
                                         : match_like_tiers(base, next, blank, comparison),
                          std::back_inserter(matches));
    }
    return matches;
}

} // namespace threadlat
