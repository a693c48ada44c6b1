#pragma once

// A row as the columns of the CSV, which are also the keys of its JSON.

#include "core/model/results.h"

#include <functional>
#include <set>

namespace threadlat {

/// Text, or a number already written out. Empty where it does not apply.
struct Cell {
    std::string_view column;
    std::string text;
    bool is_number = false;
};

using Cells = std::vector<Cell>;

/// Takes output piece by piece.
using Sink = std::function<void(std::string_view)>;

/// The columns that start with `sweep_`, each with the tests that have it. They stand last in every table, and only
/// where a row has them.
using OwnSweeps = std::map<std::string, std::set<std::string>>;

void add_own_sweeps(OwnSweeps& own, const RowKey& key);

/// The cells point into `own`.
void add_own_cells(Cells& cells, const OwnSweeps& own, const RowKey& key);

/// Adds `load`, `priority` and `think_ns`.
void add_condition_cells(Cells& cells, const RowKey& key);

/// Adds the columns from `test` to `hold_ns`.
void add_key_cells(Cells& cells, const RowKey& key);

/// Replaces `cells` with the columns from `run` to `hold_ns`.
void set_leading_cells(Cells& cells, std::size_t run, const std::string& label, const RowKey& key);

/// The summary CSV of some results, as cells.
class SummaryColumns {
public:
    explicit SummaryColumns(const Results& results);

    /// A cell for each column, with no text.
    [[nodiscard]] Cells header() const;
    void each_row(const std::function<void(const Cells&)>& visit) const;

private:
    void fill(Cells& cells, std::size_t number, const RunHeader& run, const Row& row) const;

    const Results& results_;
    OwnSweeps own_sweeps_;
    std::set<std::string_view> own_figures_;
};

/// To a picosecond, with no trailing zeros.
std::string time_cell(std::optional<double> ns);

/// Four significant digits.
std::string ratio_cell(std::optional<double> ratio);

} // namespace threadlat
