#pragma once

#include "core/model/code.h"

namespace threadlat {

/// What a row's samples are. A test has one or several, and its suite says what each means there.
using Metric = Code<struct MetricKind>;

namespace metrics {
inline constexpr Metric::Known latency{"latency"};
inline constexpr Metric::Known cost{"cost"};
inline constexpr Metric::Known join{"join"};
inline constexpr Metric::Known op{"op"};
inline constexpr Metric::Known wait{"wait"};
inline constexpr Metric::Known round_trip{"round-trip"};
inline constexpr Metric::Known first{"first"};
inline constexpr Metric::Known last{"last"};
inline constexpr Metric::Known length{"length"};

// What a comparison judges stalls by. No run has rows of these.
inline constexpr Metric::Known lost{"lost"}; ///< In ns for each second that was watched.
inline constexpr Metric::Known lost_to_programs{"lost-to-programs"};
inline constexpr Metric::Known rate{"rate"}; ///< In stalls a second.
inline constexpr Metric::Known worst{"worst"};
} // namespace metrics

} // namespace threadlat
