// What one side's runs say of one row, or of one group of a map's pairs: a value for each run.
#pragma once

#include "core/analysis/repeats.h"

#include <set>

namespace threadlat {

struct RunValue {
    const Run* run = nullptr;
    double ns = 0;
    std::size_t sitting = 0;
    const Figures* figures = nullptr; ///< Of its row, or of the first of its pairs.
};

class RunSeries {
public:
    explicit RunSeries(Figure stat = Figure::p50) : stat_(stat) {}

    /// Takes a measurement, or one more pair of the group.
    void add(const Repeats& repeats);

    /// Of each run that has the statistic. For several pairs, that is their median.
    [[nodiscard]] std::vector<RunValue> by_run() const;
    [[nodiscard]] std::vector<double> values() const;

    [[nodiscard]] bool is_measured() const { return used_ != 0; }
    [[nodiscard]] bool has_failed() const { return failure_.has_value(); }

    /// A failure, or the doubt that most of the group has. Otherwise it is ok.
    [[nodiscard]] Verdict verdict() const;

    /// In a group of pairs, it counts each pair in each run, and counts suspect pairs too.
    [[nodiscard]] const Omissions& left_out() const { return left_out_; }

    /// The share of the runs that were used and have too few samples for the statistic.
    [[nodiscard]] double lacking_share() const;

    [[nodiscard]] bool has_runs_apart() const { return has_runs_apart_; }
    [[nodiscard]] bool is_mostly_beside_load() const { return used_ != 0 && 2 * beside_load_ >= used_; }
    [[nodiscard]] double resolution_ns() const { return resolution_ns_; }
    [[nodiscard]] std::string relation() const { return relations_.size() == 1 ? relations_.begin()->text() : ""; }

    /// Whether both were measured in one way, as far as they say.
    [[nodiscard]] bool has_method_of(const RunSeries& other) const;

private:
    void add_run(const RunRow& one);

    Figure stat_;
    std::vector<RunValue> runs_; ///< In the order in which they came, with no figure yet.
    std::map<const Run*, std::vector<double>> values_;
    std::size_t used_ = 0;
    std::size_t lacking_ = 0;
    std::size_t beside_load_ = 0;
    std::size_t members_ = 0;
    std::size_t doubtful_members_ = 0;
    Verdict doubt_;
    std::optional<Verdict> failure_;
    Omissions left_out_;
    bool has_runs_apart_ = false;
    double resolution_ns_ = 0;
    std::optional<double> method_;
    std::optional<double> threshold_;
    std::set<Word> relations_;
};

} // namespace threadlat
