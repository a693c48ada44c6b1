#include "core/report/matrix_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

bool has_map(const Results& results) { return !measurements_of(results).map_tests.empty(); }

TieredMap first_map(const Results& results) {
    const Measurements measurements = measurements_of(results);
    return plain_map(measurements, measurements.map_tests.front());
}

void write_first_map(const Results& results, const TestList& /*known*/, const Sink& out) {
    write_matrix_csv(first_map(results).latencies, out);
}

std::vector<Notice> doubts_of_first_map(const Results& results) { return warnings_of(first_map(results)); }

} // namespace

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

Export matrix_export() {
    return {.option = "matrix",
            .help = "Write the first c2c test's medians as a matrix",
            .write = write_first_map,
            .need = Export::Need{.what = "core-to-core map",
                                 .tests = "c2c.*",
                                 .usual_test = usual_map_test,
                                 .warning = warnings::no_matrix,
                                 .is_met = has_map},
            .caveats = doubts_of_first_map};
}

} // namespace threadlat
