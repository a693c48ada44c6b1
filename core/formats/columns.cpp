#include "core/formats/columns.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace threadlat {
namespace {

template <typename Whole> Cell whole_cell(std::string_view column, const std::optional<Whole>& value) {
    return {.column = column, .text = value ? fmt::to_string(*value) : "", .is_number = true};
}

} // namespace

std::string time_cell(std::optional<double> ns) {
    if (!ns) {
        return {};
    }
    return *ns < 1e12 ? fmt::format(FMT_COMPILE("{}"), std::round(*ns * 1000) / 1000) : fmt::format("{:.0f}", *ns);
}

std::string ratio_cell(std::optional<double> ratio) { return ratio ? fmt::format("{:.4g}", *ratio) : ""; }

void add_key_cells(Cells& cells, const RowKey& key) {
    cells.push_back({.column = "test", .text = key.test});
    cells.push_back({.column = "metric", .text = key.metric});
    cells.push_back({.column = "placement", .text = key.placement});
    cells.push_back(whole_cell("cpu_a", key.cpu_a));
    cells.push_back(whole_cell("cpu_b", key.cpu_b));
    cells.push_back(whole_cell("threads", key.threads));
    cells.push_back(whole_cell("clients", key.clients));
    cells.push_back(whole_cell("gap_ns", key.gap_ns));
    cells.push_back(whole_cell("hold_ns", key.hold_ns));
}

void set_leading_cells(Cells& cells, std::size_t run, const std::string& label, const RowKey& key) {
    cells.clear();
    cells.push_back(whole_cell("run", std::optional(run)));
    cells.push_back({.column = "label", .text = label});
    add_key_cells(cells, key);
}

void set_row_cells(Cells& cells, std::size_t run, const std::string& label, const Row& row) {
    set_leading_cells(cells, run, label, row.key);
    cells.push_back({.column = "primitive", .text = row.primitive});
    cells.push_back({.column = "relation", .text = row.relation});
    cells.push_back({.column = "status", .text = std::string(name_of(row.verdict.status))});
    for (std::size_t index = 0; index < figure_names.size(); ++index) {
        const auto figure = static_cast<Figure>(index);
        const bool is_ratio = figure >= Figure::fairness && figure <= Figure::kernel_share;
        cells.push_back({.column = figure_names[index],
                         .text = is_ratio ? ratio_cell(row.figures[figure]) : time_cell(row.figures[figure]),
                         .is_number = true});
    }
    cells.push_back({.column = "reason", .text = row.verdict.reason});
    cells.push_back({.column = "note", .text = row.verdict.note});
}

} // namespace threadlat
