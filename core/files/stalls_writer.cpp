#include "core/files/stalls_writer.h"
#include "core/files/csv_writer.h"

#include <fmt/format.h>

namespace threadlat {
namespace {

void write_stalls(const Results& results, const TestList& /*known*/, const Sink& out) {
    out("run,cpu,at_ns,length_ns,cause,culprit,threshold_ns\n");
    for (std::size_t run = 0; run < results.runs.size(); ++run) {
        const Stalls& stalls = results.runs[run].stalls;
        for (const Stall& stall : stalls.longest.in_order_of_time()) {
            out(fmt::format("{},{},{},{},{},{},{}\n", run + 1, stall.cpu, stall.at.count(), stall.length.count(),
                            name_of(stall.cause), csv_text(stall.culprit.text()),
                            stalls.totals.begin()->second.threshold.count()));
        }
    }
}

} // namespace

Export stalls_export() {
    return {.option = "stalls",
            .help = "Write each stall of timer.stalls as CSV",
            .ending = "stalls.csv",
            .title = "stalls",
            .write = write_stalls,
            .need = Export::Need{.what = "record of stalls",
                                 .tests = stalls_test,
                                 .usual_test = stalls_test,
                                 .warning = warnings::no_stalls,
                                 .is_met = [](const Results& results) { return results.has_stall_logs(); }}};
}

} // namespace threadlat
