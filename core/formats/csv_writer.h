#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/formats/exports.h"

namespace threadlat {

/// What makes a spreadsheet run a cell's text. Such text gets an apostrophe in front.
inline constexpr std::string_view formula_starts = "=+-@\t\r\n";

/// As a cell that no spreadsheet takes for a formula, or for several cells.
std::string csv_text(std::string_view text);

void write_summary_csv(const Results& results, const Sink& out);

Export summary_csv_export();

void write_comparison_csv(const Comparison& comparison, const Sink& out);

std::string raw_csv_header(const OwnSweeps& own);
void write_raw_csv(std::size_t run, const std::string& label, const Slice& slice, const OwnSweeps& own,
                   const Sink& out);

/// A compared row's columns, for CSV and JSON alike.
Cells comparison_cells(const ComparedRow& row, const OwnSweeps& own);
OwnSweeps own_sweeps_of(const Comparison& comparison);

} // namespace threadlat
