#pragma once

// Finds the block of numbers in a text that may also hold titles, commands and summaries.

#include "core/files/delimited.h"
#include "core/files/line_reader.h"
#include "platform/cpu.h"

#include <cmath>
#include <vector>

namespace threadlat {

/// No two CPUs are nearer than this, so a smaller number is something else.
inline constexpr double least_latency_ns = 4;

struct GridCell {
    enum class Kind : std::uint8_t { empty, blank, number, label, text };

    Kind kind = Kind::empty; ///< `blank` is a mark such as x; `label` is a CPU with a word, such as Core 3.
    double value = 0;
    bool is_whole = false; ///< Written with no fraction.

    [[nodiscard]] bool names_cpu() const {
        return kind == Kind::label || (kind == Kind::number && value == std::floor(value) && value >= 0);
    }
    [[nodiscard]] bool has_latency() const { return kind == Kind::number && value > 0; }

    // Each throws std::runtime_error if the cell is something else. A blank cell has a latency of zero.
    [[nodiscard]] CpuId cpu(std::size_t line) const;
    [[nodiscard]] double latency(std::size_t line, std::size_t column) const;
};

struct GridRow {
    std::size_t line = 0;
    std::vector<GridCell> cells; ///< Up to the last that is not empty.
    std::size_t width = 0;       ///< With the empty ones after that.
};

struct Grid {
    std::vector<GridRow> rows;               ///< Those of delimiters alone too, since a triangle has such rows.
    std::string title{};                     ///< All the text above them, and the first of them, in lower case.
    std::vector<std::string> column_names{}; ///< The cells of the last line of text above them.
    bool aligned = false;                    ///< By blanks, so that empty cells have left no trace.
    bool more_follows = false;               ///< Another block of numbers.
    bool ends_abruptly = false;
    bool is_cut_off = false; ///< It goes on past the lines that a matrix could need.
    std::string heading{};   ///< The last line of the title, and the one above it.
    /// What is wrong with the line that ended the block, if that looks like a row with a bad cell.
    std::optional<std::runtime_error> bad_row;
};

/// Throws std::runtime_error if there is none.
Grid find_grid(LineReader& lines);

/// Without a console's colours, Markdown's bold and code marks, and the spread in "52±3".
std::string plain_text(std::string_view line);

/// The number in "Core 3" or "cpu3".
std::optional<double> cpu_label(std::string_view cell);

/// The number as the file's decimal mark has it. Throws std::runtime_error if the file leaves that in doubt.
double settled(const DecimalMark& mark, const WrittenNumber& number, std::size_t line, std::size_t column);

} // namespace threadlat
