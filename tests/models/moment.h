// One slice's view of a model machine: its luck, and what things take on its CPUs.
#pragma once

#include "core/harness/job.h"
#include "tests/models/machines.h"

namespace threadlat::models {

inline double ns_of(Nanoseconds time) { return static_cast<double>(time.count()); }

/// The standard's distributions differ between libraries, and the reports must not. So it has its own.
class Moment {
public:
    /// `run_seed` is the same for all the job's slices in one process.
    Moment(const ModelMachine& its_machine, const Layout& layout, std::uint64_t run_seed, std::uint64_t slice_seed);

    [[nodiscard]] const ModelMachine& machine() const { return machine_; }

    /// From 0 up to 1.
    double chance();
    /// A little more or less, with a tail. Each process is also off by a little, in all its samples alike.
    double around(double ns);
    /// The same, read off the machine's clock.
    double timed(double ns);
    /// When the events fall in so long a time, at so many a second.
    std::vector<double> arrivals(double per_second, double span_ns);

    struct Burst {
        double at_ns = 0;
        double ns = 0;
    };
    /// The browser's, on one CPU. On all CPUs together they add up to a fifth of one.
    std::vector<Burst> bursts_on(CpuId cpu, double span_ns);

    [[nodiscard]] bool is_isolated(CpuId cpu) const;
    [[nodiscard]] double line_ns(CpuId from, CpuId to) const;
    /// The mean over a team's CPUs, from its first.
    [[nodiscard]] double line_ns(const CpuList& cpus) const;
    /// The deepest that so long an idle reaches. Null if none.
    [[nodiscard]] const ModelMachine::IdleState* state_after(Nanoseconds idle) const;
    /// A sample of waking a sleeper whose CPU has been idle, or busy with load, for so long.
    double wake_up(const Job& job, Nanoseconds idle);

private:
    [[nodiscard]] double slowness_of(CpuId cpu) const;

    const ModelMachine& machine_;
    const Layout& layout_;
    std::uint64_t state_;
    double of_the_process_ = 1;
};

} // namespace threadlat::models
