#include "core/files/columns.h"

#include <algorithm>
#include <fmt/compile.h>
#include <fmt/format.h>

namespace threadlat {
namespace {

template <typename Whole> Cell whole_cell(std::string_view column, const std::optional<Whole>& value) {
    return {.column = column, .text = value ? fmt::to_string(*value) : "", .is_number = true};
}

Cell sweep_cell(std::string_view column, const RowKey& key) {
    const SweepValue* value = key.setting.find(column);
    if (const auto* number = std::get_if<std::int64_t>(value)) {
        return whole_cell(column, std::optional(*number));
    }
    return {.column = column, .text = value != nullptr ? std::get<std::string>(*value) : ""};
}

Cell figure_cell(const FigureColumn& column, std::optional<double> value) {
    using Unit = FigureColumn::Unit;
    // An average's resolution can be far below a picosecond.
    const bool can_be_tiny = column.unit >= Unit::ratio || column.name == column_of(Figure::resolution).name;
    return {.column = column.name, .text = can_be_tiny ? ratio_cell(value) : time_cell(value), .is_number = true};
}

void add_figure_cells(Cells& cells, const Row& row, std::initializer_list<Figure> figures) {
    for (const Figure figure : figures) {
        cells.push_back(figure_cell(column_of(figure), row.figures[figure]));
    }
}

} // namespace

std::string time_cell(std::optional<double> ns) {
    if (!ns) {
        return {};
    }
    return *ns < 1e12 ? fmt::format(FMT_COMPILE("{}"), std::round(*ns * 1000) / 1000) : fmt::format("{:.0f}", *ns);
}

std::string ratio_cell(std::optional<double> ratio) { return ratio ? fmt::format("{:.4g}", *ratio) : ""; }

void add_own_sweeps(OwnSweeps& own, const RowKey& key) {
    for (const Setting::Entry& entry : key.setting.entries()) {
        if (entry.column.starts_with(own_sweep_prefix)) {
            own[entry.column].insert(key.test);
        }
    }
}

void add_own_cells(Cells& cells, const OwnSweeps& own, const RowKey& key) {
    for (const auto& [column, tests] : own) {
        const Sweep sweep = sweep_in_column(column).value();
        const bool is_at_default =
            sweep.omits_default && tests.contains(key.test) && key.setting.find(column) == nullptr;
        cells.push_back(is_at_default ? whole_cell(column, std::optional(std::get<std::int64_t>(default_of(sweep))))
                                      : sweep_cell(column, key));
    }
}

void add_condition_cells(Cells& cells, const RowKey& key) {
    for (const std::string_view column : {"load", "priority", "think_ns"}) {
        cells.push_back(sweep_cell(column, key));
    }
}

void add_key_cells(Cells& cells, const RowKey& key) {
    cells.push_back({.column = "test", .text = key.test});
    cells.push_back({.column = "metric", .text = key.metric.text()});
    cells.push_back(sweep_cell("placement", key));
    cells.push_back(whole_cell("cpu_a", key.cpu_a));
    cells.push_back(whole_cell("cpu_b", key.cpu_b));
    for (const std::string_view column : {"threads", "clients", "gap_ns", "hold_ns"}) {
        cells.push_back(sweep_cell(column, key));
    }
}

void set_leading_cells(Cells& cells, std::size_t run, const std::string& label, const RowKey& key) {
    cells.clear();
    cells.push_back(whole_cell("run", std::optional(run)));
    cells.push_back({.column = "label", .text = label});
    add_key_cells(cells, key);
}

SummaryColumns::SummaryColumns(const Results& results) : results_(results) {
    for (const Run& run : results.runs) {
        for (const Row& row : run.rows) {
            add_own_sweeps(own_sweeps_, row.key);
            std::ranges::copy(row.figures.own_names(), std::inserter(own_figures_, own_figures_.end()));
        }
    }
}

Cells SummaryColumns::header() const {
    Cells cells;
    fill(cells, 0, {}, {});
    return cells;
}

void SummaryColumns::each_row(const std::function<void(const Cells&)>& visit) const {
    Cells cells;
    for (std::size_t number = 1; const Run& run : results_.runs) {
        for (const Row& row : run.rows) {
            fill(cells, number, run.header, row);
            visit(cells);
        }
        ++number;
    }
}

/// Each row repeats some of its run, so that rows from many machines can share one table.
void SummaryColumns::fill(Cells& cells, std::size_t number, const RunHeader& run, const Row& row) const {
    set_leading_cells(cells, number, run.label, row.key);
    cells.push_back({.column = "primitive", .text = row.primitive.text()});
    cells.push_back({.column = "relation", .text = row.relation.text()});
    cells.push_back({.column = "status", .text = std::string(name_of(row.verdict.status))});
    add_figure_cells(cells, row,
                     {Figure::samples,
                      Figure::min,
                      Figure::p10,
                      Figure::p50,
                      Figure::p90,
                      Figure::p99,
                      Figure::p999,
                      Figure::max,
                      Figure::mean,
                      Figure::p50_low,
                      Figure::p50_high,
                      Figure::ops_per_s,
                      Figure::fairness,
                      Figure::parked,
                      Figure::switches_per_op,
                      Figure::kernel_share,
                      Figure::level,
                      Figure::elapsed,
                      Figure::ops_per_sample,
                      Figure::method});
    cells.push_back({.column = "reason", .text = row.verdict.reason.text()});
    cells.push_back({.column = "note", .text = with_flag(row.verdict)});
    add_figure_cells(cells, row, {Figure::resolution});
    add_condition_cells(cells, row.key);
    cells.push_back({.column = "started", .text = run.started});
    cells.push_back({.column = "cpu_model", .text = run.topology.model});
    cells.push_back({.column = "kernel", .text = fact_in(run.machine, "kernel")});
    add_figure_cells(cells, row, {Figure::cache_line, Figure::cpu_per_op, Figure::cpu_share});
    cells.push_back({.column = "idle_state", .text = row.idle_state.text()});
    add_figure_cells(cells, row, {Figure::margin, Figure::met, Figure::threshold});
    add_own_cells(cells, own_sweeps_, row.key);
    for (const std::string_view name : own_figures_) {
        cells.push_back(figure_cell(own_figure(name), row.figures[name]));
    }
}

} // namespace threadlat
