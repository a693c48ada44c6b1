#include "core/analysis/maps/tiered_map.h"

#include "core/analysis/maps/nesting.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

CpuList mapped_cpus(const Measurements& measurements, std::string_view test, const CpuList& also) {
    std::vector<bool> is_mapped(highest_cpu_number + 1);
    for (const CpuId cpu : also) {
        is_mapped.at(cpu) = true;
    }
    for (const Run* run : measurements.pooled_runs()) {
        for (const Row& row : run->rows) {
            if (row.key.test == test && row.key.cpu_a && row.key.cpu_b) {
                is_mapped.at(*row.key.cpu_a) = true;
                is_mapped.at(*row.key.cpu_b) = true;
            }
        }
    }
    CpuList cpus;
    for (CpuId cpu = 0; cpu < is_mapped.size(); ++cpu) {
        if (is_mapped[cpu]) {
            cpus.push_back(cpu);
        }
    }
    if (cpus.size() > LatencyMap::most_cpus) {
        throw std::runtime_error(
            fmt::format("the map has {} CPUs, and the limit is {}", cpus.size(), LatencyMap::most_cpus));
    }
    return cpus;
}

void count_pair(TieredMap& map, CpuId a, CpuId b, const Repeats& pair) {
    const Verdict verdict = pair.verdict();
    map.measured_pairs += verdict.has_figures() ? 1U : 0U;
    map.left_out += pair.omissions();
    if (verdict.status != Status::ok) {
        const PairDoubt first{.verdict = verdict, .a = a, .b = b};
        ++map.doubts.try_emplace({verdict.status, verdict.reason}, first).first->second.pairs;
    }
}

/// With the verdict of the commonest reason.
PairDoubt suspect_pairs(const TieredMap& map) {
    PairDoubt commonest_doubt;
    std::size_t all = 0;
    for (const auto& [kind, doubt] : map.doubts) {
        if (kind.first == Status::suspect) {
            all += doubt.pairs;
            commonest_doubt = doubt.pairs > commonest_doubt.pairs ? doubt : commonest_doubt;
        }
    }
    commonest_doubt.pairs = all;
    return commonest_doubt;
}

std::optional<Notice> missing_pairs(const LatencyMap& map) {
    std::size_t missing = 0;
    std::string first;
    for (std::size_t i = 0; i < map.size(); ++i) {
        for (std::size_t j = i + 1; j < map.size(); ++j) {
            if (!map.at(i, j) && missing++ == 0) {
                first = fmt::format("{},{}", map.cpus()[i], map.cpus()[j]);
            }
        }
    }
    if (missing == 0) {
        return std::nullopt;
    }
    return Notice{.code = warnings::missing_pairs,
                  .text = fmt::format("The map has no value for {}{} CPUs {}. An empty or zero cell counts as missing.",
                                      count_of(missing, "pair"), missing == 1 ? ":" : ", such as", first)};
}

} // namespace

Verdict TieredMap::verdict() const {
    const PairDoubt suspect = suspect_pairs(*this);
    return 2 * suspect.pairs >= measured_pairs ? suspect.verdict : Verdict{};
}

std::optional<double> median_of(const Repeats& pair) {
    const bool is_one_row = pair.used.size() == 1 && pair.left_out.empty(); // Then nothing needs copying.
    return is_one_row ? pair.used.front().row->figures[Figure::p50] : pair.pooled().figures[Figure::p50];
}

TieredMap plain_map(const Measurements& measurements, const std::string& test, const CpuList& also) {
    TieredMap map{.test = test, .latencies = LatencyMap(mapped_cpus(measurements, test, also))};
    measurements.each_pair(test, [&map](CpuId a, CpuId b, const Repeats& pair) {
        count_pair(map, a, b, pair);
        if (const auto ns = median_of(pair)) {
            map.latencies.set(map.latencies.position_of(a).value(), map.latencies.position_of(b).value(), *ns);
        }
    });
    return map;
}

TieredMap tiered_map(const Measurements& measurements, const std::string& test) {
    TieredMap map = plain_map(measurements, test);
    Nesting nesting = find_nesting(map.latencies);
    map.tiers = tiers_of(map.latencies, nesting.levels);
    map.closer_parts = std::move(nesting.closer_parts);
    name_tiers(map.tiers, measurements.header().topology);
    return map;
}

std::vector<Notice> warnings_of(const TieredMap& map) {
    std::vector<Notice> found;
    if (const PairDoubt suspect = suspect_pairs(map); suspect.pairs != 0) {
        found.push_back(
            {.code = warnings::suspect_pairs,
             .text = fmt::format("The map has {}. CPUs {} and {}: {}", count_of(suspect.pairs, "doubtful pair"),
                                 suspect.a, suspect.b, suspect.verdict.note),
             .remedy = suspect.verdict.remedy});
    }
    if (map.left_out.count != 0) {
        found.push_back({.code = warnings::pairs_left_out,
                         .text = fmt::format("The map leaves out {} of its {} readings of a pair in a run ({}).",
                                             map.left_out.count, map.left_out.of, map.left_out.reason().text())});
    }
    if (auto missing = missing_pairs(map.latencies)) {
        found.push_back(std::move(*missing));
    }
    return found;
}

} // namespace threadlat
