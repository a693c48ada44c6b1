// A reader may refuse its input with std::runtime_error. What it accepts must go through all that the commands do.

#include "core/analysis/maps/advice.h"
#include "core/exports/exports.h"
#include "core/exports/json_writer.h"
#include "core/files/csv_reader.h"
#include "core/files/csv_writer.h"
#include "core/files/import/matrix_reader.h"
#include "core/files/input.h"
#include "core/questions/overview.h"

namespace {

using namespace threadlat;

std::optional<Results> read(LineReader& lines) {
    constexpr std::string_view reader = THREADLAT_READER;
    if (reader == "records") {
        return holds_records(lines) ? std::optional(read_results(lines)) : std::nullopt;
    }
    return reader == "csv" ? read_own_csv(lines) : read_results(lines);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        LineReader lines(source_of(std::string_view(reinterpret_cast<const char*>(data), size)));
        if (const auto results = read(lines)) {
            const Sink nowhere = [](std::string_view) {};
            const TestList known;
            const Exported from = to_export(*results, known);
            const Overview& overview = from.overview();
            for (const Export& format : export_formats()) {
                if (!format.need || format.need->is_met(from)) {
                    format.write(from, nowhere);
                }
            }
            write_results_json(*results, overview, nowhere);
            const Comparison comparison = compare(overview, overview, {});
            write_comparison_json(comparison, report_of(comparison, {{"base", overview}, {"new", overview}}), nowhere);
            if (overview.map() != nullptr) {
                advise(*overview.map(), results->header(), 2);
            }
        }
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): a refusal is a right answer
    }
    return 0;
}
