#include "core/files/csv_writer.h"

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

} // namespace

std::string csv_line(const Cells& cells) {
    std::string line = open_line(cells);
    line.back() = line_end;
    return line;
}

std::string csv_header(Cells cells) {
    for (Cell& cell : cells) {
        cell.text = cell.column;
    }
    return csv_line(cells);
}

void write_summary_csv(const Results& results, const Sink& out) {
    const SummaryColumns columns(results);
    out(csv_header(columns.header()));
    columns.each_row([&out](const Cells& cells) { out(csv_line(cells)); });
}

void write_stalls_csv(const Results& results, const Sink& out) {
    out("run,cpu,at_ns,length_ns,cause,culprit,threshold_ns\n");
    for (std::size_t run = 0; run < results.runs.size(); ++run) {
        const Stalls& stalls = results.runs[run].stalls;
        for (const Stall& stall : stalls.longest.in_order_of_time()) {
            std::string culprit;
            append_text(culprit, stall.culprit.text());
            out(fmt::format("{},{},{},{},{},{},{}\n", run + 1, stall.cpu, stall.at.count(), stall.length.count(),
                            name_of(stall.cause), culprit, stalls.totals.begin()->second.threshold.count()));
        }
    }
}

std::string raw_csv_header(const OwnSweeps& own) {
    Cells cells;
    set_leading_cells(cells, 0, "", {});
    cells.push_back({.column = "value_ns", .text = ""});
    add_condition_cells(cells, {});
    add_own_cells(cells, own, {});
    return csv_header(cells);
}

void write_raw_csv(std::size_t run, const std::string& label, const Slice& slice, const OwnSweeps& own,
                   const Sink& out) {
    Cells cells;
    set_leading_cells(cells, run, label, slice.key);
    const std::string start = open_line(cells);
    cells = {{.column = "value_ns", .text = ""}};
    add_condition_cells(cells, slice.key);
    add_own_cells(cells, own, slice.key);
    const std::string end = csv_line(cells);
    for (const double sample : slice.raw) {
        out(std::string(start).append(time_cell(sample)).append(end));
    }
}

} // namespace threadlat
