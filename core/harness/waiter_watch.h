#pragma once

#include "core/model/records.h"
#include "platform/idle_states.h"

namespace threadlat {

/// The time that each state has gained. States that gained none are left out.
IdleStays stays_between(const std::vector<platform::IdleState>& before, const std::vector<platform::IdleState>& after);

/// Finds the idle states that a CPU uses while a thread sleeps on it. Use it on that thread: the kernel counts a stay
/// when it ends, so a reading from another CPU would take in the long rest before the slice.
class IdleWatch {
public:
    /// With no CPU, as for a thread that is not pinned, it finds nothing.
    explicit IdleWatch(std::optional<CpuId> cpu) : cpu_(cpu), before_(read()) {}

    [[nodiscard]] IdleStays stays() const { return stays_between(before_, read()); }

private:
    [[nodiscard]] std::vector<platform::IdleState> read() const;

    std::optional<CpuId> cpu_;
    std::vector<platform::IdleState> before_;
};

/// Finds how much of a CPU the thread that made it uses while it waits.
class CpuShareWatch {
public:
    CpuShareWatch();

    [[nodiscard]] Tally tally() const;

private:
    Nanoseconds cpu_time_;
    Nanoseconds began_;
};

} // namespace threadlat
