#include "core/questions/wording/display.h"

#include "core/questions/wording/doubts.h"
#include "core/text/quantities.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

std::string joined(std::vector<std::string> parts) {
    std::erase(parts, "");
    return printable(fmt::format("{}", fmt::join(parts, " · ")));
}

} // namespace

std::string_view title_of(Figure figure) {
    constexpr auto titles = std::to_array<std::string_view>(
        {"samples",    "min",    "p10",      "p50",      "p90",         "p99",        "p99.9",
         "max",        "mean",   "p50 low",  "p50 high", "elapsed",     "ops/sample", "method",
         "resolution", "ops/s",  "fairness", "parked",   "switches/op", "kernel",     "level",
         "cache line", "CPU/op", "CPU",      "margin",   "met",         "threshold"});
    static_assert(titles.size() == figure_names.size());
    return titles[static_cast<std::size_t>(figure)];
}

std::string display(const Figures& figures, Figure figure) {
    const auto value = figures[figure];
    if (!value) {
        return {};
    }
    switch (figure) {
    case Figure::samples:
    case Figure::level:
    case Figure::method:
    case Figure::ops_per_sample:
        return fmt::format("{:.0f}", *value);
    case Figure::ops_per_s:
        return format_rate(*value);
    case Figure::fairness:
    case Figure::switches_per_op:
        return fmt::format("{:.2f}", *value);
    case Figure::parked:
    case Figure::kernel_share:
        return fmt::format("{:.0f}%", 100 * *value);
    case Figure::cpu_share:
    case Figure::met:
        return format_percent(*value);
    default:
        return format_time(*value);
    }
}

std::string display(const Verdict& verdict) {
    return verdict.status == Status::ok ? "" : fmt::format("{}: {}", name_of(verdict.status), verdict.reason.text());
}

std::string display(const Verdict& verdict, const Omissions& left_out) {
    return joined({display(verdict), describe(left_out)});
}

std::string short_name(const RowKey& key) { return key.test.substr(key.test.find('.') + 1); }

bool is_averaged(const Row& row) { return row.figures[Figure::ops_per_sample] > 1; }

std::string metric_label(const Row& row) { return row.key.metric.text() + (is_averaged(row) ? "*" : ""); }

std::string title_of(const Measurements& measurements) {
    const std::string title = joined({measurements.header().label, describe(measurements.header().topology)});
    return title.empty() ? "Imported results" : title;
}

std::string describe_system(const Measurements& measurements) {
    Facts facts = measurements.lead().machine();
    const std::size_t runs = measurements.pooled_runs().size();
    return joined({facts["wine"].empty() ? facts["kernel"] : "Wine " + facts["wine"],
                   facts["hypervisor"].empty() ? "" : "virtual machine", measurements.header().started.substr(0, 10),
                   runs > 1 ? count_of(runs, "run") + " pooled" : "",
                   facts["clock"].empty() ? ""
                                          : fmt::format("{} (step {}, read {})", facts["clock"], facts["clock_step"],
                                                        facts["clock_read"])});
}

} // namespace threadlat
