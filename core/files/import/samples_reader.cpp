#include "core/files/import/samples_reader.h"

#include "core/files/delimited.h"
#include "core/files/import/matrix_grid.h"
#include "core/model/row_figures.h"
#include "core/text/unicode.h"
#include "core/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

constexpr std::size_t lines_above_samples = 40;
constexpr std::size_t rows_to_judge_by = 200;
constexpr std::size_t most_columns_of_times = 256;
constexpr double longest_sample_ns = 1e15;

using Texts = std::vector<std::string>;

struct TimeColumn {
    std::size_t place = 0;
    std::string name{};
    double ns_in_its_unit = 1;
    HistogramSum samples{};
};

/// Empty unless the title's last word is a unit.
std::optional<TimeColumn> time_column(std::string_view title, std::size_t place) {
    constexpr auto units = std::to_array<std::pair<std::string_view, double>>({{"ns|nsec|nanoseconds", 1},
                                                                               {"us|µs|μs|usec|microseconds", 1e3},
                                                                               {"ms|msec|milliseconds", 1e6},
                                                                               {"s|sec|seconds", 1e9}});
    std::string text = lower_case(printable(title));
    std::ranges::replace_if(
        text, [](char letter) { return std::string_view("_()[]#,;*?").find(letter) != std::string_view::npos; }, ' ');
    std::vector<std::string_view> words = split(text, ' ');
    std::erase(words, "");
    for (const auto& [spellings, ns] : units) {
        if (!words.empty() && std::ranges::count(split(spellings, '|'), words.back()) != 0) {
            const bool has_underscores = title.find('_') != std::string_view::npos;
            const std::string name =
                fmt::format("{}", fmt::join(words.begin(), words.end() - 1, has_underscores ? "_" : "-"));
            const bool is_a_rate = words.size() > 1 && (words.end()[-2] == "per" || words.end()[-2].ends_with('/'));
            return is_a_rate ? std::nullopt
                             : std::optional(TimeColumn{
                                   .place = place, .name = name.empty() ? "time" : name, .ns_in_its_unit = ns});
        }
    }
    return std::nullopt;
}

bool has_a_unit(const std::string& title) { return time_column(title, 0).has_value(); }

/// The first rows of a table, and the line above them.
struct TableTop {
    char delimiter = ';';
    std::size_t lines_before_the_rows = 0;
    Texts titles{};
    std::vector<Texts> rows{};
};

bool is_a_remark(std::string_view line) {
    return trim(line).empty() || trim(line).starts_with('#') || trim(line).starts_with("```");
}

