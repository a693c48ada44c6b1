#include "core/files/import/pair_list.h"

#include "core/files/delimited.h"
#include "core/model/row_key.h"
#include "core/stats/intervals.h"
#include "core/text/words.h"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>

namespace threadlat {
namespace {

constexpr std::size_t lines_above_a_header = 40;
constexpr std::size_t longest_header = 1000;
constexpr std::size_t most_listed_pairs = 4'000'000;

/// Where a table has what.
struct Columns {
    char delimiter = ',';
    std::vector<std::string> names{};
    std::size_t a = 0;
    std::size_t b = 0;
    std::size_t latency = 0;
};

/// "cpu_a" gives "cpu" and "a", and "Core1" gives "core".
std::vector<std::string> words_in(std::string name) {
    std::ranges::replace_if(name, [](unsigned char letter) { return std::isalpha(letter) == 0; }, ' ');
    std::vector<std::string> words;
    for (const std::string_view word : split(name, ' ')) {
        if (!word.empty()) {
            words.emplace_back(word);
        }
    }
    return words;
}

bool names_a_cpu_column(const std::string& name) {
    constexpr auto cpu_words = std::to_array<std::string_view>(
        {"cpu",    "core",   "thread", "pu",     "proc", "processor",   "cpua",   "cpub", "corea", "coreb",  "from",
         "to",     "src",    "dst",    "source", "dest", "destination", "target", "ping", "pong",  "sender", "receiver",
         "writer", "reader", "first",  "second", "a",    "b",           "i",      "j",    "id"});
    const std::vector<std::string> words = words_in(name);
    const auto is_cpu_word = [&](const std::string& word) { return std::ranges::count(cpu_words, word) != 0; };
    return !words.empty() && words != std::vector<std::string>{"id"} && std::ranges::all_of(words, is_cpu_word);
}

/// The header of a matrix names CPUs too, but by number ("Core 0", "Core 1"), and has no latency's column after them.
std::optional<Columns> columns_in(const std::string& line, char delimiter, std::size_t line_number) {
    Columns columns{.delimiter = delimiter, .names = split_cells(line, delimiter).value_or(std::vector<std::string>{})};
    std::vector<std::size_t> of_cpus;
    for (std::size_t column = 0; column < columns.names.size(); ++column) {
        if (read_number(columns.names[column])) {
            return std::nullopt;
        }
        if (names_a_cpu_column(columns.names[column])) {
            of_cpus.push_back(column);
        }
    }
    if (of_cpus.size() != 2) {
        return std::nullopt;
    }
    columns.a = of_cpus[0];
    columns.b = of_cpus[1];
    auto latency = latency_column_in(columns.names, columns.b + 1);
    const bool is_surely_a_list = delimiter != ' ' && !cpu_label(columns.names[columns.b]);
    if (!latency && is_surely_a_list) {
        latency = latency_column_in(columns.names, 0);
        if (!latency && columns.b + 1 == columns.names.size()) {
            throw error_at(line_number, "the list of pairs has no column of latencies");
        }
    }
    if (!latency) {
        return std::nullopt;
    }
    columns.latency = *latency;
    return columns;
}

GridCell cpu_cell(const std::string& text) {
    const auto number = to_number(text);
    const auto label = cpu_label(text);
    return {.kind = number || label ? GridCell::Kind::number : GridCell::Kind::text,
            .value = number.value_or(label.value_or(0))};
}

Reading read_rows(LineReader& lines, const Columns& columns) {
    struct Listed {
        GridCell a;
        GridCell b;
        WrittenNumber latency;
        std::size_t line = 0;
    };
    std::vector<Listed> rows;
    DecimalMark mark(columns.delimiter);
    while (const auto line = lines.next()) {
        std::vector<std::string> cells =
            split_cells(plain_text(*line), columns.delimiter).value_or(std::vector<std::string>{});
        const std::size_t width = cells.size();
        cells.resize(columns.names.size());
        const GridCell a = cpu_cell(cells[columns.a]);
        const GridCell b = cpu_cell(cells[columns.b]);
        if (!a.names_cpu() && !b.names_cpu()) { // A rule, a remark, or the header again.
            continue;
        }
        const std::string& text = cells[columns.latency];
        const auto latency = is_blank_cell(text) ? WrittenNumber{} : read_number(text);
        if (width <= columns.latency && lines.ended_abruptly()) {
            throw error_at(lines.number(), "the list of pairs is cut short");
        }
        if (!latency || rows.size() >= most_listed_pairs) {
            throw error_at(lines.number(),
                           latency ? fmt::format("the list is longer than the limit of {} rows", most_listed_pairs)
                                   : in_quotes(text) + " is not a number");
        }
        mark.learn(*latency);
        rows.push_back({.a = a, .b = b, .latency = *latency, .line = lines.number()});
    }
    if (rows.empty()) {
        throw error_at(lines.number(), "no rows follow the header");
    }
    PairList list;
    for (const Listed& row : rows) {
        const GridCell latency{.kind = GridCell::Kind::number,
                               .value = settled(mark, row.latency, row.line, columns.latency)};
        list.add(row.a, row.b, latency, row.line, columns.latency);
    }
    return list.reading();
}

} // namespace

void PairList::add(const GridCell& a, const GridCell& b, const GridCell& latency, std::size_t line,
                   std::size_t column) {
    const std::pair cpus(a.cpu(line), b.cpu(line));
    pairs_.emplace_back(cpus, latency.latency(line, column));
    last_line_ = line;
}

Reading PairList::reading() {
    std::map<CpuId, std::size_t> places;
    for (const auto& [cpus, ns] : pairs_) {
        places.insert({{cpus.first, 0}, {cpus.second, 0}});
    }
    Reading reading{.is_list = true};
    for (auto& [cpu, place] : places) {
        place = reading.cpus.size();
        reading.cpus.push_back(cpu);
    }
    reading.make_room(last_line_);
    std::ranges::sort(pairs_);
    std::size_t listed_pairs = 0;
    std::vector<double> repeats;
    for (auto one = pairs_.begin(); one != pairs_.end(); ++one) {
        if (one->second > 0) {
            repeats.push_back(one->second);
        }
        if (one + 1 == pairs_.end() || (one + 1)->first != one->first) {
            const std::size_t cell = (places[one->first.first] * places.size()) + places[one->first.second];
            reading.cells[cell] = repeats.empty() ? 0 : median(std::exchange(repeats, {}));
            ++listed_pairs;
        }
    }
    if (4 * listed_pairs < places.size() * (places.size() - 1)) {
        throw error_at(last_line_, "the list of pairs is cut short: it has under half of them");
    }
    return reading;
}

std::optional<TitledReading> read_pair_table(LineReader& lines) {
    std::string title;
    for (std::size_t ahead = 0; ahead < lines_above_a_header && lines.peek(ahead) != nullptr; ++ahead) {
        if (lines.peek(ahead)->size() > longest_header) {
            break;
        }
        const std::string line = lower_case(plain_text(*lines.peek(ahead)));
        for (const char delimiter : delimiters) {
            // A sentence can have all the words of a header, so one that is split at blanks must be as wide as its
            // rows.
            const auto columns = columns_in(line, delimiter, ahead + 1);
            const std::string* below = lines.peek(ahead + 1);
            const auto has_its_width = [&] {
                return split_cells(*below, delimiter).value().size() == columns->names.size();
            };
            if (!columns || (delimiter == ' ' && (below == nullptr || !has_its_width()))) {
                continue;
            }
            while (lines.number() <= ahead) {
                lines.next();
            }
            return TitledReading{.reading = read_rows(lines, *columns),
                                 .title = title + columns->names[columns->latency]};
        }
        title += line + "\n";
    }
    return std::nullopt;
}

} // namespace threadlat
