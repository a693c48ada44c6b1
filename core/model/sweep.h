// A sweep is an option that takes a list, and measures a test at each value. One row describes it. The option and its
// limits, the CSV's column, the record's field, the window's control and a plot's axis all follow from that row.
// Eight sweeps have columns in fixed places. Any other's column starts with `sweep_`, and goes at the end.
#pragma once

#include "core/text/quantities.h"

#include <array>
#include <span>
#include <variant>

namespace threadlat {

/// A count, a duration in ns, or a word.
using SweepValue = std::variant<std::int64_t, std::string>;

struct Sweep {
    enum class Unit : std::uint8_t {
        count,
        duration,
        word,
        percent,
        period, ///< A duration that can be typed as a rate too: 144Hz.
    };

    std::string_view option{}; ///< Without its dashes.
    std::string_view column{};
    Unit unit = Unit::count;
    std::int64_t least = 0;
    std::int64_t most = 0;
    std::span<const std::string_view> words{}; ///< Those that can be chosen.
    std::string_view defaults{};               ///< As typed. Empty where each suite has its own.
    std::string_view example{};
    std::string_view help{};
    // Only for stock sweeps, since a file does not hold these:
    std::string_view noun{};     ///< Gives "4 threads" in place of "threads 4".
    std::string_view unspoken{}; ///< A value, as typed, that a row's description leaves out.
    bool omits_default = false;  ///< Whether a row at the default has no value, as rows had before the sweep existed.
};

namespace placements {
inline constexpr std::string_view close_pair = "near";
inline constexpr std::string_view far_pair = "far";
inline constexpr std::string_view same_cpu = "same-cpu";
inline constexpr std::string_view unpinned = "unpinned";
inline constexpr std::array of_a_pair{close_pair, far_pair, same_cpu, unpinned};
/// That of every team: distinct cores in topology order, then their siblings.
inline constexpr std::string_view compact = "compact";
/// The same, with two threads to each CPU however many the machine has.
inline constexpr std::string_view crowded = "crowded";
} // namespace placements

namespace loads {
inline constexpr std::string_view none = "none";
inline constexpr std::string_view cpu = "cpu";
inline constexpr std::string_view memory = "memory";
inline constexpr std::array all{none, cpu, memory};
} // namespace loads

namespace priorities {
inline constexpr std::string_view normal = "normal";
inline constexpr std::string_view realtime = "realtime";
inline constexpr std::array all{normal, realtime};
} // namespace priorities

namespace sweeps {

inline constexpr Sweep threads{.option = "threads",
                               .column = "threads",
                               .least = 1,
                               .most = 4096,
                               .example = "1,2,4",
                               .help = "Thread counts for contention and the locked queues, and workers for fanout",
                               .noun = "thread"};

inline constexpr Sweep hold{.option = "hold",
                            .column = "hold_ns",
                            .unit = Sweep::Unit::duration,
                            .most = 10'000'000,
                            .defaults = "0",
                            .example = "0,100ns",
                            .help = "Work inside a lock",
                            .unspoken = "0"};

inline constexpr Sweep gap{.option = "gap",
                           .column = "gap_ns",
                           .unit = Sweep::Unit::duration,
                           .most = 1'000'000'000,
                           .defaults = "100us",
                           .example = "0,50us,1ms",
                           .help = "How long the waiter idles before it is woken"};

inline constexpr Sweep placement{.option = "placement",
                                 .column = "placement",
                                 .unit = Sweep::Unit::word,
                                 .words = placements::of_a_pair,
                                 .defaults = placements::close_pair,
                                 .example = "near,far",
                                 .help = "Where wake and thread put their two threads",
                                 .unspoken = placements::compact};

inline constexpr Sweep clients{.option = "clients",
                               .column = "clients",
                               .least = 1,
                               .most = 8192,
                               .defaults = "4,128",
                               .example = "4,128,1024",
                               .help = "Connections for io",
                               .noun = "client"};

inline constexpr Sweep load{.option = "load",
                            .column = "load",
                            .unit = Sweep::Unit::word,
                            .words = loads::all,
                            .defaults = loads::none,
                            .example = "none,cpu",
                            .help = "Background load of threadlat's own, on every CPU",
                            .omits_default = true};

inline constexpr Sweep priority{.option = "priority",
                                .column = "priority",
                                .unit = Sweep::Unit::word,
                                .words = priorities::all,
                                .defaults = priorities::normal,
                                .example = "normal,realtime",
                                .help = "The priority of the threads that measure",
                                .omits_default = true};

inline constexpr Sweep think{.option = "think",
                             .column = "think_ns",
                             .unit = Sweep::Unit::duration,
                             .most = 10'000'000,
                             .defaults = "0",
                             .example = "0,2us",
                             .help = "Work outside a lock, between two acquisitions",
                             .omits_default = true};

inline constexpr Sweep reads{.option = "reads",
                             .column = "sweep_reads",
                             .unit = Sweep::Unit::percent,
                             .most = 100,
                             .defaults = "0",
                             .example = "0,90%",
                             .help = "The share of a lock's acquisitions that only read",
                             .omits_default = true};
inline constexpr Sweep spin{.option = "spin",
                            .column = "sweep_spin_ns",
                            .unit = Sweep::Unit::duration,
                            .most = 1'000'000'000,
                            .defaults = "0",
                            .example = "0,20us",
                            .help = "How long a pool's worker spins before it sleeps",
                            .omits_default = true};
inline constexpr Sweep period{.option = "period",
                              .column = "sweep_period_ns",
                              .unit = Sweep::Unit::period,
                              .least = 100'000,
                              .most = 1'000'000'000,
                              .defaults = "1ms",
                              .example = "1ms,60Hz,144Hz",
                              .help = "The time between the deadlines of a sleep",
                              .omits_default = true};

/// Those that every build knows, in the order of their options.
inline constexpr auto stock =
    std::to_array({&threads, &hold, &think, &reads, &gap, &spin, &period, &placement, &clients, &load, &priority});

/// Those whose columns have fixed places, in that order.
inline constexpr auto in_column_order =
    std::to_array({&placement, &threads, &clients, &gap, &hold, &load, &priority, &think});

} // namespace sweeps

/// The column of any other sweep is this and its option, with `_ns` after a duration's. That is how a program that
/// lacks the sweep tells its column from one that a user has added, and how it names the values.
inline constexpr std::string_view own_sweep_prefix = "sweep_";

/// What can be told of a sweep from its column alone; empty if the column is no sweep's. The result may point into
/// `column`.
std::optional<Sweep> sweep_in_column(std::string_view column);

/// Whether every build knows it, and so knows what its values are.
bool is_stock(const Sweep& sweep);

/// The stock columns in their order, and then any others by name.
bool column_precedes(std::string_view a, std::string_view b);

/// A list as the user types it. A value that is given twice counts once. Throws UsageError.
std::vector<SweepValue> parse_sweep(const Sweep& sweep, std::string_view text);

/// The first of its defaults. It must have one.
inline SweepValue default_of(const Sweep& sweep) { return parse_sweep(sweep, sweep.defaults).front(); }

/// The rate that has this period, if people would name it so: 144 for 6.944444 ms, and none for 1 ms.
std::optional<std::int64_t> whole_rate_of(Nanoseconds period);

/// As the user would type it: "4", "100us" or "near".
std::string as_typed(const Sweep& sweep, const SweepValue& value);

/// "4 threads", "gap 100us" or "near"; empty for the value that goes unspoken.
std::string describe(const Sweep& sweep, const SweepValue& value);

} // namespace threadlat
