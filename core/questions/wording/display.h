#pragma once

// Results in words, the same in the terminal, the window and the report.

#include "core/analysis/measurement.h"

namespace threadlat {

inline constexpr std::string_view averaged_note =
    "* Each sample averages many operations, so the percentiles hide single stalls.";

std::string_view title_of(Figure figure);

/// With its unit; empty if absent.
std::string display(const Figures& figures, Figure figure);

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
