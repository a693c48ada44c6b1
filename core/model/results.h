#pragma once

#include "core/model/hash_set.h"
#include "core/model/records.h"

#include <deque>
#include <map>

namespace threadlat {

struct Run {
    RunHeader header{};
    std::optional<Calibration> calibration{};
    std::deque<Row> rows{}; ///< In order of first appearance. A deque, so that rows stay where they are.
    Stalls stalls{};
    bool complete = false;
    std::string busy_program{}; ///< As in RunEnd.
    std::uint32_t number_in_csv = 0;

    /// The header's facts, with the CPU and the clock.
    [[nodiscard]] Facts machine() const;
};

/// In rising order.
CpuList isolated_cpus(const Facts& machine);

Notice repeated_runs_warning();

/// Everything that one file or one press of Run holds.
struct Results {
    std::deque<Run> runs{};
    std::vector<Notice> warnings{};

    /// Ignores a warning that is there already, or whose code is there several times.
    void warn(Notice warning);
    [[nodiscard]] bool has_warning(NoticeCode::Known code) const;
    /// Of the first run; empty if there is none.
    [[nodiscard]] const RunHeader& header() const;
    [[nodiscard]] bool has_failures() const;
    /// Whether any run watched for stalls, and says when they came. A CSV does not.
    [[nodiscard]] bool has_stall_logs() const;
};

/// Builds Results from records, the same way whether they come live or from a file.
class Fold {
public:
    /// Throws std::runtime_error for a record that cannot stand where it does.
    void add(Record&& record);
    /// Call when no more records will come: it marks a run that has no end.
    void finish();

    [[nodiscard]] const Results& results() const { return results_; }
    [[nodiscard]] Results& results() { return results_; }

private:
    struct OpenRow {
        Row* row = nullptr;
        Slice total;
    };

    void add_slice(Slice&& slice);
    void close_run(bool complete);

    Results results_;
    bool in_run_ = false;
    bool loaded_ = false; ///< Whether this run has warned of other load.
    Layout layout_;
    std::map<RowKey, OpenRow> open_;
    HashSet closed_; ///< Hashes of the keys of finished rows.
};

} // namespace threadlat
