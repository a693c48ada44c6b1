#include "core/topology/core_kinds.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace threadlat {
namespace {

/// Favoured cores are a few percent apart. Cores of another design are a sixth or more slower, or have less capacity.
bool are_close(double a, double b) {
    constexpr double largest_ratio = 1.1;
    return std::max(a, b) <= largest_ratio * std::min(a, b);
}

bool is_same_design(const CoreKind& a, const CoreKind& b) {
    return a.core_type == b.core_type && a.top_mhz && b.top_mhz && are_close(*a.top_mhz, *b.top_mhz) &&
           are_close(a.capacity.value_or(0), b.capacity.value_or(0));
}

/// Which figure all the kinds have, if any. Across Intel's types a clock does not tell the speed.
std::optional<double> CoreKind::* measure_of_speed(const std::vector<CoreKind>& kinds) {
    const auto has_a_type = [](const CoreKind& kind) { return !kind.core_type.empty(); };
    for (const auto figure : {&CoreKind::capacity, &CoreKind::top_mhz}) {
        const auto has_it = [figure](const CoreKind& kind) { return (kind.*figure).has_value(); };
        if (std::ranges::all_of(kinds, has_it) && std::ranges::none_of(kinds, has_a_type)) {
            return figure;
        }
    }
    return nullptr;
}

} // namespace

std::vector<CoreKind> in_order_of_speed(std::vector<CoreKind> kinds) {
    if (const auto figure = measure_of_speed(kinds)) {
        std::ranges::stable_sort(kinds, {},
                                 [figure](const CoreKind& kind) { return std::pair(kind.*figure, kind.top_mhz); });
    }
    return kinds;
}

std::string name_of_kind(const std::vector<CoreKind>& kinds, std::size_t place) {
    const std::string& type = kinds.at(place).core_type;
    if (type == "IntelAtom" || type == "IntelCore") {
        return type == "IntelAtom" ? "E cores" : "P cores";
    }
    if (kinds.size() == 1 || measure_of_speed(kinds) == nullptr) {
        return "Kind " + std::to_string(place + 1);
    }
    if (place == 0 || place + 1 == kinds.size()) {
        return place == 0 ? "small cores" : "big cores";
    }
    return "medium cores" + (kinds.size() > 3 ? " " + std::to_string(place) : "");
}

std::vector<CoreKind> merge_favoured_cores(const std::vector<CoreKind>& kinds) {
    // hwloc's order is by speed only where it could rank the kinds.
    std::vector<std::size_t> by_frequency(kinds.size());
    std::iota(by_frequency.begin(), by_frequency.end(), std::size_t{0});
    std::ranges::stable_sort(by_frequency, {}, [&kinds](std::size_t index) {
        return std::tie(kinds[index].core_type, kinds[index].top_mhz);
    });
    std::vector<CoreKind> merged = kinds;
    for (std::size_t place = 1; place < by_frequency.size(); ++place) {
        const std::size_t slower = by_frequency[place - 1];
        const std::size_t faster = by_frequency[place];
        if (is_same_design(kinds[slower], kinds[faster])) {
            CpuList& cpus = merged[faster].cpus;
            std::ranges::copy(std::exchange(merged[slower].cpus, {}), std::back_inserter(cpus));
            std::ranges::sort(cpus);
        }
    }
    std::erase_if(merged, [](const CoreKind& kind) { return kind.cpus.empty(); });
    return merged;
}

} // namespace threadlat
