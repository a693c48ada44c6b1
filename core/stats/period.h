#pragma once

#include <optional>
#include <span>

namespace threadlat {

/// The steady time between these events, if one stands out from random times. They must be in rising order.
///
/// It asks how many events are followed by another after a given time. Unlike a periodogram, that also finds a loop
/// which sleeps after its work, and so drifts out of step with any fixed clock.
std::optional<double> steady_period(std::span<const double> times);

} // namespace threadlat
