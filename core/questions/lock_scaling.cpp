#include "core/questions/lock_scaling.h"

#include "core/model/finding_codes.h"
#include "core/questions/lock_choice.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

using Counts = std::vector<const Measurement*>;

/// In rising order of threads, at the first hold that was tried.
Counts rows_of_usual_lock(const Measurements& measurements) {
    Counts rows;
    for (const Measurement& row : measurements.rows) {
        const RowKey& key = row.key;
        const bool is_wanted = key.test == usual_lock && key.metric == metrics::op && key.threads() &&
                               key.conditions() == Setting() && row.is_sound() &&
                               !key.is_crowded(measurements.header().cpus.size());
        if (is_wanted && (rows.empty() || key.without_team() == rows.front()->key.without_team())) {
            rows.push_back(&row);
        }
    }
    return rows;
}

std::size_t threads_of(const Measurement* row) { return row->key.threads().value(); }

/// Two counts differ in more than their span, so the sentence gives both.
void add_crossing(Finding& finding, const Counts& rows, const RunHeader& header, Level level) {
    const Layout layout(header.topology);
    const CpuList order = layout.compact(header.cpus);
    const auto is_elsewhere = [&](CpuId cpu) {
        return layout.group_of(cpu, level) != layout.group_of(order.front(), level);
    };
    const auto room = static_cast<std::size_t>(std::ranges::find_if(order, is_elsewhere) - order.begin());
    const auto beyond = std::ranges::upper_bound(rows, room, {}, threads_of);
    if (header.topology.groups(level).size() < 2 || beyond == rows.begin() || beyond == rows.end() || order.empty()) {
        return;
    }
    const std::string key(level_names[static_cast<std::size_t>(level)]);
    finding.add(fmt::format(" From {{in_{0}}} in one {{{0}}} to {{past_{0}}} in more, it goes from "
                            "{{in_{0}_ops_per_s}} to {{past_{0}_ops_per_s}}.",
                            key),
                {{key, as::Name(group_noun(header.topology, level))},
                 {"in_" + key, as::Count(threads_of(beyond[-1]), "thread")},
                 {"past_" + key, as::Count(threads_of(*beyond))},
                 {"in_" + key + "_ops_per_s", as::Rate{throughput_of(*beyond[-1])}},
                 {"past_" + key + "_ops_per_s", as::Rate{throughput_of(**beyond)}}});
}

} // namespace

std::optional<Answer> find_lock_scaling(const Measurements& measurements) {
    constexpr std::size_t fewest_counts = 3;
    const Counts rows = rows_of_usual_lock(measurements);
    if (rows.size() < fewest_counts) {
        return std::nullopt;
    }
    const Measurement* peak = std::ranges::max(rows, {}, [](const Measurement* row) { return throughput_of(*row); });
    Answer answer{.finding = {.code = findings::lock_scaling}};
    std::ranges::transform(rows, std::back_inserter(answer.evidence), [](const Measurement* row) { return row->key; });
    Finding& finding = answer.finding;
    finding.add(peak == rows.back()
                    ? "std::mutex still gains at {best_threads}, with {best_ops_per_s} operations a second."
                    : "std::mutex does most with {best_threads}: {best_ops_per_s} operations a second, "
                      "against {ops_per_s} with {threads}.",
                {{"best_threads", as::Count(threads_of(peak), "thread")},
                 {"best_ops_per_s", as::Rate{throughput_of(*peak)}},
                 {"threads", as::Count(threads_of(rows.back()))},
                 {"ops_per_s", as::Rate{throughput_of(*rows.back())}},
                 {"ratio", as::Ratio{throughput_of(*peak) / throughput_of(*rows.back())}}});
    const Topology& topology = measurements.header().topology;
    if (topology.groups(Level::l3) != topology.groups(Level::package)) {
        add_crossing(finding, rows, measurements.header(), Level::l3);
    }
    add_crossing(finding, rows, measurements.header(), Level::package);
    return answer;
}

} // namespace threadlat
