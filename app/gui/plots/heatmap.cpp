#include "app/gui/plots/heatmap.h"

#include "app/gui/plots/axis_ticks.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/analysis/maps/nesting.h"
#include "core/analysis/maps/tier_matching.h"
#include "core/stats/intervals.h"

namespace threadlat::gui {
namespace {

struct NamedGroup {
    QString name;
    CpuList cpus;
    std::optional<int> number{}; ///< Where its name ends in one.
};

struct NamedGroups {
    QString name;
    std::vector<NamedGroup> groups{};
    CpuGroups sibling_pairs{}; ///< Set where the groups are the CPUs with a sibling and those without.
};

NamedGroups numbered(std::string_view noun, const CpuGroups& groups,
                     const std::function<int(const CpuList&)>& number_of) {
    NamedGroups named{.name = qt(noun)};
    named.name[0] = named.name[0].toUpper();
    for (const CpuList& group : groups) {
        const int number = number_of(group);
        named.groups.push_back({.name = named.name + u' ' + QString::number(number), .cpus = group, .number = number});
    }
    return named;
}

/// With no topology, which CPUs have a sibling is all that tells kinds of core apart.
NamedGroups paired_and_single(const CpuGroups& cores) {
    CpuList paired;
    CpuList single;
    for (const CpuList& core : cores) {
        std::ranges::copy(core, std::back_inserter(core.size() > 1 ? paired : single));
    }
    NamedGroups named{.name = qt("Cores"), .sibling_pairs = cores};
    std::erase_if(named.sibling_pairs, [](const CpuList& core) { return core.size() == 1; });
    named.groups.push_back({.name = qt(count_of(paired.size() / 2, "SMT pair")), .cpus = paired});
    if (!single.empty()) {
        named.groups.push_back({.name = qt(count_of(single.size(), "single CPU")), .cpus = single});
    }
    return named;
}

CpuList drawing_order(const TieredMap& map, const Topology& topology) {
    CpuList cpus = map.latencies.cpus();
    if (!topology.cpus.empty()) {
        cpus = Layout(topology).in_order(cpus);
    }
    std::map<CpuId, std::size_t> rank;
    for (const Tier& tier : map.tiers) { // Each coarser tier sorts again, and keeps the finer ones' order within it.
        for (const CpuList& group : tier.groups) {
            const auto first = std::ranges::find_first_of(cpus, group) - cpus.begin();
            for (const CpuId cpu : group) {
                rank[cpu] = static_cast<std::size_t>(first);
            }
        }
        if (topology.cpus.empty()) {
            std::ranges::stable_sort(cpus, {}, [&rank](CpuId cpu) { return rank[cpu]; });
        }
    }
    return cpus;
}

/// CPUs of one sort need not stand together, so each stretch of them is named for what it spans.
void count_what_it_spans(Bracket& bracket, std::span<const CpuId> cpus, const CpuGroups& sibling_pairs) {
    const std::span<const CpuId> spanned = cpus.subspan(bracket.first, bracket.count);
    const auto is_spanned = [spanned](CpuId cpu) { return std::ranges::count(spanned, cpu) != 0; };
    std::size_t whole = 0;
    std::size_t touched = 0;
    for (const CpuList& pair : sibling_pairs) {
        whole += std::ranges::all_of(pair, is_spanned) ? 1U : 0U;
        touched += std::ranges::any_of(pair, is_spanned) ? 1U : 0U;
    }
    const auto name = [&bracket](std::size_t count, std::string_view noun, std::string_view short_noun) {
        bracket.label = qt(count_of(count, noun));
        bracket.short_label = qt(count_of(count, short_noun));
    };
    if (touched == 0) {
        name(bracket.count, "single CPU", "CPU");
    } else if (whole == touched) {
        name(whole, "SMT pair", "pair");
    } else {
        name(bracket.count, "SMT thread", "thread");
    }
}

std::vector<BracketRow> brackets_for(const CpuList& cpus, const std::vector<NamedGroups>& levels) {
    std::vector<BracketRow> rows;
    for (const NamedGroups& level : levels) {
        std::map<CpuId, std::size_t> group_of;
        for (std::size_t group = 0; group < level.groups.size(); ++group) {
            for (const CpuId cpu : level.groups[group].cpus) {
                group_of[cpu] = group;
            }
        }
        BracketRow& row = rows.emplace_back(BracketRow{.name = level.name});
        for (std::size_t place = 0; place < cpus.size(); ++place) {
            const auto group = group_of.find(cpus[place]);
            if (group == group_of.end()) {
                continue;
            }
            const NamedGroup& named = level.groups[group->second];
            const bool goes_on =
                place > 0 && group_of.contains(cpus[place - 1]) && group_of[cpus[place - 1]] == group->second;
            if (!goes_on) {
                row.brackets.push_back(
                    {.first = place,
                     .label = named.name,
                     .short_label = named.number ? QString::number(*named.number) : named.name.left(1),
                     .is_numbered = named.number.has_value()});
            }
            ++row.brackets.back().count;
        }
        if (!level.sibling_pairs.empty()) {
            for (Bracket& bracket : row.brackets) {
                count_what_it_spans(bracket, cpus, level.sibling_pairs);
            }
        }
    }
    return rows;
}

/// Sockets, NUMA nodes, L3 groups and kinds of core where the topology has several, and else the tiers.
std::vector<NamedGroups> named_groups(const TieredMap& map, const Topology& topology) {
    const Topology mapped = restricted_to(topology, map.latencies.cpus());
    const Layout layout(topology);
    std::vector<NamedGroups> levels;
    std::vector<CpuGroups> seen;
    const auto is_new = [&seen](const CpuGroups& groups) {
        return groups.size() > 1 && std::ranges::count(seen, groups) == 0;
    };
    for (const Level level : {Level::package, Level::l3, Level::numa}) {
        if (is_new(mapped.groups(level))) {
            // By their place in the whole machine, however few of its groups were mapped.
            const auto number = [&](const CpuList& group) { return layout.group_of(group.front(), level); };
            levels.push_back(numbered(group_noun(topology, level), seen.emplace_back(mapped.groups(level)), number));
        }
    }
    for (const Tier& tier : map.tiers) {
        const bool is_in_next = &tier != &map.tiers.back() && gathers_only_singles((&tier + 1)->groups, tier.groups);
        if (tier.kind == TierKind::cluster && is_new(tier.groups) && !is_in_next) {
            levels.push_back(
                numbered(tier.name, real_groups(tier), [next = 0](const CpuList&) mutable { return next++; }));
        }
    }
    std::ranges::stable_sort(levels, {}, [](const NamedGroups& level) { return level.groups.size(); });
    if (mapped.kinds.size() > 1 && mapped.kinds.size() <= 4) { // More are one design in frequency bins.
        NamedGroups& kinds = levels.emplace_back(NamedGroups{.name = qt("Kind")});
        for (std::size_t kind = 0; kind < mapped.kinds.size(); ++kind) {
            kinds.groups.push_back({.name = qt(mapped.kind_names[kind]), .cpus = mapped.kinds[kind]});
        }
    } else if (levels.empty() && !map.tiers.empty() && map.tiers.front().kind == TierKind::smt_pair) {
        levels.push_back(paired_and_single(map.tiers.front().groups));
    }
    return levels;
}

/// With no cells yet.
Heatmap arranged(const TieredMap& map, const Topology& topology, bool os_order) {
    Heatmap heatmap{.cpus = os_order ? map.latencies.cpus() : drawing_order(map, topology), .axis_title = qt("CPU")};
    heatmap.brackets = brackets_for(heatmap.cpus, named_groups(map, topology));
    std::map<CpuId, int> core_of;
    for (int number = 0; const CpuList& core : cores_of(map, topology)) {
        std::ranges::for_each(core, [&](CpuId cpu) { core_of[cpu] = number; });
        ++number;
    }
    for (const CpuId cpu : heatmap.cpus) {
        heatmap.labels << QString::number(cpu);
        heatmap.cores.push_back(core_of[cpu]);
    }
    return heatmap;
}

/// A cell is the median between two groups, or between the distinct cores of one.
Heatmap folded(const TieredMap& map, const Topology& topology, std::vector<CoreGroup> groups) {
    const CpuList order = drawing_order(map, topology);
    const auto first_place = [&order](const CoreGroup& group) { return std::ranges::find_first_of(order, group.cpus); };
    for (CoreGroup& group : groups) { // A sampled map lacks some of their CPUs.
        std::erase_if(group.cpus, [&map](CpuId cpu) { return !map.latencies.position_of(cpu); });
    }
    std::erase_if(groups, [](const CoreGroup& group) { return group.cpus.empty(); });
    std::ranges::sort(groups, {}, first_place);
    const std::string noun = groups.empty() ? "" : groups.front().noun;
    const bool has_one_noun = !noun.empty() && std::ranges::count(groups, noun, &CoreGroup::noun) == std::ssize(groups);
    Heatmap heatmap{.axis_title = has_one_noun ? qt(noun) : qt("group of cores")};
    for (const CoreGroup& group : groups) {
        heatmap.cpus.push_back(*first_place(group));
        heatmap.group_names << qt(group.name);
        heatmap.labels << qt(group.name).mid(has_one_noun ? std::ssize(noun) : 0).trimmed();
        for (const CoreGroup& other : groups) {
            const auto ns = &other == &group ? group.inside_ns : median_between(map.latencies, group.cpus, other.cpus);
            heatmap.cells.push_back(static_cast<float>(ns.value_or(0)));
        }
    }
    heatmap.brackets = brackets_for(heatmap.cpus, named_groups(map, topology));
    std::erase_if(heatmap.brackets, [&groups](const BracketRow& row) { return row.brackets.size() >= groups.size(); });
    return heatmap;
}

std::vector<float> cells_of(const LatencyMap& map, const CpuList& cpus) {
    constexpr std::size_t absent = SIZE_MAX;
    std::vector<std::size_t> positions;
    std::ranges::transform(cpus, std::back_inserter(positions),
                           [&map](CpuId cpu) { return map.position_of(cpu).value_or(+absent); });
    std::vector<float> cells(cpus.size() * cpus.size());
    auto cell = cells.begin();
    for (const auto& i : positions) {
        for (const auto& j : positions) {
            *cell++ = i != absent && j != absent ? static_cast<float>(map.at(i, j).value_or(0)) : 0;
        }
    }
    return cells;
}

/// The values of one map that its colours have to span.
struct Spread {
    Range usual; ///< Without SMT siblings and the extremes, which would wash out the rest.
    Range extremes;
};

std::optional<Spread> spread_of(const Heatmap& heatmap) {
    constexpr std::size_t enough_cells = 16'000;
    const std::size_t stride = 1 + (heatmap.cells.size() / enough_cells);
    std::vector<double> values;
    float least = std::numeric_limits<float>::max();
    float most = 0;
    for (std::size_t row = 0, seen = 0; row < heatmap.size(); ++row) {
        for (std::size_t column = 0; column <= row; ++column) {
            if (const float value = heatmap.at(row, column); value > 0) {
                least = std::min(least, value);
                most = std::max(most, value);
                const bool is_in_one_core = !heatmap.cores.empty() && heatmap.cores[row] == heatmap.cores[column];
                if (!is_in_one_core && seen++ % stride == 0) {
                    values.push_back(value);
                }
            }
        }
    }
    const Range extremes{.low = least, .high = most};
    if (values.empty() || !heatmap.group_names.empty()) {
        return most > 0 ? std::optional(Spread{.usual = extremes, .extremes = extremes}) : std::nullopt;
    }
    return Spread{.usual = {.low = quantile_of(values, 0.01),
                            .high = std::min(quantile_of(values, 0.98), 3 * quantile_of(values, 0.75))},
                  .extremes = extremes};
}

ColourScale ratio_scale(Range usual) {
    constexpr std::array round_ratios{1.25, 2.0, 4.0, 10.0, 100.0};
    const double needed = std::min(std::max(usual.high, 1 / usual.low), round_ratios.back());
    const double high = *std::ranges::lower_bound(round_ratios, needed);
    return {.low = 1 / high, .high = high, .is_ratio = true};
}

ColourScale scale_over(Range range) {
    constexpr int most_steps = 6;
    return {.low = range.low, .high = range.high, .step = round_step(range.span(), most_steps)};
}

ColourScale time_scale(const Spread& spread) {
    constexpr double least_contrast = 0.15;    // To each side, or noise would look like structure.
    constexpr double room_for_siblings = 0.12; // So that they are darker than the nearest distinct cores.
    constexpr int finest_steps = 50;
    const double middle = (spread.usual.low + spread.usual.high) / 2;
    const double low = std::max(spread.extremes.low, spread.usual.low - (room_for_siblings * spread.usual.span()));
    const Range range{.low = std::min(low, (1 - least_contrast) * middle),
                      .high = std::max(spread.usual.high, (1 + least_contrast) * middle)};
    const double grain = round_step(range.span(), finest_steps);
    return scale_over({.low = grain * std::floor(range.low / grain), .high = grain * std::ceil(range.high / grain)});
}

ColourScale scale_for(std::span<const Heatmap> heatmaps, bool is_ratio, std::optional<Range> range = {}) {
    const auto joined = [](Range a, Range b) {
        return Range{.low = std::min(a.low, b.low), .high = std::max(a.high, b.high)};
    };
    std::optional<Spread> all;
    for (const Heatmap& heatmap : heatmaps) {
        if (const auto one = spread_of(heatmap)) {
            all =
                all ? Spread{.usual = joined(all->usual, one->usual), .extremes = joined(all->extremes, one->extremes)}
                    : one;
        }
    }
    constexpr Range around_one{.low = 1, .high = 1};
    const Spread spread = all.value_or(Spread{.usual = around_one, .extremes = around_one});
    ColourScale scale = range ? scale_over(*range) : time_scale(spread);
    scale = is_ratio ? ratio_scale(spread.usual) : scale;
    scale.clips_low = spread.extremes.low < scale.low;
    scale.clips_high = spread.extremes.high > scale.high;
    return scale;
}

void colour_in(Heatmap& heatmap, const ColourScale& scale) {
    std::array<QRgb, 256> colours{};
    for (std::size_t step = 0; step < colours.size(); ++step) {
        colours[step] = scale.colour_at(static_cast<double>(step) / 255).rgb();
    }
    const int n = static_cast<int>(heatmap.size());
    heatmap.scale = scale;
    heatmap.image = QImage(n, n, QImage::Format_ARGB32_Premultiplied);
    auto* pixel = reinterpret_cast<QRgb*>(heatmap.image.bits());
    for (const float value : heatmap.cells) {
        *pixel++ = value > 0 ? colours[static_cast<std::size_t>(255 * scale.share_of(value))] : 0;
    }
}

} // namespace

double ColourScale::share_of(double value) const {
    return std::clamp(is_ratio ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low), 0.0, 1.0);
}

