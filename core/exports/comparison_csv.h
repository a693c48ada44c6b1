#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/files/columns.h"

namespace threadlat {

void write_comparison_csv(const Comparison& comparison, const Sink& out);

/// A compared row's columns, for CSV and JSON alike.
Cells comparison_cells(const ComparedRow& row, const OwnSweeps& own);
OwnSweeps own_sweeps_of(const Comparison& comparison);

} // namespace threadlat
