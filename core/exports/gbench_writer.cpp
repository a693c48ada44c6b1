#include "core/exports/gbench_writer.h"

#include "core/analysis/compare/series.h"
#include "core/analysis/maps/tiered_map.h"
#include "core/stats/intervals.h"
#include "core/text/words.h"
#include "core/wording/display.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <set>

namespace threadlat {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// One row, or one tier of a map.
struct Benchmark {
    struct Repetition {
        double ns = 0;
        double samples = 0;
    };

    std::vector<Repetition> runs{};
    double pooled_ns = 0; ///< The figure that `show` gives.
    std::size_t threads = 1;
    std::string label{}; ///< Its doubts, and the runs that were left out.
};

using Benchmarks = std::map<std::string, Benchmark>;

/// "wake.spin/latency/placement:near/gap_ns:100000". CPUs that threadlat chose are left out, so that the name is the
/// same on the next machine.
std::string name_of_row(const RowKey& key) {
    std::string name = fmt::format("{}/{}", key.test, key.metric.text());
    if (key.cpu_a) {
        name += fmt::format("/cpu:{}", *key.cpu_a);
    }
    for (const Setting::Entry& entry : key.setting.entries()) {
        name +=
            std::visit([&entry](const auto& value) { return fmt::format("/{}:{}", entry.column, value); }, entry.value);
    }
    return name;
}

void add_rows(Benchmarks& benchmarks, const Measurements& measurements) {
    for (const Measurement& row : measurements.rows) {
        const auto pooled_ns = row.figures[Figure::p50];
        if (!pooled_ns) {
            continue;
        }
        Benchmark benchmark{
            .pooled_ns = *pooled_ns, .threads = row.key.threads().value_or(1), .label = display_status(row)};
        for (const RunRow& one : row.runs.used) {
            if (const auto ns = one.row->figures[Figure::p50]) {
                benchmark.runs.push_back({.ns = *ns, .samples = one.row->figures[Figure::samples].value_or(0)});
            }
        }
        benchmarks[name_of_row(row.key)] = std::move(benchmark);
    }
}

/// These get no entry. The format wants a time for each, and Bencher would take a zero for a great improvement.
std::set<std::string> failed_names(const Measurements& measurements) {
    std::set<std::string> names;
    for (const Measurement& row : measurements.rows) {
        if (row.verdict.status == Status::failed) {
            names.insert(name_of_row(row.key));
        }
    }
    for (const std::string& test : measurements.map_tests) {
        measurements.each_pair(test, [&](CpuId /*a*/, CpuId /*b*/, const Repeats& pair) {
            if (pair.verdict().status == Status::failed) {
                names.insert(test);
            }
        });
    }
    return names;
}

/// Numbers start at the nearest distinct cores, so that they keep their meaning when SMT is turned off.
std::string tier_label(const TieredMap& map, std::size_t tier) {
    if (!map.tiers.front().joins_siblings()) {
        return std::to_string(tier + 1);
    }
    return tier == 0 ? "smt" : std::to_string(tier);
}

/// A map gives a benchmark for each tier, since no dashboard could follow thousands of pairs.
void add_tiers(Benchmarks& benchmarks, const Measurements& measurements, const TieredMap& map) {
    const TierLookup tier_of(map.latencies, map.tiers);
    std::vector<RunSeries> tiers(map.tiers.size());
    std::vector<double> pairs(map.tiers.size());
    std::vector<std::vector<Verdict>> doubts(map.tiers.size());
    measurements.each_pair(map.test, [&](CpuId a, CpuId b, const Repeats& pair) {
        const auto i = map.latencies.position_of(a);
        const auto j = map.latencies.position_of(b);
        if (i && j && map.latencies.at(*i, *j)) {
            const std::size_t tier = tier_of(*i, *j);
            tiers[tier].add({.used = pair.used}); // As in `show`, disturbed runs are left out.
            ++pairs[tier];
            if (const Verdict verdict = pair.verdict(); !verdict.is_evidence()) {
                doubts[tier].push_back(verdict);
            }
        }
    });
    for (std::size_t tier = 0; tier < tiers.size(); ++tier) {
        const bool is_in_doubt = 2 * static_cast<double>(doubts[tier].size()) > pairs[tier];
        Benchmark benchmark{.pooled_ns = map.tiers[tier].median_ns,
                            .threads = 2,
                            .label = is_in_doubt ? display(doubts[tier].front()) : ""};
        for (const double ns : tiers[tier].values(Figure::p50)) {
            benchmark.runs.push_back({.ns = ns, .samples = pairs[tier]});
        }
        benchmarks[fmt::format("{}/latency/tier:{}", map.test, tier_label(map, tier))] = std::move(benchmark);
    }
}

/// The tools need `cpu_time` too, and there is only the one time to give.
OrderedJson entry_for(const std::string& name, std::size_t family, const Benchmark& benchmark,
                      const Benchmark::Repetition& one) {
    constexpr double most_iterations = 1e18;
    OrderedJson entry{{"name", name},
                      {"family_index", family},
                      {"per_family_instance_index", 0},
                      {"run_name", name},
                      {"run_type", "iteration"},
                      {"repetitions", benchmark.runs.size()},
                      {"threads", benchmark.threads},
                      {"iterations", std::llround(std::min(one.samples, most_iterations))},
                      {"real_time", one.ns},
                      {"cpu_time", one.ns},
                      {"time_unit", "ns"}};
    if (!benchmark.label.empty()) {
        entry["label"] = benchmark.label;
    }
    return entry;
}

void add_entries(OrderedJson& entries, const std::string& name, std::size_t family, const Benchmark& benchmark) {
    for (std::size_t index = 0; index < benchmark.runs.size(); ++index) {
        entries.push_back(entry_for(name, family, benchmark, benchmark.runs[index]));
        entries.back()["repetition_index"] = index;
    }
    if (benchmark.runs.size() > 1) {
        entries.push_back(
            entry_for(name, family, benchmark,
                      {.ns = benchmark.pooled_ns, .samples = static_cast<double>(benchmark.runs.size())}));
        entries.back().update({{"name", name + "_median"},
                               {"run_type", "aggregate"},
                               {"aggregate_name", "median"},
                               {"aggregate_unit", "time"}});
    }
}

} // namespace

