#pragma once

// Made-up machines and runs, for what two CPUs cannot show.

#include "core/analysis/maps/latency_map.h"
#include "core/harness/catalogue.h"
#include "core/model/results.h"
#include "core/questions/comparison_findings.h"
#include "core/questions/overview.h"

#include <filesystem>
#include <functional>
#include <random>

namespace threadlat::test {

using Random = std::mt19937_64;

/// The stock suites.
const Catalogue& catalogue();

inline Overview overview_of(const Results& results) { return overview_of(results, catalogue().test_list()); }

inline Comparison compare(const Results& base, const Results& next, const CompareOptions& options = {}) {
    return compare(measurements_of(base, catalogue().test_list()), measurements_of(next, catalogue().test_list()),
                   options);
}

inline TieredMap tiered_map(const Results& results, std::string_view test) {
    return tiered_map(measurements_of(results), std::string(test));
}

/// The sentences of the findings with this code, each on a line.
std::string said(const Results& results, const std::string& code);

/// An AMD chip with two CCXs of eight cores, with siblings numbered as Linux does.
Topology two_ccx_topology();

/// With SMT: one L3 group below 64 CPUs, and from there two packages with groups of eight cores.
Topology topology_of(int cpus);

/// 8 ns between siblings, 20 inside an L3 group, 85 inside a package and 200 across.
double typical_latency(std::string_view relation);

/// Log-normal around the median.
Slice noisy_slice(RowKey key, double median_ns, Random& random, std::size_t samples = 400, double spread = 0.08);

RunHeader header_for(const Topology& topology, const std::string& label = "");

/// A header, each pair of c2c.cas, all wake tests in two slices, a contention sweep, and the end.
std::vector<Record> whole_run(const Topology& topology, const std::string& label = "", double crossing_factor = 1,
                              std::uint64_t seed = 1);

/// A run that watched a CPU for each list of stalls, for 4 s out of 5, in ten slices.
std::vector<Record> stall_run(const std::vector<std::vector<Stall>>& stalls_by_cpu);

std::string to_text(const std::vector<Record>& records);
Results fold_all(std::vector<Record> records);
Results read_text(std::string_view text);
std::string csv_of(const Results& results);
/// The message with which the text is refused; empty if it is read.
std::string refusal_of(std::string_view text);

LatencyMap make_map(std::size_t cpus, const std::function<double(std::size_t, std::size_t)>& latency);

std::filesystem::path source_path(std::string_view relative);
std::string file_text(const std::filesystem::path& path);

/// Public measurements of real machines, where a copy lies beside the checkout.
std::optional<std::filesystem::path> public_data();

} // namespace threadlat::test
