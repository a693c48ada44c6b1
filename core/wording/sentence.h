// The one place where a finding becomes words. Nothing reads them back: whoever needs a figure takes it from the
// finding.
#pragma once

#include "core/model/finding.h"

namespace threadlat {

/// All of it: the decision, the reason and the details.
std::string sentence(const Finding& finding);

/// Empty if it makes none.
std::string decision_of(const Finding& finding);
std::string reason_of(const Finding& finding);

/// The reason and the details.
std::string explanation_of(const Finding& finding);

/// With its remedy, as the command gives it.
inline std::string with_flag(const Finding& finding) { return with_flag(sentence(finding), finding.remedy); }

/// For a list that holds warnings too.
Notice as_notice(const Finding& finding);

} // namespace threadlat
