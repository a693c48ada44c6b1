// Measures two sides by turns, in pairs of short fresh processes, so that the machine's drift falls on both alike.
#pragma once

#include "core/engine/supervisor.h"

namespace threadlat {

/// How one side differs from the other. The commands come from the command line alone, and no record holds them.
struct Contender {
    std::optional<std::string> prepare{}; ///< A shell command that switches the machine to this side.
    std::optional<std::string> wrap{};    ///< A command line that starts this side's worker.
    std::filesystem::path program{};
};

struct Contest {
    Contender base{};
    Contender next{};
    bool base_is_another_program = false;
    Facts options{};                       ///< As typed for a run.
    std::optional<Nanoseconds> duration{}; ///< For both sides together.
    std::uint32_t most_pairs = most_repeats;

    /// Gets the records while the worker rests. False stops the contest.
    std::function<bool(Side, std::vector<Record>, const Progress&)> deliver{};

    [[nodiscard]] bool sides_are_alike() const {
        return !base.prepare && !next.prepare && !base.wrap && !next.wrap && !base_is_another_program;
    }
};

/// A prepare command that takes longer has hung.
inline constexpr Nanoseconds longest_prepare = std::chrono::seconds(30);

/// A wrap that goes on for longer after its worker is killed.
inline constexpr std::chrono::seconds time_for_a_wrap_to_end(5);

/// Returns whether it ran to its end. Throws std::runtime_error if a command fails or hangs, and UsageError for bad
/// options. Once any prepare command has run, the base's runs last, however this ends.
bool take_turns(const Contest& contest, const Catalogue& catalogue, const platform::Event& stop);

} // namespace threadlat
