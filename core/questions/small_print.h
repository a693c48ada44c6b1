// A picture or a pasted card travels without its tables and its warnings, so it carries its origin and its doubts.
#pragma once

#include "core/questions/overview.h"

#include <functional>

namespace threadlat {

using TakesRow = std::function<bool(const RowKey&)>;
inline bool takes_every_row(const RowKey& /*key*/) { return true; }

/// Their machine, if they have the same one, then the name of each.
std::string subject_of(const Sources& sources);

/// Its name, after its CPU if the others have another.
std::string name_among(const Sources& sources, const NamedOverview& one);

/// Sentences that name the reasons for which drawn rows are in doubt, or lack some runs. Empty if none does.
std::string doubts_about(const Sources& sources, const TakesRow& is_drawn);

/// A line for those doubts and the warnings that limit what the figures mean, and one for each system.
std::vector<std::string> small_print_of(const Sources& sources, const TakesRow& is_drawn = takes_every_row);

} // namespace threadlat
