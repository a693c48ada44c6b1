// The codes of findings. Those of a scenario's answers are in its own file.
#pragma once

#include "core/model/notice.h"

namespace threadlat::findings {

// Of a map.
inline constexpr NoticeCode::Known cores_advice{"cores-advice"};
inline constexpr NoticeCode::Known one_tier{"one-tier"};
inline constexpr NoticeCode::Known tier_crossing{"tier-crossing"};
inline constexpr NoticeCode::Known hidden_structure{"hidden-structure"};
inline constexpr NoticeCode::Known unseen_structure{"unseen-structure"};
inline constexpr NoticeCode::Known slow_cpu{"slow-cpu"};
inline constexpr NoticeCode::Known slow_inside{"slow-inside"};
inline constexpr NoticeCode::Known uneven_parts{"uneven-parts"};

// Of other rows.
inline constexpr NoticeCode::Known thread_or_pool{"thread-or-pool"};
inline constexpr NoticeCode::Known spin_or_sleep{"spin-or-sleep"};
inline constexpr NoticeCode::Known deep_idle{"deep-idle"};
inline constexpr NoticeCode::Known unpinned_start{"unpinned-start"};
inline constexpr NoticeCode::Known false_sharing{"false-sharing"};
inline constexpr NoticeCode::Known lock_collapse{"lock-collapse"};
inline constexpr NoticeCode::Known lock_scaling{"lock-scaling"};
inline constexpr NoticeCode::Known long_tail{"long-tail"};
inline constexpr NoticeCode::Known two_modes{"two-modes"};

// Of a comparison.
inline constexpr NoticeCode::Known tier_change{"tier-change"};
inline constexpr NoticeCode::Known unmatched_tier{"unmatched-tier"};
inline constexpr NoticeCode::Known side_by_side{"side-by-side"};
inline constexpr NoticeCode::Known pair_range{"pair-range"};
inline constexpr NoticeCode::Known distance_change{"distance-change"};
inline constexpr NoticeCode::Known load_change{"load-change"};
inline constexpr NoticeCode::Known sensitivity{"sensitivity"};
inline constexpr NoticeCode::Known no_match{"no-match"};
inline constexpr NoticeCode::Known pass{"pass"};
inline constexpr NoticeCode::Known regression{"regression"};
inline constexpr NoticeCode::Known use_repeat{"use-repeat"};
inline constexpr NoticeCode::Known cannot_tell{"cannot-tell"};
inline constexpr NoticeCode::Known steady_tests{"steady-tests"};

} // namespace threadlat::findings
