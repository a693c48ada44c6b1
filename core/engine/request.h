#pragma once

// What the user asked for. The command line and the window both fill in text, by option name, and parse it here.

#include "core/harness/catalogue.h"

namespace threadlat {

struct OptionHelp {
    std::string_view name;
    std::string_view value;
    std::string help;
    std::string by_default{};
};

/// Every option of a run, with the catalogue's sweeps among them.
std::vector<OptionHelp> run_options(const Catalogue& catalogue);

inline constexpr std::array<std::string_view, 3> preset_names{"quick", "standard", "thorough"};

inline constexpr std::uint64_t most_samples = 1'000'000'000;
inline constexpr std::uint64_t most_repeats = 10'000;

struct Request {
    const Catalogue* catalogue = nullptr;
    Facts options{};                    ///< What it was parsed from.
    Recipe recipe{};                    ///< Of its scenario, or of the usual one.
    std::vector<const Suite*> suites{}; ///< Those of the tests.
    std::vector<const Test*> tests{};
    Choices choices{};
    std::optional<std::uint64_t> samples{};
    std::optional<Nanoseconds> time{};
    Nanoseconds threshold = usual_stall_threshold;
    std::vector<CpuRange> cpus{}; ///< Empty for those inherited.
    std::uint32_t repeat = 1;

    // Of a scenario's part.
    Metric only_metric{};
    std::uint64_t least_slices = 1;
    std::uint8_t warm_up_rounds = 1;
};

/// Throws UsageError, naming the option and the value. The request points into the catalogue. A scenario has no effect
/// here: with_scenario adds its options first.
Request parse_request(const Facts& options, const Catalogue& catalogue);

/// What is measured with which settings and budget. That is the request itself, unless its scenario has parts. Those
/// are then cut down to its tests, and its options override theirs.
std::vector<Request> parts_of(const Request& request, const RunCpus& cpus);

/// The typed options, and those of their scenario that they do not override. Throws as parse_request does.
Facts with_scenario(const Facts& typed, const Catalogue& catalogue, std::size_t cpus);

/// The reverse: what to type so that such a run is made again.
Facts typed_options_of(const RunHeader& header, const Catalogue& catalogue);

/// The `--batch` line for these options, quoted for the shell.
std::string as_command(const Facts& options, const Catalogue& catalogue);

} // namespace threadlat
