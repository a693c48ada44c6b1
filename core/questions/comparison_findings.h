#pragma once

#include "core/model/finding.h"
#include "core/wording/comparison_words.h"

namespace threadlat {

/// How the maps changed, what decided the gate, and what to do about it.
std::vector<Finding> findings_of(const Comparison& comparison, const SideNames& sides = {});

/// Those among them that tell how other load, or the distance between the CPUs, differed between the sides.
std::vector<Finding> condition_findings(const Comparison& comparison);

/// A headline's title, or else the row in plain words.
std::string short_title(const ComparedRow& row, const SideNames& sides);

} // namespace threadlat
