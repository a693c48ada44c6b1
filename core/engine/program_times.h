#pragma once

#include "core/text/quantities.h"
#include "platform/programs.h"

namespace threadlat {

/// The other programs' CPU times at one moment.
class ProgramTimes {
public:
    ProgramTimes();

    /// The name of the one that has run most since then. Empty if none has run enough to disturb a measurement.
    [[nodiscard]] std::string busiest_since() const;

private:
    Nanoseconds taken_at_;
    std::map<platform::TaskId, Nanoseconds> times_;
};

} // namespace threadlat
