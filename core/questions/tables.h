// The blocks that give results in full, for --details, the window's notes and the HTML report.
#pragma once

#include "core/questions/small_print.h"
#include "core/wording/comparison_words.h"

namespace threadlat {

Table headline_table(const std::vector<Headline>& headlines);

/// A table for each suite that has wanted rows, and then each wanted map's tiers. `with_pairs` adds a small map's
/// pairs.
std::vector<Block> figure_tables(const Overview& overview,
                                 const std::function<std::string(std::string_view)>& title_of_suite,
                                 const TakesRow& is_wanted, bool with_pairs);

Table ladder_table(const std::vector<Rung>& ladder);

/// A column for each machine.
Table facts_table(const std::vector<std::pair<std::string, Facts>>& machines);

Bullets bullets_of(std::string title, std::span<const Finding> findings);

/// The warnings, and then each reason for which rows are not ok.
Bullets problems_of(const Overview& overview);

/// What decided the gate, the largest sure changes, and what changed in the environment.
std::vector<Block> comparison_notes(const Comparison& comparison, const SideNames& sides);

Table environment_table(const Comparison& comparison, const SideNames& sides);
Table compared_rows_table(const Comparison& comparison, std::span<const ComparedRow* const> rows,
                          const SideNames& sides);

} // namespace threadlat
