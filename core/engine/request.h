#pragma once

// What the user asked for. The command line and the window both fill in text, by option name, and parse it here.

#include "core/suites/test.h"

namespace threadlat {

struct OptionHelp {
    std::string_view name;
    std::string_view value;
    std::string_view help;
};

inline constexpr std::array<OptionHelp, 12> run_options{{
    {"tests", "A,B", "Ids, suites, globs or all. Default: thread,wake,contention,c2c.cas"},
    {"preset", "NAME", "Sample budgets: quick (the default), standard or thorough"},
    {"samples", "N", "Samples of each measurement, overriding the preset"},
    {"time", "200ms", "Time for each measurement, overriding the preset"},
    {"cpus", "0-3,8", "The CPUs to use, by the OS's numbers. Default: those inherited"},
    {"threads", "1,2,4", "Thread counts for contention and the locked queues"},
    {"hold", "0,100ns", "Work inside a lock"},
    {"gap", "0,50us,1ms", "How long the waiter idles before it is woken. Default: 100us"},
    {"placement", "near,far",
     "Where wake and thread put their two threads: near (the default), far, same-cpu, unpinned"},
    {"clients", "4,128,1024", "Connections for io. Default: 4,128"},
    {"repeat", "N", "N runs, each in a fresh process"},
    {"label", "TEXT", "A name for the run"},
}};

inline constexpr std::array<std::string_view, 3> preset_names{"quick", "standard", "thorough"};
enum class Preset : std::uint8_t { quick, standard, thorough };

struct Request {
    std::vector<const Test*> tests{};
    Preset preset = Preset::quick;
    std::optional<std::uint64_t> samples{};
    std::optional<Nanoseconds> time{};
    std::vector<CpuRange> cpus{};         ///< Empty for those inherited.
    std::vector<std::uint32_t> threads{}; ///< Empty for counts that suit the machine.
    std::vector<Nanoseconds> holds{Nanoseconds{}};
    std::vector<Nanoseconds> gaps{std::chrono::microseconds(100)};
    std::vector<std::string> placements{"near"};
    std::vector<std::uint32_t> clients{4, 128};
    std::uint32_t repeat = 1;
};

/// Throws UsageError, naming the option and the value. The request points into `tests`.
Request parse_request(const Facts& options, const Catalogue& tests);

/// The `--batch` line for these options, quoted for the shell.
std::string as_command(const Facts& options);

} // namespace threadlat
