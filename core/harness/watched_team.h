#pragma once

// Runs a team, and tells whether it had its CPUs to itself.

#include "core/harness/disturbance.h"
#include "core/harness/team.h"

#include <functional>

namespace threadlat {

struct WatchedTeam {
    Affinities affinities;
    Sleeps sleeps = Sleeps::maybe;
    bool is_realtime = false;
    CpuList helpers_affinity{}; ///< Where the threads run that the members start themselves.
    bool helpers_stray = false; ///< Whether those may begin on a member's CPU.
    /// A count that moves for as long as the team gets anything done. Another thread reads it meanwhile.
    std::function<std::uint64_t()> progress{};
};

/// One thread of a watched team.
class Member {
public:
    Member(std::size_t index, std::optional<ThreadWatch> watch) : index_(index), watch_(watch) {}

    [[nodiscard]] std::size_t index() const { return index_; }
    /// Call it just before timing starts, so that what disturbs a short trial is not spread over its warm-up.
    void end_warm_up() {
        if (watch_) {
            watch_->restart();
        }
    }
    /// Empty for a thread that has no CPU to itself.
    [[nodiscard]] std::optional<ThreadAccount> account() const {
        return watch_ ? std::optional(watch_->account()) : std::nullopt;
    }

private:
    std::size_t index_;
    std::optional<ThreadWatch> watch_;
};

/// As run_team. The verdict is `suspect` if the team was disturbed.
Verdict run_watched(const Bench& bench, const WatchedTeam& team, const std::function<void(Member&)>& work);

} // namespace threadlat
