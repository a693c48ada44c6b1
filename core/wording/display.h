#pragma once

// Results in words, the same in the terminal, the window and the report.

#include "core/analysis/measurement.h"

namespace threadlat {

/// For a table of these rows: the wanted figures that any has, after the mean if that ranks any, and then their
/// suites' own.
std::vector<FigureColumn> columns_for(std::span<const Measurement* const> rows, std::span<const Figure> wanted);

/// Those that are not empty, with a dot between them.
std::string with_dots(std::vector<std::string> parts);

/// With its unit; empty if absent.
std::string display(const Figures& figures, const FigureColumn& column);

/// "suspect: shared-cpu"; empty if all is well.
std::string display(const Verdict& verdict);

/// The same, and then any runs that were left out.
std::string display(const Verdict& verdict, const Omissions& left_out);
inline std::string display_status(const Measurement& row) { return display(row.verdict, row.runs.omissions()); }

/// The test's id without its suite.
std::string short_name(const RowKey& key);

bool is_averaged(const Row& row);

/// The metric, with a star if its samples are averages.
std::string metric_label(const Row& row);

/// The label and the CPU, as far as they are known.
std::string title_of(const Measurements& measurements);

/// The OS, the date, the number of runs and the clock, as far as they are known.
std::string describe_system(const Measurements& measurements);

} // namespace threadlat
