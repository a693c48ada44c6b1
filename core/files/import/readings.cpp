#include "core/files/import/readings.h"

#include "core/files/import/pair_list.h"
#include "core/model/row_key.h"
#include "core/text/words.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <span>

namespace threadlat {
namespace {

using Kind = GridCell::Kind;
using Rows = std::span<const GridRow>;

/// Where a row's values stand.
enum class Shape : std::uint8_t {
    in_columns,       ///< Each in its CPU's column: a square, or a triangle with its gaps.
    lower_triangle,   ///< The same, without the first row, which would be empty.
    upper_triangle,   ///< Without the gaps before the values, and perhaps without the last row.
    without_diagonal, ///< Aligned by blanks, so that the empty diagonal has left no trace.
};

/// Whether the first row, and the first column, are taken as CPUs' numbers.
struct Frame {
    bool header = false;
    bool labels = false;
};

GridCell cell_at(const GridRow& row, std::size_t column) {
    return column < row.cells.size() ? row.cells[column] : GridCell{};
}

CpuList named_cpus(Rows rows, Frame frame) {
    const GridRow& top = rows.front();
    CpuList cpus;
    const auto add = [&cpus](const GridCell& cell, std::size_t line) {
        if (std::ranges::count(cpus, cell.cpu(line)) != 0) {
            throw error_at(line, fmt::format("CPU {} is named twice", cell.value));
        }
        cpus.push_back(cell.cpu(line));
    };
    if (frame.header) {
        for (const GridCell& cell :
             std::span(top.cells).subspan(cell_at(top, 0).names_cpu() || top.cells.empty() ? 0 : 1)) {
            add(cell, top.line);
        }
    } else if (frame.labels) {
        std::ranges::for_each(rows, [&add](const GridRow& row) { add(cell_at(row, 0), row.line); });
    }
    return cpus;
}

/// Reads the rows in one frame and shape. Throws std::runtime_error where they do not fit it.
class Matrix {
public:
    Matrix(const Grid& grid, Rows rows, Frame frame, Shape shape)
        : grid_(grid), body_(rows.subspan(frame.header ? 1 : 0)), skipped_(frame.labels ? 1 : 0), shape_(shape),
          reading_{.cpus = named_cpus(rows, frame), .has_numbers = frame.header || frame.labels} {
        if (body_.empty()) {
            throw error_at(rows.front().line, "no rows follow the header");
        }
        if (!reading_.has_numbers) {
            reading_.cpus.resize(count_cpus());
            std::iota(reading_.cpus.begin(), reading_.cpus.end(), CpuId{0});
        }
        reading_.make_room(rows.front().line);
        for (std::size_t index = 0; index < body_.size(); ++index) {
            read_row(body_[index], place_of(index));
        }
        check_complete();
    }

    [[nodiscard]] Reading reading() && { return std::move(reading_); }

private:
    [[nodiscard]] std::size_t size() const { return reading_.cpus.size(); }
    [[nodiscard]] std::span<const GridCell> values(const GridRow& row) const {
        return std::span(row.cells).subspan(std::min(skipped_, row.cells.size()));
    }

    [[nodiscard]] std::size_t count_cpus() const {
        const auto first = values(body_.front());
        if (shape_ == Shape::in_columns) {
            return std::max(body_.size(), first.size());
        }
        if (shape_ == Shape::upper_triangle) {
            return first.size() + (cell_at(body_.front(), 0).has_latency() ? 1 : 0);
        }
        return body_.size() + (shape_ == Shape::lower_triangle ? 1 : 0);
    }

    std::size_t place_of(std::size_t index) {
        const GridRow& row = body_[index];
        std::size_t place = index + (shape_ == Shape::lower_triangle ? 1 : 0);
        if (skipped_ != 0) {
            const CpuId cpu = cell_at(row, 0).cpu(row.line);
            place = static_cast<std::size_t>(std::ranges::find(reading_.cpus, cpu) - reading_.cpus.begin());
            if (place == size() || has_row_.contains(place)) {
                throw error_at(row.line, fmt::format("CPU {} has a row already, or is not in the header", cpu));
            }
        } else if (place >= size()) {
            throw error_at(row.line, fmt::format("a matrix of {} CPUs has no place for this row", size()));
        }
        has_row_.insert(place);
        return place;
    }

