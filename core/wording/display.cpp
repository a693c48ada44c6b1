#include "core/wording/display.h"

#include "core/text/quantities.h"
#include "core/text/words.h"
#include "core/wording/doubts.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace threadlat {
std::string with_dots(std::vector<std::string> parts) {
    std::erase(parts, "");
    return printable(fmt::format("{}", fmt::join(parts, " · ")));
}

std::string display(const Figures& figures, const FigureColumn& column) {
    using Unit = FigureColumn::Unit;
    const auto value = figures[column.name];
    if (!value) {
        return {};
    }
    switch (column.unit) {
    case Unit::count:
        return fmt::format("{:.0f}", *value);
    case Unit::rate:
        return format_rate(*value);
    case Unit::ratio:
        return fmt::format("{:.2f}", *value);
    case Unit::whole_percent:
        return fmt::format("{:.0f}%", 100 * *value);
    case Unit::share:
        return format_percent(*value);
    case Unit::time:
        break;
    }
    return format_time(*value);
}

std::vector<FigureColumn> columns_for(std::span<const Measurement* const> rows, std::span<const Figure> wanted) {
    std::vector<FigureColumn> columns;
    if (std::ranges::count(rows, Figure::mean, &Row::main_figure) != 0) { // Which is what locks are ranked by.
        columns.push_back(column_of(Figure::mean));
    }
    for (const Figure figure : wanted) {
        if (std::ranges::any_of(rows, [figure](const Row* row) { return row->figures[figure].has_value(); })) {
            columns.push_back(column_of(figure));
        }
    }
    std::set<std::string_view> own;
    for (const Row* row : rows) {
        std::ranges::copy(row->figures.own_names(), std::inserter(own, own.end()));
    }
    std::ranges::transform(own, std::back_inserter(columns), own_figure);
    return columns;
}

std::string display(const Verdict& verdict) {
    return verdict.status == Status::ok ? "" : fmt::format("{}: {}", name_of(verdict.status), verdict.reason.text());
}

std::string display(const Verdict& verdict, const Omissions& left_out) {
    return with_dots({display(verdict), describe(left_out)});
}

std::string short_name(const RowKey& key) { return key.test.substr(key.test.find('.') + 1); }

bool is_averaged(const Row& row) { return row.figures[Figure::ops_per_sample] > 1; }

std::string metric_label(const Row& row) { return row.key.metric.text() + (is_averaged(row) ? "*" : ""); }

std::string title_of(const Measurements& measurements) {
    const std::string title = with_dots({measurements.header().label, describe(measurements.header().topology)});
    return title.empty() ? "Imported results" : title;
}

std::string describe_system(const Measurements& measurements) {
    Facts facts = measurements.lead().machine();
    const std::size_t runs = measurements.pooled_runs().size();
    return with_dots({facts["wine"].empty() ? facts["kernel"] : "Wine " + facts["wine"],
                      facts["hypervisor"].empty() ? "" : "virtual machine", measurements.header().started.substr(0, 10),
                      runs > 1 ? count_of(runs, "run") + " pooled" : "",
                      facts["clock"].empty() ? ""
                                             : fmt::format("{} (step {}, read {})", facts["clock"], facts["clock_step"],
                                                           facts["clock_read"])});
}

} // namespace threadlat
