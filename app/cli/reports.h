#pragma once

// What each command prints for people.

#include "core/analysis/compare/comparison.h"
#include "core/analysis/maps/advice.h"
#include "core/engine/prepared_run.h"
#include "core/harness/catalogue.h"
#include "core/questions/reports.h"

namespace threadlat::cli {

struct ReportLength {
    bool has_details = false;   ///< Every row and every finding.
    std::size_t lines_used = 0; ///< By warnings and the like, which share the screen with a short report.

    [[nodiscard]] bool fits(std::string_view report, std::size_t lines_to_spare = 0) const;
};

/// The decision, the headlines and the findings first, then as many rows as fit one screen.
std::string results_report(const Overview& overview, const Catalogue& catalogue, ReportLength length);

/// The verdict and the largest sure changes first.
std::string comparison_report(const Comparison& comparison, const Report& report, ReportLength length);

/// What is about to be measured, and for how long.
std::string announcement_of(const PreparedRun& run);

std::string advice_report(const Advice& advice, const std::string& reason);
std::string topology_report(const Topology& topology);
std::string catalogue_report(const Catalogue& catalogue);

} // namespace threadlat::cli
