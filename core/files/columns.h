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
OwnSweeps own_sweeps_of(const Results& results);

/// The cells point into `own`.
void add_own_cells(Cells& cells, const OwnSweeps& own, const RowKey& key);

/// Adds `load`, `priority` and `think_ns`.
void add_condition_cells(Cells& cells, const RowKey& key);

/// What each row repeats of its run, so that rows from many machines can share one table.
struct RunColumns {
    RunColumns(std::size_t run, const RunHeader& header);

    std::size_t number;
    std::string label;
    std::string started;
    std::string cpu_model;
    std::string kernel;
};

/// Adds the columns from `test` to `hold_ns`.
void add_key_cells(Cells& cells, const RowKey& key);

/// Replaces `cells` with the columns from `run` to `hold_ns`.
void set_leading_cells(Cells& cells, std::size_t run, const std::string& label, const RowKey& key);

/// Replaces `cells` with all the columns.
void set_row_cells(Cells& cells, const RunColumns& run, const Row& row, const OwnSweeps& own);

/// To a picosecond, with no trailing zeros.
std::string time_cell(std::optional<double> ns);

/// Four significant digits.
std::string ratio_cell(std::optional<double> ratio);

} // namespace threadlat
