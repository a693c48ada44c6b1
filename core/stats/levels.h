// Readings that keep to a few levels, far apart.
#pragma once

#include <vector>

namespace threadlat {

/// From one level, or group of levels, up to the next. Each end is the median of its readings.
struct Rise {
    double low = 0;
    double high = 0;

    /// How far up a reading lies: 0, a half or 1.
    [[nodiscard]] double share_at(double reading) const;
};

/// Each rise by at least this factor, the plainest first. The readings are positive.
std::vector<Rise> rises_in(std::vector<double> readings, double least_factor);

} // namespace threadlat
