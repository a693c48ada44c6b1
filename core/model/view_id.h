#pragma once

#include "core/model/code.h"

namespace threadlat {

/// A kind of picture. The window has a file for each.
using ViewId = Code<struct ViewKind>;

namespace views {
inline constexpr ViewId::Known card{"card"};
inline constexpr ViewId::Known overview{"overview"};
inline constexpr ViewId::Known ranking{"ranking"};
inline constexpr ViewId::Known cdf{"cdf"};
inline constexpr ViewId::Known tail{"tail"};
inline constexpr ViewId::Known sweep{"sweep"}; ///< Against each sweep that has several values.
inline constexpr ViewId::Known map{"map"};
inline constexpr ViewId::Known groups{"groups"}; ///< A map, folded into its groups of cores.
inline constexpr ViewId::Known tiers{"tiers"};
inline constexpr ViewId::Known timeline{"timeline"};
inline constexpr ViewId::Known ladder{"ladder"};
} // namespace views

} // namespace threadlat