    void read_row(const GridRow& row, std::size_t place) {
        const auto cells = values(row);
        const bool is_full = shape_ == Shape::in_columns || shape_ == Shape::lower_triangle;
        const bool has_diagonal = cells.size() == size() - place;
        const bool fits =
            is_full || (shape_ == Shape::without_diagonal
                            ? cells.size() + 1 == size()
                            : cells.size() + 1 + place >= size() && cells.size() + (has_diagonal ? 0 : 1) <= size());
        for (std::size_t index = 0; index < cells.size(); ++index) {
            std::size_t column = index;
            if (shape_ == Shape::upper_triangle) {
                column = size() - cells.size() + index;
            } else if (shape_ == Shape::without_diagonal && index >= place) {
                ++column;
            }
            const bool is_outside =
                column >= size() ||
                (shape_ == Shape::lower_triangle && column >= place && cells[index].has_latency()) ||
                (shape_ == Shape::upper_triangle && column <= place && cells[index].has_latency());
            if (!fits || (is_outside && cells[index].kind == Kind::number)) {
                throw error_at(row.line, fmt::format("it has {}, which does not fit this row of the matrix",
                                                     count_of(cells.size(), "value")));
            }
            if (!is_outside) {
                reading_.cells[(place * size()) + column] = cells[index].latency(row.line, index);
            }
        }
    }

    [[nodiscard]] bool is_empty(std::size_t from, bool upper) const {
        return std::ranges::all_of(
            std::span(reading_.cells)
                .subspan((from * size()) + (upper ? from + 1 : 0), upper ? size() - from - 1 : from),
            [](double ns) { return ns == 0; });
    }

    void check_complete() {
        const GridRow& last = body_.back();
        const auto cut_short = [&last](const std::string& how) {
            return error_at(last.line, "the matrix is cut short: " + how);
        };
        const bool lower = is_empty(0, true) && is_empty(1, true);
        const bool upper = is_empty(*has_row_.rbegin(), false) && body_.size() > 1;
        // Only the row that a triangle leaves empty may be absent.
        const bool lacks_empty_row = (lower && !has_row_.contains(0)) || (upper && !has_row_.contains(size() - 1));
        if (has_row_.size() + (lacks_empty_row ? 1 : 0) < size()) {
            throw cut_short(fmt::format("it has {} CPUs and ends after {}", size(), count_of(body_.size(), "row")));
        }
        reading_.lacks_a_row = has_row_.size() < size();
        // An editor may have dropped the empty diagonal from the last line, but then that line has its ending.
        const std::size_t width = last.width - std::min(skipped_, last.width);
        const bool padded = body_.size() > 2 && body_.front().width == body_[body_.size() - 2].width;
        const bool lacks_cells = width + (padded && grid_.ends_abruptly && !grid_.aligned ? 0 : 1) < size();
        const bool is_too_narrow = width + 1 < size();
        if (!upper && (is_too_narrow || (lacks_cells && (!padded || last.width < body_.front().width)))) {
            throw cut_short(fmt::format("this row has {} where {} belong", count_of(width, "cell"), size()));
        }
        // Only its empty columns tell how long a triangle was, and a spreadsheet may have added a few.
        constexpr std::size_t most_spare_columns = 3;
        if (const std::size_t columns = body_.front().width - skipped_; lower && columns > size()) {
            const std::string how = fmt::format("it has {} columns and rows for {} CPUs", columns, size());
            if (grid_.bad_row || columns > size() + most_spare_columns) {
                throw cut_short(how);
            }
            reading_.warnings.push_back(
                {.code = warnings::spare_columns,
                 .text = fmt::format("The matrix may be cut short after line {}: {}.", last.line, how)});
        }
    }

