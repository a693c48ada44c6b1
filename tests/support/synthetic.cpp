#include "tests/support/synthetic.h"

#include "core/files/csv_writer.h"
#include "core/files/input.h"
#include "core/files/result_file.h"
#include "core/questions/scenario.h"
#include "core/suites/stock_suites.h"
#include "core/topology/discovery.h"
#include "core/wording/sentence.h"

#include <algorithm>
#include <fmt/format.h>
#include <fstream>
#include <numeric>
#include <sstream>

namespace threadlat::test {
namespace {

void add_sweep(std::vector<Record>& records, Random& random) {
    for (const auto& [test, solo, contended] :
         {std::tuple("contention.thread-local", 0.5, 0.5), std::tuple("contention.atomic-add", 5.0, 30.0),
          std::tuple("contention.std-mutex", 15.0, 90.0)}) {
        for (const std::uint32_t threads : {1U, 2U, 4U}) {
            Slice slice = noisy_slice({.test = test,
                                       .metric = metrics::op,
                                       .setting = {{sweeps::placement, "compact"}, {sweeps::threads, threads}}},
                                      threads == 1 || solo == contended ? solo : contended * threads, random);
            slice.tally = {.sample_ops = 1e6,
                           .ops = 1e6,
                           .wall_ns = 1e6 * slice.histogram.quantile(0.5) / threads,
                           .thread_ns = 1e6 * slice.histogram.quantile(0.5),
                           .solo_ns = solo,
                           .bare_ns = solo,
                           .atomic_ns = 5,
                           .syscall_ns = 120,
                           .solo_ops = 1};
            records.emplace_back(std::move(slice));
        }
    }
}

} // namespace

const Catalogue& catalogue() {
    static const Catalogue stock(stock_suites(), all_recipes());
    return stock;
}

std::string said(const Results& results, const std::string& code) {
    std::string text;
    for (const Finding& finding : overview_of(results).findings) {
        text += finding.code.text() == code ? with_flag(finding) + "\n" : "";
    }
    return text;
}

Topology two_ccx_topology() {
    Topology topology = synthetic_topology("pack:1 l3:2 core:8 pu:2(indexes=2*16:1*2)");
    topology.model = "AMD Generated 16-Core";
    topology.vendor = "AuthenticAMD";
    return topology;
}

Topology topology_of(int cpus) {
    return synthetic_topology(cpus < 64 ? fmt::format("l3:1 core:{} pu:2", cpus / 2)
                                        : fmt::format("pack:2 l3:{} core:8 pu:2", cpus / 32));
}

double typical_latency(std::string_view relation) {
    const std::map<std::string_view, double> latencies{{"core", 8}, {"l2", 14}, {"l3", 20}, {"machine", 200}};
    return latencies.contains(relation) ? latencies.at(relation) : 85;
}

Slice noisy_slice(RowKey key, double median_ns, Random& random, std::size_t samples, double spread) {
    std::lognormal_distribution noise(std::log(median_ns), spread);
    std::vector<double> values(samples);
    std::ranges::generate(values, [&] { return noise(random); });
    return {.key = std::move(key), .histogram = Histogram(values), .tally = {.elapsed_ns = 812'345}};
}

RunHeader header_for(const Topology& topology, const std::string& label) {
    RunHeader header{.label = label,
                     .started = "2026-01-31T14:02:00Z",
                     .machine = {{"kernel", "Linux 6.1"}},
                     .topology = topology,
                     .cpus = topology.cpus};
    for (const Test* test : catalogue().tests()) {
        header.tests[test->id] = test->info();
    }
    return header;
}

std::vector<Record> whole_run(const Topology& topology, const std::string& label, double crossing_factor,
                              std::uint64_t seed) {
    Random random(seed);
    std::vector<Record> records{
        header_for(topology, label),
        Calibration{.clock = "cycle counter", .step_ns = 0.3, .read_ns = 15, .syscall_ns = 120}};
    const Layout layout(topology);
    std::lognormal_distribution between_pairs(0.0, 0.04);
    for (std::size_t i = 0; i < topology.cpus.size(); ++i) {
        for (const CpuId b : std::span(topology.cpus).subspan(i + 1)) {
            const double ns = typical_latency(layout.relation(topology.cpus[i], b));
            Slice slice =
                noisy_slice({.test = "c2c.cas", .metric = metrics::latency, .cpu_a = topology.cpus[i], .cpu_b = b},
                            ns * between_pairs(random) * (ns > 50 ? crossing_factor : 1), random, 384);
            slice.tally.sample_ops = 384 * 32;
            records.emplace_back(std::move(slice));
        }
    }
    for (const bool more : {true, false}) {
        double ns = 100;
        for (const Test& test : catalogue().find_suite("wake")->tests) {
            Slice slice = noisy_slice({.test = test.id,
                                       .metric = metrics::latency,
                                       .setting = {{sweeps::placement, "near"}, {sweeps::gap, 100'000}},
                                       .cpu_a = 0,
                                       .cpu_b = 1},
                                      ns, random, 2000, 0.3);
            slice.more = more;
            records.emplace_back(std::move(slice));
            ns = ns < 2000 ? ns * 6 : ns * 1.15;
        }
    }
    add_sweep(records, random);
    records.emplace_back(RunEnd{.complete = true});
    return records;
}

std::vector<Record> stall_run(const std::vector<std::vector<Stall>>& stalls_by_cpu) {
    using namespace std::chrono_literals;
    std::vector<Record> records{header_for(synthetic_topology(fmt::format("core:{} pu:1", stalls_by_cpu.size())))};
    constexpr int slices = 10;
    for (CpuId cpu = 0; cpu < stalls_by_cpu.size(); ++cpu) {
        for (int slice = 0; slice < slices; ++slice) {
            StallLog log;
            log.key = {.test = "timer.stalls", .metric = metrics::length, .cpu_a = cpu};
            log.totals = {.threshold = 10us, .from = slice * 500ms, .until = (slice + 1) * 500ms, .watched = 400ms};
            log.totals.interrupts = {{"eth0", 900}, {"nvme0", 100}};
            std::vector<double> lengths;
            for (Stall stall : stalls_by_cpu[cpu]) {
                if (stall.at / 500ms == slice) {
                    stall.cpu = cpu;
                    log.stalls.push_back(stall);
                    log.totals.count(stall);
                    lengths.push_back(static_cast<double>(stall.length.count()));
                }
            }
            records.emplace_back(Slice{.key = log.key,
                                       .histogram = Histogram(lengths),
                                       .tally = {.elapsed_ns = 4e8, .watched_ns = 4e8},
                                       .more = slice + 1 < slices});
            records.emplace_back(std::move(log));
        }
    }
    records.emplace_back(RunEnd{.complete = true});
    return records;
}

std::string to_text(const std::vector<Record>& records) {
    std::string text;
    for (const Record& record : records) {
        text += encode_record(record);
    }
    return text;
}

Results fold_all(std::vector<Record> records) {
    Fold fold;
    for (Record& record : records) {
        fold.add(std::move(record));
    }
    fold.finish();
    return std::move(fold.results());
}

Results read_text(std::string_view text) {
    LineReader lines(source_of(text));
    return read_results(lines);
}

std::string csv_of(const Results& results) {
    std::string csv;
    write_summary_csv(results, [&csv](std::string_view text) { csv += text; });
    return csv;
}

std::string refusal_of(std::string_view text) {
    try {
        read_text(text);
        return {};
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

LatencyMap make_map(std::size_t cpus, const std::function<double(std::size_t, std::size_t)>& latency) {
    CpuList numbers(cpus);
    std::iota(numbers.begin(), numbers.end(), CpuId{0});
    LatencyMap map(numbers);
    for (std::size_t i = 0; i < cpus; ++i) {
        for (std::size_t j = i + 1; j < cpus; ++j) {
            map.set(i, j, latency(i, j));
        }
    }
    return map;
}

std::filesystem::path source_path(std::string_view relative) {
    return platform::path_from_utf8(THREADLAT_SOURCE) / relative;
}

std::string file_text(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

std::optional<std::filesystem::path> public_data() {
    const auto folder = source_path("../shared/data");
    return std::filesystem::exists(folder) ? std::optional(folder) : std::nullopt;
}

} // namespace threadlat::test
