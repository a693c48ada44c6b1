// The one summary of a file's runs. Every headline, finding, comparison, picture and export reads it, so they all agree
// on which runs count.
#pragma once

#include "core/analysis/distinct_runs.h"
#include "core/analysis/repeats.h"
#include "core/model/test_list.h"

#include <functional>

namespace threadlat {

/// One key over all the runs that have it. As a row, it is the pool of those that are used. Its key has no CPUs that
/// threadlat chose, since another run may have chosen others.
struct Measurement : Row {
    TestInfo test{};
    Repeats runs{};

    /// Whether advice may rest on it.
    [[nodiscard]] bool is_sound() const { return verdict.is_evidence() && figures[main_figure()] > 0; }

    /// Whether advice that says it is in doubt may rest on it. On a desktop in use, that beats no advice.
    [[nodiscard]] bool is_usable() const { return is_sound() || (verdict.tells_of_other_load() && ns() > 0); }

    /// Its main figure; zero if it has none.
    [[nodiscard]] double ns() const { return figures[main_figure()].value_or(0); }
};

/// It points into the results that it was made from.
struct Measurements {
    std::vector<DistinctRun> runs{};
    std::vector<Measurement> rows{};         ///< Without a map's pairs, in the order of the list of tests.
    std::vector<std::string> map_tests{};    ///< Those that have pairs, by name, with another tool's last.
    std::map<std::string, TestInfo> tests{}; ///< All that have rows or pairs.
    std::vector<Notice> warnings{};          ///< The file's, and those about runs that were left out.
    std::map<RowKey, std::size_t> row_places{};
    std::multimap<std::uint64_t, std::size_t> team_places{}; ///< By the hash of the key without its team.

    /// The earliest run that is pooled, which speaks for them all. An empty one if there is none.
    [[nodiscard]] const Run& lead() const;
    [[nodiscard]] const RunHeader& header() const { return lead().header; }
    [[nodiscard]] std::vector<const Run*> pooled_runs() const;

    /// Null if no run has it.
    [[nodiscard]] const Measurement* find(const RowKey& key) const;
    /// Null too if advice may not rest on it.
    [[nodiscard]] const Measurement* find_sound(const RowKey& key) const;

    /// The rows that differ from the key at most in their threads and their placement, in their order.
    [[nodiscard]] std::vector<const Measurement*> teams_like(const RowKey& key) const;

    /// Visits each pair of a map, with the lower CPU first. A large map has too many to keep a Measurement for each.
    void each_pair(std::string_view test, const std::function<void(CpuId, CpuId, const Repeats&)>& visit) const;
};

/// The known tests give the order, and their names and traits take the place of those in the file.
Measurements measurements_of(const Results& results, const TestList& known = {});
Measurements measurements_of(Results&& results, const TestList& known = {}) = delete;

} // namespace threadlat