    const Grid& grid_;
    Rows body_;
    std::size_t skipped_; ///< Cells before each row's values.
    Shape shape_;
    Reading reading_;
    std::set<std::size_t> has_row_;
};

/// A list whose header, if it has one, does not say where its CPUs are. They must then come first.
Reading read_pair_list(const Grid& grid, Rows rows) {
    constexpr std::size_t after_the_cpus = 2;
    const std::optional<std::size_t> named = latency_column_in(grid.column_names, after_the_cpus);
    const std::size_t column = named.value_or(after_the_cpus);
    PairList list;
    std::set<std::pair<double, double>> seen;
    for (const GridRow& row : rows) {
        if (!named && row.cells.size() != 3) {
            throw error_at(row.line, "it is not two CPUs and a latency");
        }
        list.add(cell_at(row, 0), cell_at(row, 1), cell_at(row, column), row.line, column);
        seen.emplace(cell_at(row, 0).value, cell_at(row, 1).value);
    }
    // Small matrices of whole numbers, one after the other, would pass for a list that repeats its pairs.
    if (2 * seen.size() <= rows.size() && !named) {
        throw error_at(rows.back().line, "most pairs come twice; give the list the header cpu_a,cpu_b,latency_ns");
    }
    return list.reading();
}

/// How many pairs there are that no map would have. Taking CPUs' numbers for latencies, or the reverse, makes many.
int oddness(const Reading& reading) {
    const std::size_t n = reading.cpus.size();
    int odd = 0;
    for (std::size_t a = 0; a < n; ++a) {
        odd += reading.at(a, a) > 0 ? 1 : 0;
        for (std::size_t b = a + 1; b < n; ++b) {
            const double most = std::max(reading.at(a, b), reading.at(b, a));
            const double least = std::min(reading.at(a, b), reading.at(b, a));
            odd += most < least_latency_ns || (least > 0 && most > 1.5 * least) ? 1 : 0;
        }
    }
    return odd;
}

/// Tells a column of CPU numbers (0, 2, 4) from one of latencies (41, 43, 88). CPU numbers rise in equal steps, or are
/// the file's only integers.
bool look_like_cpus(const Reading& reading) {
    const CpuList& cpus = reading.cpus;
    const auto is_uneven = [&cpus](CpuId a, CpuId b) { return b - a != cpus[1] - cpus[0]; };
    const bool have_fractions = std::ranges::any_of(reading.cells, [](double ns) { return ns != std::floor(ns); });
    return cpus.size() > 2 && std::ranges::is_sorted(cpus) &&
           (have_fractions || std::ranges::adjacent_find(cpus, is_uneven) == cpus.end());
}

/// The best of the readings of these rows that fit.
class ShapeSearch {
public:
    ShapeSearch(const Grid& grid, Rows rows) {
        const GridRow& top = rows.front();
        const bool must_have_header = cell_at(top, 0).kind == Kind::text || cell_at(top, 1).kind == Kind::label;
        const Kind corner = cell_at(top, 0).kind;
        // In the usual matrix without numbers, the corner is the first cell of the diagonal.
        corner_is_diagonal_ = rows.size() > 1 && corner == cell_at(rows[1], 1).kind && !cell_at(top, 0).has_latency();
        corner_is_empty_ = corner == Kind::empty;
        corner_opens_a_row_ = cell_at(top, 0).has_latency() && top.cells.size() > 1;
        has_marks_ = std::ranges::any_of(
            rows, [](const GridRow& row) { return !std::ranges::all_of(row.cells, &GridCell::has_latency); });
        for (const Frame frame : {Frame{false, false}, Frame{true, true}, Frame{true, false}, Frame{false, true}}) {
            for (const Shape shape :
                 {Shape::in_columns, Shape::lower_triangle, Shape::upper_triangle, Shape::without_diagonal}) {
                if ((frame.header || !must_have_header) && (grid.aligned || shape != Shape::without_diagonal)) {
                    enter([&] { return Matrix(grid, rows, frame, shape).reading(); });
                }
            }
        }
        enter([&] { return read_pair_list(grid, rows); });
    }

    /// Lower is better.
    [[nodiscard]] int rank() const { return best ? least_oddness_ : std::numeric_limits<int>::max(); }

    std::optional<Reading> best;
    std::optional<std::runtime_error> first_error;

private:
    void enter(const std::function<Reading()>& read) {
        try {
            judge(read());
        } catch (const std::runtime_error& error) {
            first_error = first_error.value_or(error);
        }
    }

    void judge(Reading reading) {
        const int odd = oddness(reading);
        if (!best || odd < least_oddness_) {
            best = std::move(reading);
            least_oddness_ = odd;
            return;
        }
        const bool marks_diagonal = corner_is_diagonal_ && !corner_is_empty_;
        if (odd > least_oddness_ || best->has_numbers || !reading.has_numbers ||
            !std::ranges::is_sorted(reading.cpus)) {
            return;
        }
        // No tool marks only part of the diagonal.
        const bool explains_marks = corner_opens_a_row_ && has_marks_ && !reading.lacks_a_row;
        if (explains_marks && look_like_cpus(reading)) {
            best = std::move(reading);
            return;
        }
        const bool numbers_win = explains_marks || look_like_cpus(reading) ||
                                 (corner_is_empty_ && (!corner_is_diagonal_ || reading.cpus.size() > 3));
        if (numbers_win) {
            best = std::move(reading);
        }
        if (numbers_win || !marks_diagonal) {
            best->warnings.push_back(
                {.code = warnings::cpus_guessed,
                 .text = fmt::format(
                     "The first row or column could be CPU numbers or latencies, and is taken as {}. To settle it, "
                     "give the matrix a header of CPU numbers with cpu in its corner.",
                     numbers_win ? "CPU numbers" : "latencies")});
        }
    }

