#include "core/formats/csv_writer.h"

#include "core/analysis/wording/comparison_words.h"
#include "core/text/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

// RFC 4180 asks for CR LF, but every reader takes LF, and shell tools take nothing else.
constexpr char line_end = '\n';

void append_text(std::string& line, std::string_view text) {
    const std::string_view start = text.substr(std::min(text.find_first_not_of(" '"), text.size()), 1);
    const bool formula = !start.empty() && formula_starts.find(start) != std::string_view::npos;
    // Semicolons and tabs are quoted too: some spreadsheets split on them, and would find a new cell's start there.
    const bool quoted = text.find_first_of(",\";\t\r\n") != std::string_view::npos;
    line += quoted ? "\"" : "";
    line += formula ? "'" : "";
    while (!text.empty()) {
        const auto special = text.find_first_of("\"\t\r\n");
        line += printable(text.substr(0, special));
        if (special == std::string_view::npos) {
            break;
        }
        line.append(text[special] == '"' ? 2 : 1, text[special]);
        text.remove_prefix(special + 1);
    }
    line += quoted ? "\"" : "";
}

/// Ends in a comma.
std::string open_line(const Cells& cells) {
    std::string line;
    line.reserve(256);
    for (const Cell& cell : cells) {
        if (cell.is_number) {
            line += cell.text;
        } else if (!cell.text.empty()) {
            append_text(line, cell.text);
        }
        line += ',';
    }
    return line;
}

std::string line_of(const Cells& cells) {
    std::string line = open_line(cells);
    line.back() = line_end;
    return line;
}

std::string header_of(Cells cells) {
    for (Cell& cell : cells) {
        cell.text = cell.column;
    }
    return line_of(cells);
}

} // namespace

std::string csv_text(std::string_view text) {
    std::string cell;
    append_text(cell, text);
    return cell;
}

void write_summary_csv(const Results& results, const Sink& out) {
    const OwnSweeps own = own_sweeps_of(results);
    Cells cells;
    set_row_cells(cells, RunColumns(0, {}), {}, own);
    out(header_of(cells));
    for (std::size_t run = 0; run < results.runs.size(); ++run) {
        const RunColumns of_run(run + 1, results.runs[run].header);
        for (const Row& row : results.runs[run].rows) {
            set_row_cells(cells, of_run, row, own);
            out(line_of(cells));
        }
    }
}

Export summary_csv_export() {
    return {.option = "csv",
            .help = "Write the summary rows. As any OUT, - is standard output",
            .ending = "csv",
            .title = "CSV",
            .shortcut = "Ctrl+E",
            .write = [](const Results& results, const TestList&, const Sink& out) { write_summary_csv(results, out); }};
}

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
    out(header_of(comparison_cells({}, own)));
    for (const ComparedRow& row : comparison.rows) {
        out(line_of(comparison_cells(row, own)));
    }
}

std::string raw_csv_header(const OwnSweeps& own) {
    Cells cells;
    set_leading_cells(cells, 0, "", {});
    cells.push_back({.column = "value_ns", .text = ""});
    add_condition_cells(cells, {});
    add_own_cells(cells, own, {});
    return header_of(cells);
}

void write_raw_csv(std::size_t run, const std::string& label, const Slice& slice, const OwnSweeps& own,
                   const Sink& out) {
    Cells cells;
    set_leading_cells(cells, run, label, slice.key);
    const std::string start = open_line(cells);
    cells = {{.column = "value_ns", .text = ""}};
    add_condition_cells(cells, slice.key);
    add_own_cells(cells, own, slice.key);
    const std::string end = line_of(cells);
    for (const double sample : slice.raw) {
        out(std::string(start).append(time_cell(sample)).append(end));
    }
}

} // namespace threadlat
