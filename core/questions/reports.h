// The report of one run, of a change, or of several machines.
#pragma once

#include "core/questions/overview.h"
#include "core/wording/comparison_words.h"

namespace threadlat {

Report report_of(const NamedOverview& run);

inline Report report_of(const Overview& overview) {
    return report_of({.name = overview.header().label, .overview = overview});
}

/// For a run that is still measuring: the plots that have begun.
Report report_so_far(const NamedOverview& run);

/// Any number of machines side by side.
Report report_of(const Sources& machines);

/// Two machines, by their headlines or else by the rows that were compared.
Report report_of_machines(const Comparison& comparison, const Sources& two);

/// Whether the two sides are machines to set side by side, and no before and after. Only then does their report need
/// more of the overviews than their rows.
bool compares_machines(const Comparison& comparison);

Report report_of(const Comparison& comparison, const Sources& two);

/// Whether a change or drift made the difference. The third has the state of the first, and was measured last.
Report report_of_return(const Sources& three, const CompareOptions& options);

/// "4 threads: Use std::mutex"
std::string decision_line(const Answer& answer);

/// The rows that a comparison's card lists: the headlines, and then the most notable of the others, each with its p99.
std::vector<const ComparedRow*> leading_rows(const Comparison& comparison);

/// How a card names the two sides.
inline SideNames card_sides() { return {.base = "the first", .next = "the second", .knows_ids = false}; }

} // namespace threadlat