QColor ColourScale::colour_at(double share) const {
    return is_ratio ? diverging_colour(share) : sequential_colour(share);
}

std::optional<std::string> map_test_in(const Document& document, const std::string& test) {
    const auto& tests = document.map_tests();
    if (std::ranges::count(tests, test) != 0) {
        return test;
    }
    return !tests.empty() && (test == imported_map_test || tests[0] == imported_map_test) ? std::optional(tests[0])
                                                                                          : std::nullopt;
}

bool has_difference_map(const Shown& shown, const std::string& test) {
    if (shown.size() != 2) {
        return false;
    }
    const auto first = map_test_in(*shown[0], test);
    const auto second = map_test_in(*shown[1], test);
    return first && second &&
           layouts_agree({shown[0]->map(*first), shown[0]->topology()}, {shown[1]->map(*second), shown[1]->topology()});
}

std::vector<CoreGroup> groups_in(const Document& document, const std::string& test) {
    if (document.is_live()) {
        return {};
    }
    return test == document.map_tests().front() ? document.overview().groups
                                                : groups_of(document.map(test), document.header());
}

std::vector<Heatmap> heatmaps_of(const Shown& shown, const MapChoice& choice) {
    const bool as_difference = choice.difference && has_difference_map(shown, choice.test);
    std::vector<Heatmap> heatmaps;
    for (std::size_t place = 0; place < shown.size(); ++place) {
        const Document& document = *shown[place];
        const auto test = map_test_in(document, choice.test);
        if (!test) {
            continue;
        }
        const TieredMap& map = document.map(*test);
        const QString name = shown.size() > 1 ? shown.name_at(place) : QString();
        if (as_difference && heatmaps.size() == 1) {
            Heatmap& base = heatmaps.front();
            std::ranges::transform(cells_of(map.latencies, base.cpus), base.cells, base.cells.begin(),
                                   [](float next, float before) { return before > 0 ? next / before : 0; });
            base.title = qt("%1 over %2").arg(name, base.title);
            colour_in(base, scale_for(heatmaps, true));
            return heatmaps;
        }
        const std::vector<CoreGroup> groups =
            choice.is_folded && !as_difference ? groups_in(document, *test) : std::vector<CoreGroup>{};
        if (groups.empty()) {
            heatmaps.push_back(arranged(map, document.topology(), choice.os_order));
            heatmaps.back().cells = cells_of(map.latencies, heatmaps.back().cpus);
        } else {
            heatmaps.push_back(folded(map, document.topology(), groups));
        }
        heatmaps.back().title = name;
    }
    const ColourScale scale = scale_for(heatmaps, false, choice.range);
    for (Heatmap& heatmap : heatmaps) {
        colour_in(heatmap, choice.separate_scales ? scale_for({&heatmap, 1}, false, choice.range) : scale);
    }
    return heatmaps;
}

} // namespace threadlat::gui
