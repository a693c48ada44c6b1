// Which rows `plot` draws.
#pragma once

#include "app/gui/session/shown.h"
#include "core/questions/small_print.h"

namespace threadlat::gui {

/// Among this program's tests and those in the files, in rising order. These functions throw UsageError.
std::vector<std::string> chosen_tests(const std::string& selection, const Shown& shown);

/// From a list such as `cost,latency`.
std::vector<Metric> chosen_metrics(std::string_view list, const Shown& shown);

/// From conditions such as `threads=2`. A row must meet one of those of each column.
TakesRow rows_where(const std::vector<std::string>& conditions, const Shown& shown);

} // namespace threadlat::gui
