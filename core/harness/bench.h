#pragma once

#include "core/harness/busy_work.h"
#include "core/model/stalls.h"
#include "core/topology/topology.h"
#include "platform/clock.h"

#include <functional>
#include <map>
#include <memory>
#include <typeindex>

namespace threadlat {

struct Job;

/// The worker's instruments.
struct Bench {
    platform::Clock clock{};
    bool counts_switches = false;
    Layout layout{};
    CpuList cpus{};
    Nanoseconds stall_threshold = usual_stall_threshold;
    /// Set if the last try was paused. That try is thrown away, and so must be what a suite has learned from it.
    const Job* paused_job = nullptr;
    mutable std::map<CpuId, Warmth> warmth{}; ///< What the suites have learned of each core's full speed.

    /// Tells the watchdog that a long slice is slow, and not hung. One thread at a time may call it.
    std::function<void()> report_progress = [] {};

    std::map<std::type_index, std::shared_ptr<void>> kept_by_type{};

    /// Something that a suite keeps from slice to slice, such as a crew of threads. The first call makes it from the
    /// bench.
    template <typename Instrument> Instrument& kept() {
        std::shared_ptr<void>& instrument = kept_by_type[typeid(Instrument)];
        if (!instrument) {
            instrument = std::make_shared<Instrument>(*this);
        }
        return *static_cast<Instrument*>(instrument.get());
    }
};

} // namespace threadlat
