#include "core/exports/exports.h"

#include "core/exports/gbench_writer.h"
#include "core/files/csv_writer.h"
#include "core/questions/reports.h"
#include "core/report/markdown_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {

Exported to_export(const Results& results, const TestList& known) {
    return {.results = results,
            .overview = [&results, &known, made = std::make_shared<std::optional<Overview>>()]() -> const Overview& {
                return made->has_value() ? **made : made->emplace(overview_of(results, known));
            }};
}

void write_matrix_csv(const LatencyMap& map, const Sink& out) {
    out(fmt::format("cpu,{}\n", fmt::join(map.cpus(), ",")));
    for (std::size_t i = 0; i < map.size(); ++i) {
        std::string line = fmt::to_string(map.cpus()[i]);
        for (std::size_t j = 0; j < map.size(); ++j) {
            line.append(",").append(time_cell(map.at(i, j)));
        }
        out(line + '\n');
    }
}

const std::vector<Export>& export_formats() {
    static const std::vector<Export> all{
        {.option = "csv",
         .help = "Write the summary rows. As any OUT, - is standard output",
         .ending = "csv",
         .title = "CSV",
         .shortcut = "Ctrl+E",
         .write = [](const Exported& from, const Sink& out) { write_summary_csv(from.results, out); }},
        {.option = "matrix",
         .help = "Write the first c2c test's medians as a matrix",
         .write = [](const Exported& from,
                     const Sink& out) { write_matrix_csv(from.overview().map()->latencies, out); },
         .need = Export::Need{.what = "core-to-core map",
                              .tests = "c2c.*",
                              .usual_test = usual_map_test,
                              .warning = warnings::no_matrix,
                              .is_met = [](const Exported& from) { return from.overview().map() != nullptr; }},
         .caveats = [](const Overview& overview) { return warnings_of(*overview.map()); }},
        {.option = "stalls",
         .help = "Write each stall of timer.stalls as CSV",
         .ending = "stalls.csv",
         .title = "stalls",
         .write = [](const Exported& from, const Sink& out) { write_stalls_csv(from.results, out); },
         .need = Export::Need{.what = "record of stalls",
                              .tests = stalls_test,
                              .usual_test = stalls_test,
                              .warning = warnings::no_stalls,
                              .is_met = [](const Exported& from) { return from.results.has_stall_logs(); }}},
        {.option = "gbench",
         .help = "Write the medians as Google Benchmark's JSON",
         .ending = "json",
         .title = "Google Benchmark JSON",
         .write = [](const Exported& from, const Sink& out) { write_gbench(from.overview(), out); },
         .caveats = warn_of_failed_rows},
        {.option = "markdown",
         .help = "Write the card as Markdown text",
         .ending = "md",
         .title = "Markdown",
         .write = [](const Exported& from, const Sink& out) { out(markdown_of(report_of(from.overview()))); }},
    };
    return all;
}

const Export& export_format(std::string_view option) {
    return *std::ranges::find(export_formats(), option, &Export::option);
}

} // namespace threadlat
