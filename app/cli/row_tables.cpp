#include "app/cli/row_tables.h"

#include "app/cli/terminal.h"
#include "core/model/cost_level.h"
#include "core/questions/wording/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat::cli {
namespace {

/// Each reason once, with the first note that came with it.
class Footnotes {
public:
    void add(const Verdict& verdict, std::size_t rows = 1) {
        if (verdict.status != Status::ok) {
            notes_.try_emplace(verdict.reason.text(), with_flag(verdict), 0).first->second.second += rows;
        }
    }
    [[nodiscard]] std::string text() const {
        std::string text;
        for (const auto& [reason, note] : notes_) {
            text += wrapped("  ", fmt::format("{} ({}): {}", reason, count_of(note.second, "row"), note.first));
        }
        return text;
    }

private:
    std::map<std::string, std::pair<std::string, std::size_t>> notes_;
};

std::string suite_section(std::span<const Measurement> rows, const Catalogue& catalogue) {
    std::vector<Figure> figures{Figure::p50,    Figure::p99,   Figure::p999,      Figure::max,
                                Figure::parked, Figure::level, Figure::ops_per_s, Figure::cpu_share};
    if (std::ranges::count(rows, Figure::mean, &Row::main_figure) != 0) { // Which is what locks are ranked by.
        figures.insert(figures.begin(), Figure::mean);
    }
    std::vector<std::string> titles{"test", "metric", "setting"};
    std::ranges::transform(figures, std::back_inserter(titles),
                           [](Figure figure) { return ">" + std::string(title_of(figure)); });
    titles.emplace_back("");
    Lines lines;
    Footnotes notes;
    bool averaged = false;
    for (const Measurement& row : rows) {
        auto& line = lines.emplace_back(std::vector{short_name(row.key), metric_label(row), describe_setting(row.key)});
        std::ranges::transform(figures, std::back_inserter(line),
                               [&row](Figure figure) { return display(row.figures, figure); });
        line.push_back(display_status(row));
        notes.add(row.verdict);
        averaged = averaged || is_averaged(row);
    }

    return "\n" + heading(catalogue.title_of(rows.front().key.suite())) + table(titles, lines) +
           (averaged ? wrapped("  ", averaged_note) : "") + notes.text();
}

std::string list_of(const CpuGroups& groups, std::size_t most_shown) {
    std::vector<std::string> lists;
    std::ranges::transform(std::span(groups).first(std::min(groups.size(), most_shown)), std::back_inserter(lists),
                           format_cpus);
    return fmt::format("{}{}", fmt::join(lists, " | "), groups.size() > most_shown ? " | ..." : "");
}

std::string map_section(const TieredMap& map, bool with_pairs) {
    constexpr std::size_t widest_shown = 16;
    constexpr std::size_t fewest_groups = 2;
    constexpr std::size_t most_groups = 8;
    const LatencyMap& latencies = map.latencies;
    std::string text = "\n" + heading(fmt::format("Core to core: {}, {}, half a round trip", map.test,
                                                  count_of(latencies.size(), "CPU")));
    Lines lines;
    for (const Tier& tier : map.tiers) {
        lines.push_back({tier.name, format_time(tier.median_ns), fmt::to_string(tier.groups.size()),
                         list_of(tier.groups, with_pairs ? most_groups : fewest_groups)});
    }
    text += table({"inside one", ">median", ">groups", "CPUs"}, lines);
    if (with_pairs && latencies.size() > 2 && latencies.size() <= widest_shown) {
        std::vector<std::string> titles{">ns"};
        lines.clear();
        for (std::size_t i = 0; i < latencies.size(); ++i) {
            titles.push_back(fmt::format(">{}", latencies.cpus()[i]));
            auto& line = lines.emplace_back(1, fmt::to_string(latencies.cpus()[i]));
            for (std::size_t j = 0; j < latencies.size(); ++j) {
                const auto ns = latencies.at(i, j);
                line.push_back(ns ? fmt::format("{:.0f}", *ns) : "-");
            }
        }
        text += "\n" + table(titles, lines);
    }
    Footnotes notes;
    for (const auto& [kind, doubt] : map.doubts) {
        notes.add(doubt.verdict, doubt.pairs);
    }
    return text +
           (map.test == imported_map_test || !with_pairs
                ? ""
                : wrapped("  ", "Each sample averages a short burst, which hides single stalls.")) +
           notes.text();
}

} // namespace

std::string suite_tables(std::span<const Measurement> rows, const Catalogue& catalogue) {
    std::string text;
    while (!rows.empty()) {
        const std::string_view suite = rows.front().key.suite();
        const auto last = std::ranges::find_if(rows, [suite](const Row& row) { return row.key.suite() != suite; });
        text += suite_section({rows.begin(), last}, catalogue);
        rows = {last, rows.end()};
    }
    return text;
}

std::string map_tables(const Overview& overview, bool with_pairs) {
    std::string text;
    for (const std::string& test : overview.map_tests) {
        const bool is_first = overview.map && overview.map->test == test;
        text += is_first ? map_section(*overview.map, with_pairs) : map_section(tiered_map(overview, test), with_pairs);
    }
    return text;
}

std::string ladder_table(const std::vector<Rung>& ladder) {
    Lines lines;
    for (const Rung& rung : ladder) {
        lines.push_back({fmt::to_string(rung.level),
                         std::string(cost_level_names.at(static_cast<std::size_t>(rung.level))),
                         format_time(rung.least_ns), format_time(rung.most_ns), rung.example});
    }
    return ladder.empty()
               ? ""
               : "\n" + heading("Cost ladder") + table({">level", "cause", ">from", ">to", "for example"}, lines);
}

} // namespace threadlat::cli
