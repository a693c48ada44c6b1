// Runs the real plan, rules, answers and reports on a model machine, with no waiting.
#pragma once

#include "core/engine/prepared_run.h"
#include "core/model/results.h"
#include "tests/models/machines.h"

#include <functional>

namespace threadlat::models {

const Catalogue& catalogue();

/// While it lives, plans are made as on the model's OS.
class ModelRun {
public:
    ModelRun(const ModelMachine& machine, const Facts& options);
    ModelRun(const ModelRun&) = delete;
    ModelRun& operator=(const ModelRun&) = delete;
    ~ModelRun() { os_traits() = real_os_; }

    [[nodiscard]] const PreparedRun& prepared() const { return run_; }

    /// Takes each record, with the time that the run has taken by then.
    using Deliver = std::function<void(Record, Nanoseconds)>;
    void play(std::uint64_t seed, const Deliver& deliver) const;

    [[nodiscard]] Results results(std::uint64_t seed = 1) const;

private:
    void play_once(std::uint64_t seed, Nanoseconds& elapsed, const Deliver& deliver) const;

    const ModelMachine& machine_;
    OsTraits real_os_;
    PreparedRun run_;
};

} // namespace threadlat::models