    int least_oddness_ = 0;
    bool corner_is_diagonal_ = false;
    bool corner_is_empty_ = false;
    bool has_marks_ = false;          ///< Cells that are empty, zero or the like.
    bool corner_opens_a_row_ = false; ///< It is a number, and more follows it.
};

std::size_t first_filled(const GridRow& row) {
    const auto is_filled = [](const GridCell& cell) { return cell.kind != Kind::empty; };
    return static_cast<std::size_t>(std::ranges::find_if(row.cells, is_filled) - row.cells.begin());
}

/// Drops the empty rows and columns around the numbers. A lower triangle just as its tool wrote it keeps its rows of
/// nothing but delimiters, since each is a CPU.
void trim_margins(std::vector<GridRow>& rows) {
    while (rows.back().cells.empty()) {
        rows.pop_back();
    }
    const GridRow& top = *std::ranges::find_if(rows, [](const GridRow& row) { return !row.cells.empty(); });
    if (cell_at(top, 0).kind == Kind::empty && cell_at(top, 1).kind == Kind::text) { // An index, as pandas writes one.
        for (GridRow& row : rows) {
            if (!row.cells.empty()) {
                row.cells.front() = {};
            }
        }
    }
    const std::size_t n = rows.back().width;
    if (rows.size() >= n && rows.back().cells.size() + 1 == n) {
        const auto first = rows.end() - static_cast<std::ptrdiff_t>(n);
        const auto is_in_place = [&](const GridRow& row) {
            return row.width == n && std::ssize(row.cells) <= &row - &*first;
        };
        if (std::all_of(rows.begin(), first, [](const GridRow& row) { return row.cells.empty(); }) &&
            std::all_of(first, rows.end(), is_in_place)) {
            rows.erase(rows.begin(), first);
            return;
        }
    }
    std::erase_if(rows, [](const GridRow& row) { return row.cells.empty(); });
    const std::size_t margin = first_filled(std::ranges::min(rows, {}, first_filled));
    for (GridRow& row : rows) {
        row.cells.erase(row.cells.begin(), row.cells.begin() + static_cast<std::ptrdiff_t>(margin));
        row.width -= margin;
    }
}

/// A second matrix would begin with a row like the first: the same name, and the same gaps. In a table with no gap,
/// every row would.
bool could_begin_again(const GridRow& row, const GridRow& first) {
    return !std::ranges::all_of(first.cells, &GridCell::has_latency) &&
           std::ranges::equal(row.cells, first.cells, [](const GridCell& a, const GridCell& b) {
               return a.has_latency() == b.has_latency() && (a.kind != Kind::label || a.value == b.value);
           });
}

} // namespace

void Reading::make_room(std::size_t line) {
    if (cpus.size() < 2 || cpus.size() > most_cpus_in_a_map) {
        throw error_at(line,
                       fmt::format("a map needs from 2 to {} CPUs, and this has {}", most_cpus_in_a_map, cpus.size()));
    }
    cells.resize(cpus.size() * cpus.size());
}

std::optional<std::size_t> latency_column_in(const std::vector<std::string>& names, std::size_t first) {
    for (const std::string_view word : {"median", "p50", "mean", "avg", "average", "latency", "time", "value", "ns"}) {
        for (std::size_t column = first; column < names.size(); ++column) {
            if (lower_case(names[column]).find(word) != std::string::npos) {
                return column;
            }
        }
    }
    return std::nullopt;
}

Reading best_reading(Grid grid) {
    constexpr std::size_t most_tries = 4;
    trim_margins(grid.rows);
    const Rows rows = grid.rows;
    ShapeSearch search(grid, rows);
    // The first rows of a list of pairs can pass for a small matrix, so a list that fits as a whole is never split.
    if (search.best && search.best->is_list) {
        if (grid.is_cut_off) {
            throw error_at(rows.back().line, "a list this long needs a header such as cpu_a,cpu_b,latency_ns");
        }
        if (search.best->cpus.size() < rows.size()) {
            return std::move(*search.best);
        }
    }
    for (std::size_t count = 2, tries = 0; 2 * count <= rows.size() + 1 && tries < most_tries && search.rank() > 0;
         ++count) {
        if (!could_begin_again(rows[count], rows.front())) {
            continue;
        }
        ++tries;
        if (ShapeSearch first(grid, rows.first(count)); first.rank() < search.rank()) {
            search = std::move(first);
            grid.more_follows = true;
        }
    }
    if (!search.best) {
        throw std::runtime_error(fmt::format(
            "{}.{} A map is a square or a triangle of times, with rows such as 20,,81, or a list of pairs under the "
            "header cpu_a,cpu_b,latency_ns. Samples need a unit in their header, as in latency_ns",
            grid.bad_row.value_or(search.first_error.value()).what(),
            grid.aligned ? " If a terminal has wrapped its rows, join them again." : ""));
    }
    if (grid.more_follows) {
        search.best->warnings.push_back(
            {.code = warnings::several_matrices, .text = "The file holds several matrices. Only the first is read."});
    }
    return std::move(*search.best);
}

} // namespace threadlat
