// Giving results the layout that the user brings for them.
#include "core/files/input.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <set>

namespace threadlat {
namespace {

/// An order in which a tool may have listed the CPUs.
struct CpuOrder {
    std::string_view name;
    CpuList cpus;
};

/// How much the latencies vary among pairs that the layout says are alike, if the map's nth CPU is the order's nth.
double misfit_of(const Run& run, const Topology& topology, const CpuList& order) {
    struct Sums {
        double count = 0;
        double logs = 0;
        double squares = 0;
    };
    const Layout layout(topology);
    const auto in_order = [&](CpuId cpu) {
        return order[static_cast<std::size_t>(std::ranges::lower_bound(topology.cpus, cpu) - topology.cpus.begin())];
    };
    std::map<std::string_view, Sums> by_relation;
    for (const Row& row : run.rows) {
        if (const double ns = row.figures[Figure::p50].value_or(0); ns > 0) {
            Sums& sums = by_relation[layout.relation(in_order(row.key.cpu_a.value()), in_order(row.key.cpu_b.value()))];
            ++sums.count;
            sums.logs += std::log(ns);
            sums.squares += std::log(ns) * std::log(ns);
        }
    }
    double misfit = 0;
    for (const auto& [relation, sums] : by_relation) {
        misfit += sums.squares - (sums.logs * sums.logs / sums.count);
    }
    return misfit;
}

/// Another tool's rows need not be in the OS's order. They are renumbered if another order fits the layout far better.
void put_rows_in_best_order(Results& results, const Topology& topology) {
    constexpr double least_gain = 2;
    constexpr double rounding_error = 1e-6;
    Run& run = results.runs.front();
    const auto is_imported = [](const Row& row) { return row.key.test == imported_map_test && row.key.is_map_pair(); };
    if (results.runs.size() > 1 || !std::ranges::all_of(run.rows, is_imported)) {
        return;
    }
    const Layout layout(topology);
    const std::array<CpuOrder, 2> orders{
        {{"hwloc's logical order", layout.in_order(topology.cpus)},
         {"the order of cores, and then their siblings", layout.compact(topology.cpus)}}};
    const auto misfit = [&](const CpuOrder& order) { return misfit_of(run, topology, order.cpus); };
    const CpuOrder& best = *std::ranges::min_element(orders, {}, misfit);
    if ((least_gain * misfit(best)) + rounding_error >= misfit_of(run, topology, topology.cpus)) {
        return;
    }
    std::map<CpuId, CpuId> number_of;
    for (std::size_t place = 0; place < best.cpus.size(); ++place) {
        number_of[topology.cpus[place]] = best.cpus[place];
    }
    for (Row& row : run.rows) {
        std::tie(row.key.cpu_a, row.key.cpu_b) =
            std::minmax(number_of[row.key.cpu_a.value()], number_of[row.key.cpu_b.value()]);
    }
    std::erase_if(results.warnings, [](const Notice& warning) { return warning.code == warnings::cpus_unnumbered; });
    results.warn({.code = warnings::cpus_reordered,
                  .text = fmt::format(
                      "The map's rows fit the topology in {}, and not in the OS's. Its CPUs now have the OS's numbers.",
                      best.name)});
}

} // namespace

void apply_topology(Results& results, const Topology& topology) {
    std::set<CpuId> named;
    for (const Run& run : results.runs) {
        for (const Row& row : run.rows) {
            if (row.key.cpu_a && row.key.cpu_b) {
                named.insert({*row.key.cpu_a, *row.key.cpu_b});
            }
        }
    }
    const CpuList used(named.begin(), named.end());
    Topology matched = topology;
    const bool unnumbered = results.has_warning(warnings::cpus_unnumbered);
    const auto differ = [&](std::string_view outcome) {
        results.warn({.code = warnings::topology_differs,
                      .text = fmt::format("The results have {} ({}) and the topology has {} ({}). {}",
                                          count_of(used.size(), "CPU"), format_cpus(used), topology.cpus.size(),
                                          format_cpus(topology.cpus), outcome)});
    };
    const CpuGroups& cores = topology.groups(Level::core);
    if (unnumbered && used != topology.cpus && (used.size() == cores.size() || used.size() == topology.cpus.size())) {
        // Rows without numbers stand for the CPUs in the OS's order; with SMT off, for the first CPU of each core.
        CpuList kept = topology.cpus;
        if (used.size() != kept.size()) {
            kept.clear();
            std::ranges::transform(cores, std::back_inserter(kept), [](const CpuList& core) { return core.front(); });
        }
        differ(kept.size() == topology.cpus.size()
                   ? "They are matched in order."
                   : "That is one for each core, so the map is taken as measured with SMT off.");
        matched = renumbered(restricted_to(topology, kept));
    } else if (!std::ranges::includes(topology.cpus, used) || (unnumbered && used != topology.cpus)) {
        differ("They do not match, so the topology is not used.");
        return;
    }
    if (used == matched.cpus) {
        put_rows_in_best_order(results, matched);
    }
    const Layout layout(matched);
    for (Run& run : results.runs) {
        run.header.topology = matched;
        for (Row& row : run.rows) {
            if (row.key.cpu_a && row.key.cpu_b) {
                row.relation = Word(layout.relation(*row.key.cpu_a, *row.key.cpu_b));
            }
        }
    }
}

} // namespace threadlat
