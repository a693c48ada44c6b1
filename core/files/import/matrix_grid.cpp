#include "core/files/import/matrix_grid.h"

#include "core/files/delimited.h"
#include "core/text/quantities.h"
#include "core/text/words.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <span>

namespace threadlat {
namespace {

using Kind = GridCell::Kind;

constexpr std::size_t most_lines = 4000;
constexpr std::size_t most_bytes = std::size_t{96} << 20U;
constexpr std::size_t widest_row = 1024 + 8;

/// A forum's marks of a quotation, and a prompt that stands before a first row such as "x,30.5".
std::string_view without_lead(std::string_view line) {
    while (trim(line).starts_with('>')) {
        line.remove_prefix(line.find('>') + 1);
    }
    const auto prompt_end = line.find(":x,");
    return prompt_end == std::string_view::npos ? line : line.substr(prompt_end + 1);
}

struct Line {
    GridRow row;
    std::vector<std::pair<std::size_t, WrittenNumber>> numbers;
    std::size_t labels = 0;
    std::vector<std::string> texts;

    [[nodiscard]] bool is_empty() const { return row.cells.empty(); }
    [[nodiscard]] bool is_data() const { return texts.empty() && !is_empty(); }
    /// A word in the corner, then CPUs.
    [[nodiscard]] bool is_header() const {
        const auto corner =
            std::ranges::find_if(row.cells, [](const GridCell& cell) { return cell.kind != Kind::empty; });
        // Where blanks align a header as well as tabs, its first CPU has run into the corner.
        return texts.size() == 1 && texts[0].find("  ") == std::string::npos && corner->kind == Kind::text &&
               row.cells.end() - corner > 2 &&
               std::all_of(corner + 1, row.cells.end(), std::mem_fn(&GridCell::names_cpu));
    }
    /// A lone label is a title, such as "CPU 5950".
    [[nodiscard]] bool opens_block() const { return (is_data() && (labels != 1 || row.width > 1)) || is_header(); }
};

/// Where the header ends in columns that name no CPU, such as "Remarks", the count of those before them.
std::optional<std::size_t> columns_of_cpus(const Line& line) {
    const auto& cells = line.row.cells;
    if (cells.size() < 4 || cells.back().kind != Kind::text) {
        return std::nullopt;
    }
    const auto end = std::find_if_not(cells.begin() + 1, cells.end(), std::mem_fn(&GridCell::names_cpu));
    const bool has_header = end - cells.begin() > 2 && (cells[1].kind == Kind::label || cells[0].kind == Kind::text);
    const bool only_words_follow =
        std::all_of(end, cells.end(), [](const GridCell& cell) { return cell.kind == Kind::text; });
    return has_header && only_words_follow ? std::optional(static_cast<std::size_t>(end - cells.begin()))
                                           : std::nullopt;
}

Line read_line(std::string_view text, char delimiter, std::size_t number, std::size_t columns = most_cells) {
    Line line;
    if (delimiter == ' ') { // Console text that has been through a spreadsheet is one cell a line.
        text = text.substr(0, text.find_last_not_of("\",;\t") + 1);
        text.remove_prefix(text.starts_with('"') ? 1 : 0);
    }
    std::vector<std::string> cells = split_cells(text, delimiter).value_or(std::vector{std::string(text)});
    for (std::size_t i = 1; delimiter == ' ' && i < cells.size(); ++i) {
        if (cells[i] == "ns" && read_number(cells[i - 1])) { // Blanks split "52 ns" in two.
            cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
    cells.resize(std::min(cells.size(), columns));
    line.row = {.line = number, .cells = {}, .width = cells.size()};
    for (std::size_t i = 0; i < cells.size(); ++i) {
        // Blanks split "Core 3" in two. "CPU" in the corner of a header of bare numbers stays a word.
        if (delimiter == ' ' && i + 1 < cells.size() && cpu_label(cells[i] + cells[i + 1]) && !cpu_label(cells[i]) &&
            (lower_case(cells[i]) != "cpu" || std::ranges::count(cells, cells[i]) > 1)) {
            cells[i + 1].insert(0, cells[i]);
            continue;
        }
        GridCell& cell = line.row.cells.emplace_back();
        if (const auto written = read_number(cells[i])) {
            cell = {.kind = Kind::number,
                    .value = written->value,
                    .is_whole = written->mark == 0 && written->value == std::floor(written->value)};
            line.numbers.emplace_back(line.row.cells.size() - 1, *written);
        } else if (is_blank_cell(cells[i])) {
            cell.kind = cells[i].empty() ? Kind::empty : Kind::blank;
        } else if (const auto label = cpu_label(cells[i])) {
            cell = {.kind = Kind::label, .value = *label};
            ++line.labels;
        } else {
            cell.kind = Kind::text;
            line.texts.push_back(std::move(cells[i]));
        }
    }
    while (!line.row.cells.empty() && line.row.cells.back().kind == Kind::empty) {
        line.row.cells.pop_back();
    }
    return line;
}

/// The delimiter that reads the first block best: where blocks differ, as in console text followed by CSV, the one
/// whose rows of several cells start first.
char choose_delimiter(const std::vector<std::string>& lines) {
    constexpr int enough = 12;
    char best = ',';
    std::tuple<bool, std::ptrdiff_t, int> best_score{false, 0, 0};
    for (const char delimiter : delimiters) {
        std::optional<std::ptrdiff_t> first;
        int rows = 0;
        bool several = false;
        for (std::size_t i = 0; i < lines.size() && rows < enough; ++i) {
            const Line line = read_line(std::string_view(lines[i]).substr(0, 100'000), delimiter, 0);
            if (columns_of_cpus(line) && delimiter != ' ') {
                return delimiter;
            }
            if (line.opens_block()) {
                first = first.value_or(static_cast<std::ptrdiff_t>(i));
                several = several || line.row.width > 1;
                ++rows;
            } else if (!line.is_empty() && rows == 1) { // One row alone was a stray line in a title.
                first.reset();
                rows = 0;
            }
        }
        if (const std::tuple score{several && first, -first.value_or(0), rows};
            first && (std::get<2>(best_score) == 0 || score > best_score)) {
            best = delimiter;
            best_score = score;
        }
    }
    return best;
}

std::vector<std::string> first_lines(LineReader& reader) {
    std::vector<std::string> lines;
    for (std::size_t bytes = 0; lines.size() < most_lines && bytes < most_bytes;) {
        const auto line = reader.next();
        if (!line) {
            break;
        }
        bytes += line->size();
        if (line->size() > 64 * widest_row) {
            throw error_at(reader.number(), "it is too long for a row of a map, whose limit is 1024 CPUs");
        }
        lines.push_back(plain_text(without_lead(*line)));
        if (lines.size() == 1 && std::ranges::count(*line, '\0') > 0) {
            throw std::runtime_error(line->starts_with("PK")
                                         ? "it is a spreadsheet or an archive, not text; save it as CSV"
                                         : "it is not text");
        }
    }
    return lines;
}

bool holds_more_rows(std::span<const std::string> texts, char delimiter) {
    int rows = 0;
    return std::ranges::any_of(texts, [&](const std::string& text) {
        rows += read_line(text, delimiter, 0).is_data() || read_line(text, ',', 0).is_data() ? 1 : 0;
        return rows >= 2;
    });
}

void settle_numbers(std::vector<Line>& lines, char delimiter) {
    DecimalMark mark(delimiter);
    for (const Line& line : lines) {
        for (const auto& number : line.numbers) {
            mark.learn(number.second);
        }
    }
    for (Line& line : lines) {
        for (const auto& [column, number] : line.numbers) {
            line.row.cells[column].value = settled(mark, number, line.row.line, column);
        }
    }
}

} // namespace

std::string plain_text(std::string_view line) {
    const auto is_foreign = [](char letter) { return static_cast<unsigned char>(letter) >= 0x80 || letter == '?'; };
    std::string plain;
    for (std::size_t at = 0; at < line.size();) {
        if (line.substr(at, 2) == "\x1B[") {
            at = std::min(line.find_first_not_of("0123456789;", at + 2), line.size() - 1) + 1;
        } else if (line.substr(at, 2) == "**" || line[at] == '`') {
            at += line[at] == '`' ? 1U : 2U;
        } else {
            plain += line[at++];
        }
    }
    // An encoding may have mangled the sign in "52±3" into anything.
    std::string bare;
    for (std::size_t at = 0; at < plain.size();) {
        std::size_t end = at;
        while (end < plain.size() && is_foreign(plain[end])) {
            ++end;
        }
        const std::string_view sign = std::string_view(plain).substr(at, end - at);
        const bool separates_thousands = sign.ends_with('\xA0') || sign == "\xE2\x80\xAF" || sign == "\xE2\x80\x99";
        if (end > at && !separates_thousands && !bare.empty() && is_digit(bare.back()) && is_digit(plain[end])) {
            at = end + (is_digit(plain[end + 1]) ? 2 : 1); // Two digits at most: the next value may follow at once.
            bare += ' ';
        } else {
            bare.append(plain, at, std::max<std::size_t>(end - at, 1));
            at = std::max(end, at + 1);
        }
    }
    return bare;
}

std::optional<double> cpu_label(std::string_view cell) {
    const std::string text = lower_case(cell.substr(0, 32));
    for (const std::string_view word : {"core", "cpu", "thread", "processor", "proc", "pu", "c", "#"}) {
        if (const auto digits = text.find_first_not_of(" _#-\xC2\xA0", word.size());
            text.starts_with(word) && digits != std::string::npos) {
            const std::string_view number = std::string_view(text).substr(digits);
            return std::ranges::all_of(number, is_digit) ? to_number(number) : std::nullopt;
        }
    }
    return std::nullopt;
}

double settled(const DecimalMark& mark, const WrittenNumber& number, std::size_t line, std::size_t column) {
    const auto value = mark.value_of(number);
    if (!value || (mark.guesses(number) && *value < least_latency_ns)) {
        throw error_at(line, fmt::format("column {} could be {} or {}; save the file without thousands separators",
                                         column + 1, number.value, number.grouped.value_or(0)));
    }
    return *value;
}

CpuId GridCell::cpu(std::size_t line) const {
    if (!names_cpu() || value > highest_cpu_number) {
        throw error_at(line, fmt::format("a CPU's number is missing, or above {}", highest_cpu_number));
    }
    return static_cast<CpuId>(value);
}

double GridCell::latency(std::size_t line, std::size_t column) const {
    constexpr double slowest_ns = 1e12;
    if (kind == Kind::text || kind == Kind::label || value < 0 || value > slowest_ns) {
        throw error_at(line, fmt::format("value {} is not a latency in ns", column + 1));
    }
    return value;
}

Grid find_grid(LineReader& lines) {
    const std::vector<std::string> texts = first_lines(lines);
    const char delimiter = choose_delimiter(texts);
    Grid grid{.aligned = delimiter == ' '};
    std::vector<Line> block;
    std::size_t filled = 0;
    std::size_t at = 0;
    for (std::size_t columns = most_cells; at < texts.size(); ++at) {
        if (filled == 0 && delimiter != ' ') {
            columns = columns_of_cpus(read_line(texts[at], delimiter, 0)).value_or(most_cells);
        }
        Line line = read_line(texts[at], delimiter, at + 1, columns);
        if (line.row.cells.size() > widest_row) {
            throw error_at(at + 1, "it has more columns than the limit of 1024 CPUs");
        }
        // A lone dash is the first row of a triangle.
        const bool is_rule = texts[at].find_first_not_of("-=+|: ") == std::string::npos && trim(texts[at]) != "-";
        if (is_rule || (filled != 0 && trim(texts[at]).starts_with('#') && !line.is_data() && line.numbers.empty())) {
            continue;
        }
        if (line.is_empty() || (filled == 0 ? line.opens_block() : line.is_data())) {
            filled += line.is_empty() ? 0U : 1U;
            block.push_back(std::move(line));
            continue;
        }
        const bool bad_row = filled == 0
                                 ? line.numbers.size() > line.texts.size()
                                 : line.numbers.size() >= line.texts.size() || line.row.width == block.back().row.width;
        if (bad_row && !line.texts.empty()) {
            grid.bad_row = error_at(at + 1, in_quotes(line.texts[0]) + " is not a number");
        }
        if (filled > 1 || (filled == 1 && (bad_row || block.size() > 1))) {
            break;
        }
        grid.column_names = split_cells(texts[at], delimiter).value_or(std::vector<std::string>{});
        block.clear();
        filled = 0;
    }
    if (filled == 0) {
        throw std::runtime_error(
            texts.empty()
                ? "it is empty"
                : "it is not a result file or threadlat's CSV, and no line of it is a row of a latency matrix");
    }
    grid.ends_abruptly = at == texts.size() && lines.ended_abruptly();
    grid.more_follows = holds_more_rows(std::span(texts).subspan(at), delimiter);
    grid.is_cut_off = at == texts.size() && lines.peek(0) != nullptr;
    const std::size_t first_row = std::ranges::find_if_not(block, &Line::is_empty)->row.line;
    for (std::size_t line = 0; line < first_row; ++line) {
        grid.title += lower_case(texts[line]) + "\n";
        grid.heading += line + 2 >= first_row ? lower_case(texts[line]) + "\n" : "";
    }
    settle_numbers(block, delimiter);
    for (Line& line : block) {
        grid.rows.push_back(std::move(line.row));
    }
    return grid;
}

} // namespace threadlat