void write_gbench(const Overview& overview, const Sink& out) {
    const Measurements& measurements = overview;
    Benchmarks benchmarks;
    add_rows(benchmarks, measurements);
    for (const std::string& test : measurements.map_tests) {
        add_tiers(benchmarks, measurements, overview.maps.at(test));
    }

    const RunHeader& header = measurements.header();
    OrderedJson context{{"date", header.started},
                        {"executable", "threadlat"},
                        {"num_cpus", header.cpus.size()},
                        {"caches", OrderedJson::array()}, // Bencher needs the key. A run records no sizes.
                        {"failed", failed_names(measurements)},
                        {"json_schema_version", 1}};
    if (!header.label.empty()) {
        context["label"] = header.label;
    }
    for (const auto& [key, value] : measurements.lead().machine()) {
        context.emplace(key, value);
    }
    OrderedJson entries = OrderedJson::array();
    for (std::size_t family = 0; const auto& [name, benchmark] : benchmarks) {
        add_entries(entries, name, family++, benchmark);
    }
    out(OrderedJson{{"context", context}, {"benchmarks", entries}}.dump(2, ' ', true,
                                                                        OrderedJson::error_handler_t::replace) +
        "\n");
}

std::vector<Notice> warn_of_failed_rows(const Overview& overview) {
    const std::set<std::string> names = failed_names(overview);
    if (names.empty()) {
        return {};
    }
    return {{.code = warnings::failed_rows_left_out,
             .text = fmt::format("Google Benchmark's JSON leaves out what failed, and lists it in context.failed: {}.",
                                 listed({names.begin(), names.end()}, 3))}};
}

} // namespace threadlat
