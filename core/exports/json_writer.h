#pragma once

// The --json output of each command.

#include "core/analysis/compare/comparison.h"
#include "core/analysis/maps/advice.h"
#include "core/files/columns.h"
#include "core/questions/overview.h"
#include "core/questions/reports.h"

namespace threadlat {

std::string topology_json(const Topology& topology);

void write_results_json(const Results& results, const Overview& overview, const Sink& out);

void write_comparison_json(const Comparison& comparison, const Report& report, const Sink& out);

std::string advice_json(const Advice& advice, const std::string& reason);

} // namespace threadlat
