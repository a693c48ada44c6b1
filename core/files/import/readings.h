// The ways to read a grid of numbers as a map. Each shape that tools write is tried, and those that fit are ranked.
#pragma once

#include "core/files/import/matrix_grid.h"
#include "core/model/notice.h"
#include "platform/cpu.h"

namespace threadlat {

struct Reading {
    CpuList cpus{};
    std::vector<double> cells{}; ///< Row by row, with both directions and the diagonal. Zero where there is none.
    bool has_numbers = true;     ///< Whether the file gave the CPUs' numbers.
    bool lacks_a_row = false;    ///< The one that a triangle leaves empty.
    bool is_list = false;        ///< Whether the file has a row for each pair.
    std::vector<Notice> warnings{};

    /// Makes the cells for its CPUs. Throws std::runtime_error if no map can have so many.
    void make_room(std::size_t line);

    [[nodiscard]] double at(std::size_t from, std::size_t to) const { return cells[(from * cpus.size()) + to]; }
};

/// From `first` on, the column whose name says that it has the typical latency.
std::optional<std::size_t> latency_column_in(const std::vector<std::string>& names, std::size_t first);

/// Throws std::runtime_error with the cause and the line.
Reading best_reading(Grid grid);

} // namespace threadlat
