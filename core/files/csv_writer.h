#pragma once

#include "core/files/columns.h"

namespace threadlat {

/// What makes a spreadsheet run a cell's text. Such text gets an apostrophe in front.
inline constexpr std::string_view formula_starts = "=+-@\t\r\n";

/// Each with its ending. The header has the cells' column names.
std::string csv_line(const Cells& cells);
std::string csv_header(Cells cells);

void write_summary_csv(const Results& results, const Sink& out);

void write_stalls_csv(const Results& results, const Sink& out);

std::string raw_csv_header(const OwnSweeps& own);
void write_raw_csv(std::size_t run, const std::string& label, const Slice& slice, const OwnSweeps& own,
                   const Sink& out);

} // namespace threadlat
