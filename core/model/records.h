#pragma once

// The stream that a run produces, live or from a file. docs/formats.md specifies how it is written.

#include "core/model/notice.h"
#include "core/model/row.h"
#include "core/model/stalls.h"
#include "core/model/test_info.h"
#include "core/topology/topology.h"

#include <map>
#include <variant>

namespace threadlat {

using Facts = std::map<std::string, std::string>;

/// Empty if there is none of that name.
inline std::string fact_in(const Facts& facts, std::string_view name) {
    const auto found = facts.find(std::string(name));
    return found == facts.end() ? "" : found->second;
}

inline constexpr int newest_result_format = 2;

/// Of a comparison.
enum class Side : std::uint8_t { base, next };

/// A run's place among those of two sides that took turns.
struct Turn {
    std::string contest{}; ///< A random word that all runs of both sides share.
    std::uint32_t pair = 0;
    bool sides_are_alike = false;
};

/// Opens a run.
struct RunHeader {
    int format = newest_result_format;
    std::string label{};
    std::string started{}; ///< UTC, as in 2026-01-31T14:02:00Z.
    Facts machine{};
    Topology topology{};
    CpuList cpus{};                          ///< Those that the run may use.
    Facts options{};                         ///< As typed, and a scenario's, by name without the dashes.
    std::map<std::string, TestInfo> tests{}; ///< By id.
    std::optional<Turn> turn{};

    [[nodiscard]] bool is_of_windows() const { return fact_in(machine, "kernel").starts_with("Windows"); }
};

/// What the worker found out before it measured.
struct Calibration {
    std::string clock{};
    double step_ns = 0;
    double read_ns = 0;
    double syscall_ns = 0; ///< A system call that finds nothing to do.
};

/// The OS tells kernel time from user time by looking once a tick, so it has to have looked this often.
inline constexpr int least_ticks_for_kernel_share = 5;

struct Quotient {
    double part = 0;
    double whole = 0;
};

/// Totals that add up over a row's slices. A ratio whose divisor stays zero does not apply.
struct Tally {
    double elapsed_ns = 0;
    double sample_ops = 0; ///< Operations behind the samples, where a sample averages several.
    double rejected = 0;
    double migrated = 0;     ///< Samples of new threads that began on another CPU than their own, and moved.
    double unsampled_ns = 0; ///< What a maximum that was found outside the sampling added to the sum.
    double ops = 0;
    double wall_ns = 0;
    double thread_ns = 0; ///< Wall time times the threads that shared the operations.
    double parked = 0;
    double parked_of = 0;
    double switches = 0;
    double sleeps = 0; ///< The switches that are known not to be preemptions.
    double switch_ops = 0;
    double kernel_ns = 0;
    double cpu_ns = 0;
    double cpu_ticks = 0;  ///< How often the OS looked, to split cpu_ns into user and kernel.
    double solo_ns = 0;    ///< The same operation on the same CPUs, with nothing shared.
    double bare_ns = 0;    ///< The least that it takes on one thread, with no hold.
    double atomic_ns = 0;  ///< An uncontended fetch_add, timed beside that.
    double syscall_ns = 0; ///< A system call that finds nothing to do, likewise.
    double solo_ops = 0;
    double probe_ns = 0; ///< What a cache line took between the CPUs, just before and after a slice in a guest.
    double probes = 0;
    double watched_ns = 0; ///< Where the samples are events, of which there may rightly be none.

    double busy_ns = 0;    ///< The threads' CPU time, as exactly as the OS tells it.
    double busy_ops = 0;   ///< The operations that they finished in that time, where they work.
    double waiting_ns = 0; ///< Their wall time, where they only wait.
    double frames = 0;
    double frames_met = 0;
    double margin_ns = 0;                          ///< Of each frame.
    std::map<std::string, Quotient> own_figures{}; ///< By column.

    /// A row's figure is the sum of its slices' parts over the sum of their wholes.
    void add(std::string_view own_figure, const Quotient& more) {
        Quotient& sum = own_figures[std::string(own_figure)];
        sum.part += more.part;
        sum.whole += more.whole;
    }

    Tally& operator+=(const Tally& other);
};

inline constexpr std::array<std::pair<std::string_view, double Tally::*>, 30> tally_fields{{
    {"elapsed_ns", &Tally::elapsed_ns}, {"sample_ops", &Tally::sample_ops},     {"rejected", &Tally::rejected},
    {"migrated", &Tally::migrated},     {"unsampled_ns", &Tally::unsampled_ns}, {"ops", &Tally::ops},
    {"wall_ns", &Tally::wall_ns},       {"thread_ns", &Tally::thread_ns},       {"parked", &Tally::parked},
    {"parked_of", &Tally::parked_of},   {"switches", &Tally::switches},         {"sleeps", &Tally::sleeps},
    {"switch_ops", &Tally::switch_ops}, {"kernel_ns", &Tally::kernel_ns},       {"cpu_ns", &Tally::cpu_ns},
    {"cpu_ticks", &Tally::cpu_ticks},   {"solo_ns", &Tally::solo_ns},           {"bare_ns", &Tally::bare_ns},
    {"atomic_ns", &Tally::atomic_ns},   {"syscall_ns", &Tally::syscall_ns},     {"solo_ops", &Tally::solo_ops},
    {"watched_ns", &Tally::watched_ns}, {"probe_ns", &Tally::probe_ns},         {"probes", &Tally::probes},
    {"busy_ns", &Tally::busy_ns},       {"busy_ops", &Tally::busy_ops},         {"waiting_ns", &Tally::waiting_ns},
    {"frames", &Tally::frames},         {"frames_met", &Tally::frames_met},     {"margin_ns", &Tally::margin_ns},
}};

inline Tally& Tally::operator+=(const Tally& other) {
    for (const auto& field : tally_fields) {
        this->*field.second += other.*field.second;
    }
    for (const auto& [column, quotient] : other.own_figures) {
        add(column, quotient);
    }
    return *this;
}

/// The time that a CPU spent in each idle state, in ns, by the state's name.
using IdleStays = std::map<std::string, double>;

/// New samples for one row.
struct Slice {
    RowKey key;
    Histogram histogram{};
    Tally tally{};
    Verdict verdict{};
    bool more = false; ///< Further slices of this row are planned.
    CpuList cpus{};    ///< Where the key does not name them.
    std::vector<double> thread_ops{};
    IdleStays idle_ns{};
    std::vector<double> raw{}; ///< Each sample, when asked for. Never saved in a result file.
};

struct RunEnd {
    bool complete = false;
    std::string busy_program{}; ///< The other program that used most CPU time, where the run was disturbed.
};

using Record = std::variant<RunHeader, Calibration, Slice, StallLog, Notice, RunEnd>;

} // namespace threadlat
