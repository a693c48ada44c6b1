// What one side's runs say of one row, or of one group of a map's pairs. Every run with figures counts, disturbed or
// not, since the disturbance may be the very change.
#pragma once

#include "core/analysis/repeats.h"

#include <map>
#include <set>

namespace threadlat {

struct RunValue {
    const Run* run = nullptr;
    std::size_t sitting = 0;
    double ns = 0;
};

class RunSeries {
public:
    /// Takes a measurement, or one more pair of the group.
    void add(const Repeats& repeats);

    /// Of each run that has the figure, in the order of time. For several pairs, it is their median.
    [[nodiscard]] std::vector<RunValue> by_run(Figure figure) const;
    [[nodiscard]] std::vector<double> values(Figure figure) const;

    /// Empty if no run has the figure.
    [[nodiscard]] std::optional<double> mean_of(Figure figure) const;

    [[nodiscard]] bool is_measured() const { return !runs_.empty(); }
    [[nodiscard]] bool has_failed() const { return has_failed_; }

    // In a group of pairs, these count each pair in each run.
    /// Those that were skipped, that failed, or that measured something else than the rest.
    [[nodiscard]] const Omissions& missing() const { return missing_; }
    /// Those with too few samples for the figure.
    [[nodiscard]] Omissions lacking(Figure figure) const;
    /// Those that ran beside other load.
    [[nodiscard]] const Omissions& disturbed() const { return disturbed_; }
    /// Those that are suspect for any other reason.
    [[nodiscard]] const Omissions& doubtful() const { return doubtful_; }

    [[nodiscard]] double resolution_ns() const { return resolution_ns_; }
    [[nodiscard]] std::string relation() const { return relations_.size() == 1 ? relations_.begin()->text() : ""; }

    /// Whether both were measured in one way, as far as they say.
    [[nodiscard]] bool has_method_of(const RunSeries& other) const;

private:
    struct RowsOfRun {
        RunValue run{};
        std::vector<const Row*> rows{};
    };

    void add_run(const RunRow& one);

    std::map<std::size_t, RowsOfRun> runs_; ///< By their places in time.
    bool has_failed_ = false;
    Omissions missing_;
    Omissions disturbed_;
    Omissions doubtful_;
    double resolution_ns_ = 0;
    std::optional<double> method_;
    std::optional<double> threshold_;
    std::set<Word> relations_;
};

} // namespace threadlat
