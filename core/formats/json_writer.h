#pragma once

// The --json output of each command.

#include "core/analysis/advice.h"
#include "core/analysis/comparison.h"
#include "core/analysis/overview.h"
#include "core/formats/columns.h"

namespace threadlat {

std::string topology_json(const Topology& topology);

void write_results_json(const Results& results, const Overview& overview, const Sink& out);

void write_comparison_json(const Comparison& comparison, const Sink& out);

std::string advice_json(const Advice& advice);

} // namespace threadlat
