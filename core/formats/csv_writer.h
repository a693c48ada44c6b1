#pragma once

#include "core/analysis/comparison.h"
#include "core/analysis/latency_map.h"
#include "core/formats/columns.h"

namespace threadlat {

/// What makes a spreadsheet run a cell's text. Such text gets an apostrophe in front.
inline constexpr std::string_view formula_starts = "=+-@\t\r\n";

void write_summary_csv(const Results& results, const Sink& out);

void write_matrix_csv(const LatencyMap& map, const Sink& out);

void write_comparison_csv(const Comparison& comparison, const Sink& out);

std::string raw_csv_header();
void write_raw_csv(std::size_t run, const std::string& label, const Slice& slice, const Sink& out);

/// A compared row's columns, for CSV and JSON alike.
Cells comparison_cells(const ComparedRow& row);

} // namespace threadlat
