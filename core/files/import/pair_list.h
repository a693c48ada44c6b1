// A map that has a row for each pair: two CPUs, and their latency.
#pragma once

#include "core/files/import/readings.h"

#include <map>

namespace threadlat {

class PairList {
public:
    /// A pair may come several times, and then its median counts. Throws std::runtime_error for a cell that does not
    /// fit.
    void add(const GridCell& a, const GridCell& b, const GridCell& latency, std::size_t line, std::size_t column);

    /// Throws std::runtime_error if there are too few pairs, or too many CPUs.
    [[nodiscard]] Reading reading();

private:
    std::vector<std::pair<std::pair<CpuId, CpuId>, double>> pairs_;
    std::size_t last_line_ = 0;
};

struct TitledReading {
    Reading reading;
    std::string title; ///< The text above it and the name of its latency's column, in lower case.
};

/// Reads a list whose header names its columns, whatever others stand between them and however long it is. Empty if
/// there is no such header, and then it has taken nothing from `lines`.
std::optional<TitledReading> read_pair_table(LineReader& lines);

} // namespace threadlat
