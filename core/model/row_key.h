#pragma once

#include "core/model/metric.h"
#include "core/model/sweep.h"
#include <algorithm>

namespace threadlat {

/// The value of each sweep that applies to a row.
class Setting {
public:
    struct Entry {
        std::string column;
        SweepValue value;

        bool operator==(const Entry&) const = default;
    };

    Setting() = default;
    Setting(std::initializer_list<std::pair<const Sweep&, SweepValue>> values);

    void set(const Sweep& sweep, SweepValue value);
    void erase(const Sweep& sweep);

    /// Null where the sweep does not apply.
    [[nodiscard]] const SweepValue* find(std::string_view column) const;
    [[nodiscard]] std::optional<std::int64_t> number(const Sweep& sweep) const;
    /// Zero, or empty, where the sweep does not apply.
    [[nodiscard]] Nanoseconds duration(const Sweep& sweep) const { return Nanoseconds(number(sweep).value_or(0)); }
    [[nodiscard]] std::string_view word(const Sweep& sweep) const;

    /// In the order of their columns.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    bool operator==(const Setting&) const = default;
    /// Column by column, with no value before any value.
    std::strong_ordering operator<=>(const Setting& other) const;

private:
    std::vector<Entry> entries_;
};

/// The files give every map's test an id in this suite, whichever program measured it.
inline constexpr std::string_view map_suite = "c2c";
/// That of a user's own samples.
inline constexpr std::string_view samples_suite = "samples";

/// The test id of a matrix that another tool measured.
inline constexpr std::string_view imported_map_test = "c2c.imported";

/// The default run's map. Other tools measure as it does, so a selection that names it takes their matrices too.
inline constexpr std::string_view usual_map_test = "c2c.cas";

/// These sleep on one CPU, and any would do.
inline constexpr std::string_view sleep_test = "timer.sleep";
inline constexpr std::string_view precise_sleep_test = "timer.precise";
inline constexpr std::string_view frame_loop_test = "timer.frames";

/// A pool that sleeps is tried for this long unbroken, since a CPU that is mostly idle takes a while to settle.
inline constexpr Nanoseconds sleeping_pool_trial = std::chrono::milliseconds(150);

/// A frame meets its deadline if it starts no later than this.
inline Nanoseconds frame_tolerance(Nanoseconds period) {
    return std::min<Nanoseconds>(std::chrono::microseconds(50), period / 10);
}

inline constexpr std::size_t most_cpus_in_a_map = 1024;

/// A convoy forms on a few CPUs as it does on all, and ends far sooner. So no more are crowded unasked.
inline constexpr std::size_t most_crowded_cpus = 4;

/// The part of a test's id before its dot.
inline std::string_view suite_of(std::string_view test) { return test.substr(0, test.find('.')); }

/// What a row measured. Unique within a run.
struct RowKey {
    std::string test{};
    Metric metric{};
    Setting setting{};
    std::optional<CpuId> cpu_a{};
    std::optional<CpuId> cpu_b{};

    [[nodiscard]] std::string_view suite() const { return suite_of(test); }
    [[nodiscard]] bool is_map_pair() const { return suite() == map_suite && cpu_a && cpu_b; }
    [[nodiscard]] std::optional<std::size_t> threads() const;
    [[nodiscard]] bool is_under_load() const { return setting.find(sweeps::load.column) != nullptr; }
    [[nodiscard]] bool is_realtime() const { return setting.word(sweeps::priority) == priorities::realtime; }
    /// How many CPUs its team may use, in a run that has so many. Zero if that is not known.
    [[nodiscard]] std::size_t cpus_in(std::size_t of_the_run) const {
        return setting.word(sweeps::placement) == placements::crowded ? threads().value_or(0) / 2 : of_the_run;
    }

    /// Whether it has more threads than those.
    [[nodiscard]] bool is_crowded(std::size_t cpus_of_the_run) const {
        return cpus_in(cpus_of_the_run) != 0 && threads() > cpus_in(cpus_of_the_run);
    }

    /// Without its threads and their placement: what the rows of one lock share, however crowded.
    [[nodiscard]] RowKey without_team() const { return without(sweeps::threads).without(sweeps::placement); }

    /// For a test that sleeps to deadlines.
    [[nodiscard]] Nanoseconds period() const;

    /// Whether threadlat chose the row's CPUs. The same row may then have other CPUs in another run.
    [[nodiscard]] bool had_its_cpus_chosen() const;
    /// Its load and its priority, where those are not the defaults.
    [[nodiscard]] Setting conditions() const;

    /// Without the CPUs, if threadlat chose them.
    [[nodiscard]] RowKey on_any_cpus() const;

    /// Whether the row belongs beside those of this setting. One with no lock, such as a counter's, belongs beside the
    /// locks whatever work those do.
    [[nodiscard]] bool is_at(const Setting& other) const;

    /// The rest of the key, which the rows along one sweep share.
    [[nodiscard]] RowKey without(const Sweep& sweep) const;

    bool operator==(const RowKey&) const = default;
    /// In the order of the CSV's columns.
    std::strong_ordering operator<=>(const RowKey& other) const;
};

/// The fewest settings that all these rows are at, in order.
std::vector<Setting> settings_of(const std::vector<RowKey>& keys);

std::uint64_t hash_of(const RowKey& key);
/// The same for all the metrics of one job.
std::uint64_t hash_of_job(const RowKey& key);

/// What tells this row from others of its test and metric: "near, gap 100us", "4 threads".
std::string describe_setting(const RowKey& key);

/// "wake.spin latency (near, gap 100us)"
std::string describe(const RowKey& key);

} // namespace threadlat
