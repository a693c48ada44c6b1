#include "core/exports/comparison_csv.h"

#include "core/files/csv_writer.h"
#include "core/wording/comparison_words.h"

#include <fmt/format.h>

namespace threadlat {

OwnSweeps own_sweeps_of(const Comparison& comparison) {
    OwnSweeps own;
    for (const ComparedRow& row : comparison.rows) {
        add_own_sweeps(own, row.key);
    }
    return own;
}

Cells comparison_cells(const ComparedRow& row, const OwnSweeps& own) {
    Cells cells;
    add_key_cells(cells, row.key);
    cells.push_back({.column = "relation", .text = row.relation});
    cells.push_back({.column = "tier", .text = row.tier ? fmt::to_string(*row.tier) : "", .is_number = true});
    cells.push_back({.column = "base_ns", .text = time_cell(row.base_ns), .is_number = true});
    cells.push_back({.column = "new_ns", .text = time_cell(row.new_ns), .is_number = true});
    cells.push_back({.column = "ratio", .text = ratio_cell(row.ratio), .is_number = true});
    cells.push_back(
        {.column = "ratio_low", .text = row.interval ? ratio_cell(row.interval->low) : "", .is_number = true});
    cells.push_back(
        {.column = "ratio_high", .text = row.interval ? ratio_cell(row.interval->high) : "", .is_number = true});
    cells.push_back({.column = "verdict", .text = std::string(name_of(row.change))});
    cells.push_back({.column = "note", .text = note_of(row)});
    add_condition_cells(cells, row.key);
    cells.push_back({.column = "stat", .text = std::string(stat_name(row.stat))});
    cells.push_back({.column = "base_left_out", .text = fmt::to_string(row.base_left_out.count), .is_number = true});
    cells.push_back({.column = "new_left_out", .text = fmt::to_string(row.new_left_out.count), .is_number = true});
    add_own_cells(cells, own, row.key);
    return cells;
}

void write_comparison_csv(const Comparison& comparison, const Sink& out) {
    const OwnSweeps own = own_sweeps_of(comparison);
    out(csv_header(comparison_cells({}, own)));
    for (const ComparedRow& row : comparison.rows) {
        out(csv_line(comparison_cells(row, own)));
    }
}

} // namespace threadlat