Texts cells_of(std::string_view line, char delimiter) {
    Texts cells = split_cells(line, delimiter).value_or(Texts{std::string(line)});
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

/// Whether these are a header's cells, and no CPUs, no sentence, and no cells that another delimiter would split.
bool are_titles(const Texts& titles, char delimiter) {
    return !titles.empty() && std::ranges::none_of(titles, [&](const std::string& title) {
        const bool is_only_numbers = !title.empty() && title.find_first_not_of("0123456789.,- \t") == std::string::npos;
        const bool is_a_bare_unit = time_column(title, 0) && title.size() <= std::string_view("(usec)").size() &&
                                    title.find('_') == std::string::npos;
        return is_only_numbers || read_number(title) || cpu_label(title) || (delimiter == ' ' && is_a_bare_unit) ||
               (titles.size() == 1 && title.find_first_of(",\t|") != std::string::npos);
    });
}

/// Empty unless the line is titles, over rows of numbers that are no wider than it.
std::optional<TableTop> table_under(LineReader& lines, std::size_t header, char delimiter) {
    TableTop top{.delimiter = delimiter,
                 .lines_before_the_rows = header + 1,
                 .titles = cells_of(*lines.peek(header), delimiter)};
    const auto is_a_number = [](const std::string& cell) { return read_number(cell).has_value(); };
    if (!are_titles(top.titles, delimiter)) {
        return std::nullopt;
    }
    std::size_t with_numbers = 0;
    for (std::size_t ahead = header + 1; ahead <= header + rows_to_judge_by && lines.peek(ahead) != nullptr; ++ahead) {
        if (!is_a_remark(*lines.peek(ahead))) {
            const Texts& cells = top.rows.emplace_back(cells_of(*lines.peek(ahead), delimiter));
            const bool has_a_number = std::ranges::any_of(cells, is_a_number);
            const bool hides_cells =
                !has_a_number && lines.peek(ahead)->find_first_of(",\t|") != std::string::npos && cells.size() == 1;
            if (cells.size() > top.titles.size() || hides_cells) {
                return std::nullopt;
            }
            with_numbers += has_a_number ? 1U : 0U;
        }
    }
    const bool next_is_the_header = !top.rows.empty() && !top.rows.front().empty() &&
                                    time_column(top.rows.front().back(), 0) &&
                                    !is_digit(top.rows.front().back().front());
    return with_numbers != 0 && 2 * with_numbers >= top.rows.size() && !next_is_the_header ? std::optional(top)
                                                                                           : std::nullopt;
}

/// Whether it is numbers only, in more rows than a matrix of its width has, and no list of pairs.
bool is_no_map(const TableTop& top) {
    constexpr std::size_t width_of_a_list_of_pairs = 3;
    const auto is_full = [&top](const Texts& row) {
        return row.size() == top.titles.size() &&
               std::ranges::all_of(row, [](const std::string& cell) { return read_number(cell).has_value(); });
    };
    return top.rows.size() > top.titles.size() + 1 && top.titles.size() != width_of_a_list_of_pairs &&
           std::ranges::all_of(top.rows, is_full);
}

[[noreturn]] void refuse_lack_of_unit(const std::string& what) {
    throw std::runtime_error(
        what + ". For samples, end each column's header in ns, us, ms or s, as in latency_ns or frame (ms)");
}

std::optional<TableTop> find_table(LineReader& lines) {
    constexpr std::size_t longest_titles = 65'536;
    std::optional<TableTop> without_units;
    for (std::size_t header = 0;
         header < lines_above_samples && lines.peek(header) != nullptr && lines.peek(header)->size() < longest_titles;
         ++header) {
        for (const char delimiter : delimiters) {
            const auto top = table_under(lines, header, delimiter);
            if (top && std::ranges::any_of(top->titles, has_a_unit)) {
                return top;
            }
            if (top && !without_units && is_no_map(*top)) {
                without_units = top;
            }
        }
    }
    if (without_units) {
        refuse_lack_of_unit(fmt::format("the column {} has no unit", in_quotes(without_units->titles.back())));
    }
    const auto is_one_number = [&lines](std::size_t ahead) {
        return lines.peek(ahead) != nullptr && to_number(trim(*lines.peek(ahead)));
    };
    if (is_one_number(0) && is_one_number(1) && is_one_number(2)) {
        refuse_lack_of_unit("its column of numbers has no header, and so no unit");
    }
    return std::nullopt;
}

/// Whether the column tells when each sample was taken, beside another that tells how long it took.
bool holds_timestamps(const TimeColumn& column, const TableTop& top) {
    constexpr std::array<std::string_view, 4> usual_names{"t", "time", "timestamp", "elapsed"};
    std::vector<double> values;
    for (const Texts& row : top.rows) {
        if (const auto number = column.place < row.size() ? read_number(row[column.place]) : std::nullopt) {
            values.push_back(number->value);
        }
    }
    return std::ranges::count(usual_names, column.name) != 0 && std::ranges::is_sorted(values) &&
           std::ranges::count_if(top.titles, has_a_unit) > 1;
}

class SamplesReader {
public:
    explicit SamplesReader(TableTop top) : top_(std::move(top)), mark_(top_.titles.size() > 1 ? top_.delimiter : ',') {
        Texts others;
        for (std::size_t place = 0; place < top_.titles.size(); ++place) {
            if (auto column = time_column(top_.titles[place], place); column && !holds_timestamps(*column, top_)) {
                add_column(std::move(*column));
            } else if (!top_.titles[place].empty()) {
                others.push_back(in_quotes(top_.titles[place]));
            }
        }
        if (!others.empty()) {
            results_.warn({.code = warnings::not_times,
                           .text = fmt::format("A column is read if its header ends in a unit, as in latency_ns or "
                                               "frame (ms), and it holds no timestamps. That leaves out {}.",
                                               listed(others, 4))});
        }
        // Most files have plain numbers, which need none of the care that 1,234 does.
        has_decimal_points_ = mark_.value_of({.value = 1, .grouped = 1000, .mark = '.'}) == 1;
    }

    Results read(LineReader& lines) {
        std::string header;
        while (lines.number() < top_.lines_before_the_rows) {
            header = lines.next().value_or("");
        }
        while (const auto line = lines.next()) {
            if (const auto alone = top_.titles.size() == 1 && has_decimal_points_ ? to_number(*line) : std::nullopt;
                alone && *alone >= 0) {
                add(columns_.front(), *alone, *line, lines.number());
            } else if (!is_a_remark(*line) && *line != header) { // Files may have been joined.
                add_row(cells_of(*line, top_.delimiter), lines.number());
            }
        }
        for (const TimeColumn& column : columns_) {
            results_.runs[0].rows.push_back(row_of_samples(column.name, column.samples.total()));
        }
        return std::move(results_);
    }

private:
    void add_column(TimeColumn column) {
        if (columns_.size() == most_columns_of_times) {
            throw std::runtime_error(
                fmt::format("it has more columns of times than the limit of {}", most_columns_of_times));
        }
        if (std::ranges::count(columns_, column.name, &TimeColumn::name) != 0) {
            throw error_at(top_.lines_before_the_rows, "two columns are called " + in_quotes(column.name));
        }
        for (const Texts& row : top_.rows) {
            if (const auto number = column.place < row.size() ? read_number(row[column.place]) : std::nullopt) {
                mark_.learn(*number);
            }
        }
        columns_.push_back(std::move(column));
    }

    void add_row(const Texts& cells, std::size_t line) {
        if (cells.size() > top_.titles.size()) {
            throw error_at(line, fmt::format("it has {} and the header has {}", count_of(cells.size(), "cell"),
                                             top_.titles.size()));
        }
        for (TimeColumn& column : columns_) {
            if (column.place >= cells.size() || is_blank_cell(cells[column.place])) { // Columns can differ in length.
                continue;
            }
            const std::string& cell = cells[column.place];
            std::optional<double> value = has_decimal_points_ ? to_number(cell) : std::nullopt;
            if (const auto written =
                    value || (cell.ends_with("ns") && column.ns_in_its_unit != 1) ? std::nullopt : read_number(cell)) {
                value = mark_.value_of(*written);
                if (!value ||
                    mark_.guesses(*written)) { // A map's plausible times settle a guess. Any sample is plausible.
                    throw error_at(line, in_quotes(cell) + " is ambiguous; save the file without thousands separators");
                }
            }
            add(column, value.value_or(-1), cell, line);
        }
    }

    void add(TimeColumn& column, double value, std::string_view cell, std::size_t line) const {
        const double ns = value * column.ns_in_its_unit;
        if (ns < 0 || ns > longest_sample_ns) {
            throw error_at(line, fmt::format("{} in the column {} is no time from 0 to the limit of 11 days",
                                             in_quotes(cell), in_quotes(top_.titles[column.place])));
        }
        column.samples.add(ns);
    }

    TableTop top_;
    DecimalMark mark_;
    bool has_decimal_points_ = true;
    std::vector<TimeColumn> columns_;
    Results results_{.runs = {Run{.complete = true}}};
};

} // namespace

Row row_of_samples(const std::string& name, Histogram samples) {
    Row row{.key = {.test = fmt::format("{}.{}", samples_suite, name), .metric = metrics::latency},
            .histogram = std::move(samples)};
    if (row.histogram.empty()) {
        row.verdict = {
            .status = Status::skipped, .reason = reasons::no_samples, .note = "The file has no sample of this."};
    } else {
        set_distribution(row.figures, row.histogram);
    }
    return row;
}

std::optional<Results> read_samples(LineReader& lines) {
    std::optional<TableTop> top = find_table(lines);
    return top ? std::optional(SamplesReader(std::move(*top)).read(lines)) : std::nullopt;
}

} // namespace threadlat
