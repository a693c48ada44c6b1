#include "core/files/csv_reader.h"

#include "core/files/csv_writer.h"
#include "core/files/delimited.h"
#include "core/model/row_figures.h"
#include "core/text/quantities.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

constexpr std::size_t lines_above_header = 40;
constexpr std::size_t lines_to_learn_from = 200;
constexpr std::size_t most_rows = 1'100'000;

constexpr std::size_t most_runs = 10'000;

using Texts = std::vector<std::string>;
/// A run's number, start, label, CPU and kernel. Rows that were joined from several machines can share a number.
using RunId = std::tuple<std::uint32_t, std::string, std::string, std::string, std::string>;

Texts as_column_names(Texts cells) {
    for (std::string& cell : cells) {
        cell = lower_case(trim(cell));
        std::ranges::replace(cell, ' ', '_');
    }
    return cells;
}

struct Header {
    char delimiter = ',';
    Texts names{};
};

/// Empty if the line is no header of ours.
std::optional<Header> header_in(std::string_view line, std::size_t number) {
    for (const char delimiter : delimiters) {
        Texts names = as_column_names(split_cells(line, delimiter).value_or(Texts{}));
        const auto has = [&names](std::string_view name) { return std::ranges::count(names, name) != 0; };
        if (delimiter == ' ' || !has("test") || !has("metric")) {
            continue;
        }
        if (!has("p50_ns") && !has("value_ns")) {
            throw error_at(number, "the header has neither p50_ns nor value_ns");
        }
        return Header{.delimiter = delimiter, .names = std::move(names)};
    }
    return std::nullopt;
}

/// Whether a cell of a program's own sweep has no value. Its words are in lower case, and may be `none` or `null`.
bool is_blank_sweep_cell(std::string_view cell) {
    return cell.empty() || (is_blank_cell(cell) && cell != lower_case(cell));
}

class CsvReader {
public:
    CsvReader(LineReader& lines, Header header) : lines_(lines), mark_(header.delimiter) {
        begin_table(std::move(header));
    }

    Results read() {
        while (next_record()) {
            try {
                add_record();
            } catch (const std::runtime_error& error) {
                throw error_at(line_, error.what());
            }
        }
        if (results_.runs.empty()) {
            throw error_at(lines_.number(), "no rows follow the header");
        }
        for (auto& entry : seen_) {
            entry.second.flush();
        }
        return std::move(results_);
    }

private:
    /// A row, and raw samples that have not reached its histogram yet.
    struct Seen {
        Row* row = nullptr;
        std::vector<double> samples{};

        void flush() {
            if (!samples.empty()) {
                row->histogram.merge(Histogram(std::exchange(samples, {})));
                set_distribution(row->figures, row->histogram);
            }
        }
    };

    /// Each header names the columns below it, and after it run 1 is a further run.
    void begin_table(Header header) {
        delimiter_ = header.delimiter;
        header_ = std::move(header.names);
        columns_.clear();
        sweeps_.clear();
        runs_.clear();
        while (header_.back().empty()) {
            header_.pop_back();
        }
        for (std::size_t column = 0; column < header_.size(); ++column) {
            if (!columns_.emplace(header_[column], column).second && !header_[column].empty()) {
                throw error_at(lines_.number(), "the header has " + in_quotes(header_[column]) + " twice");
            }
            if (const auto sweep = sweep_in_column(header_[column])) {
                sweeps_.push_back(*sweep);
            }
        }
        std::ranges::transform(stock_figures, figure_columns_.begin(),
                               [this](const FigureColumn& figure) { return column_of(figure.name); });
        learn_decimal_mark();
        if (columns_.contains("value_ns")) {
            results_.warn({.code = warnings::raw_samples,
                           .text = "A raw CSV does not say which rows were suspect, or whose samples are averages. The "
                                   "result file and the summary CSV do."});
        }
    }

    void learn_decimal_mark() {
        mark_ = DecimalMark(delimiter_);
        std::size_t bytes = 0;
        for (std::size_t ahead = 0; ahead < lines_to_learn_from && bytes < LineReader::longest_line; ++ahead) {
            const std::string* line = lines_.peek(ahead);
            const Texts cells = line != nullptr ? split_cells(*line, delimiter_).value_or(Texts{}) : Texts{};
            if (line == nullptr || std::ranges::count(cells, "metric") != 0) { // The end, or the next header.
                return;
            }
            bytes += line->size();
            for (std::size_t column = 0; column < cells.size(); ++column) {
                if (const auto number = read_number(cells[column]); number && column != column_of("label")) {
                    mark_.learn(*number);
                }
            }
        }
    }

    bool next_record() {
        while (auto record = lines_.next()) {
            line_ = lines_.number();
            auto cells = split_cells(*record, delimiter_);
            for (int joined = 0; !cells; ++joined) { // A quoted label may hold line breaks.
                const auto rest = lines_.next();
                if (!rest || joined > 1000 || record->size() > 65536) {
                    throw error_at(line_, "a quote is never closed");
                }
                cells = split_cells(record->append("\n").append(*rest), delimiter_);
            }
            cells_ = std::move(*cells);
            const bool names_a_test = text("test").find('.') != std::string::npos;
            if (auto header = names_a_test ? std::nullopt : header_in(*record, line_)) {
                begin_table(std::move(*header));
            } else if (names_a_test || std::ranges::count_if(cells_, std::not_fn(is_blank_cell)) > 1) {
                return true; // And not an empty row, or a remark.
            }
        }
        return false;
    }

    [[nodiscard]] std::size_t column_of(std::string_view name) const {
        const auto found = columns_.find(name);
        return found == columns_.end() ? std::string::npos : found->second;
    }
    [[nodiscard]] std::string_view cell(std::size_t column) const {
        return column < cells_.size() ? cells_[column] : std::string_view();
    }

    /// Takes off the apostrophe that kept a spreadsheet from running it.
    [[nodiscard]] std::string text(std::string_view name) const {
        const std::string_view value = cell(column_of(name));
        const auto start = value.find_first_not_of(" '");
        const bool guarded = value.starts_with('\'') && start != std::string_view::npos &&
                             formula_starts.find(value[start]) != std::string_view::npos;
        return std::string(value.substr(guarded ? 1 : 0));
    }
    [[nodiscard]] std::string word(std::string_view name) const {
        return is_blank_cell(cell(column_of(name))) ? "" : printable(text(name));
    }

    [[nodiscard]] std::optional<double> number(std::size_t column, double most = 1e30) const {
        const std::string_view value = cell(column);
        if (is_blank_cell(value)) {
            return std::nullopt;
        }
        const bool percent = value.ends_with('%');
        const auto written = read_number(trim(value.substr(0, value.size() - (percent ? 1 : 0))));
        const auto settled = written ? mark_.value_of(*written) : std::nullopt;
        if (!settled || *settled < 0 || *settled > most) {
            throw std::runtime_error(fmt::format("{} in column {} is {}", in_quotes(value), printable(header_[column]),
                                                 written && !settled
                                                     ? "ambiguous; save the file without thousands separators"
                                                     : "not a number in range"));
        }
        return *settled / (percent ? 100 : 1);
    }
    [[nodiscard]] std::optional<std::uint32_t> whole(std::string_view name,
                                                     double most = std::numeric_limits<int>::max()) const {
        const auto value = number(column_of(name), most);
        if (value && *value != std::floor(*value)) {
            throw std::runtime_error(fmt::format("{} in column {} is not a whole number", *value, name));
        }
        return value ? std::optional(static_cast<std::uint32_t>(*value)) : std::nullopt;
    }

    void check_width() const {
        const auto spare = std::span(cells_).subspan(std::min(cells_.size(), header_.size()));
        // Some editors drop a row's empty cells at its end. In ours, those begin no sooner than `reason`.
        const std::size_t needed = std::min({header_.size(), column_of("reason"), column_of("note")});
        const bool torn = cells_.size() < needed && (lines_.peek(0) == nullptr || cells_.size() <= column_of("status"));
        if (torn || std::ranges::any_of(spare, std::not_fn(is_blank_cell))) {
            throw std::runtime_error(
                fmt::format("it has {} and the header has {}", count_of(cells_.size(), "cell"), header_.size()));
        }
    }

    [[nodiscard]] Setting read_setting() const {
        Setting setting;
        for (const Sweep& sweep : sweeps_) {
            // The column of a sweep that this build lacks does not say whether it holds numbers or words.
            const bool is_own = !is_stock(sweep);
            const bool is_word =
                sweep.unit == Sweep::Unit::word || (is_own && !read_number(cell(column_of(sweep.column))));
            if (is_word) {
                const std::string_view value = cell(column_of(sweep.column));
                if (!(is_own ? is_blank_sweep_cell(value) : is_blank_cell(value))) {
                    setting.set(sweep, lower_case(printable(text(sweep.column))));
                }
            } else if (sweep.unit == Sweep::Unit::percent && cell(column_of(sweep.column)).ends_with('%')) {
                setting.set(sweep, std::int64_t{std::llround(100 * number(column_of(sweep.column), 1).value_or(0))});
            } else if (const auto value = whole(sweep.column)) {
                setting.set(sweep, std::int64_t{*value});
            }
        }
        return setting;
    }

    void begin_run() {
        RunHeader header{.label = is_valid_utf8(text("label")) ? text("label") : word("label"),
                         .started = word("started"),
                         .topology = {.model = word("cpu_model")}};
        if (const std::string kernel = word("kernel"); !kernel.empty()) {
            header.machine["kernel"] = kernel;
        }
        results_.runs.push_back(
            {.header = std::move(header), .complete = true, .number_in_csv = whole("run").value_or(1)});
    }

    /// The runs that the row may belong to. There are several only where two machines agree in all that names a run.
    std::vector<std::size_t>& runs_of_row() {
        auto& runs =
            runs_[{whole("run").value_or(1), word("started"), text("label"), word("cpu_model"), word("kernel")}];
        if (runs.empty()) {
            runs.push_back(results_.runs.size());
            begin_run();
        }
        return runs;
    }

    Seen& add_row(std::size_t run, Row row) {
        if (seen_.size() > most_rows || results_.runs.size() > most_runs) {
            throw std::runtime_error(fmt::format("it is past the limit of {} rows and {} runs", most_rows, most_runs));
        }
        Seen& seen = seen_[{run, row.key}];
        seen.row = &results_.runs[run].rows.emplace_back(std::move(row));
        return seen;
    }

    void add_sample(RowKey key) {
        constexpr std::size_t samples_in_a_batch = 1024;
        const std::size_t run = runs_of_row().front();
        const auto found = seen_.find({run, key});
        Seen& seen = found != seen_.end() ? found->second : add_row(run, {.key = std::move(key)});
        if (const auto sample = number(column_of("value_ns"))) {
            seen.samples.push_back(*sample);
        }
        if (seen.samples.size() >= samples_in_a_batch) {
            seen.flush();
        }
    }

    /// A run has each key once. So a key that comes again is a copy of its row, or else belongs to a further run.
    void add_summary(Row row) {
        std::vector<std::size_t>& runs = runs_of_row();
        for (const std::size_t run : runs) {
            const auto earlier = seen_.find({run, row.key});
            if (earlier == seen_.end()) {
                add_row(run, std::move(row));
                return;
            }
            if (earlier->second.row->repeats(row)) {
                results_.warn(repeated_runs_warning());
                return;
            }
        }
        const auto has_column = [this](const Sweep* sweep) { return columns_.contains(sweep->column); };
        if (!std::ranges::all_of(sweeps::in_column_order, has_column) || word("started").empty()) {
            throw std::runtime_error(describe(row.key) +
                                     " comes twice in one run; a column that tells the two apart may be missing");
        }
        runs.push_back(results_.runs.size());
        begin_run();
        add_row(runs.back(), std::move(row));
    }

    void add_record() {
        check_width();
        RowKey key{.test = lower_case(word("test")),
                   .metric = Metric(lower_case(word("metric"))),
                   .setting = read_setting(),
                   .cpu_a = whole("cpu_a", highest_cpu_number),
                   .cpu_b = whole("cpu_b", highest_cpu_number)};
        if (key.test.empty() || key.metric.empty()) {
            throw std::runtime_error("the row has no test or no metric");
        }
        if (columns_.contains("value_ns")) {
            add_sample(std::move(key));
        } else {
            add_summary(read_summary(std::move(key)));
        }
    }

    Row read_summary(RowKey key) {
        Row row{.key = std::move(key)};
        const auto status = word("status").empty() ? Status::ok : status_named(lower_case(word("status")));
        if (!status) {
            throw std::runtime_error(in_quotes(word("status")) + " is not ok, suspect, skipped or failed");
        }
        row.primitive = Word(word("primitive"));
        row.idle_state = Word(word("idle_state"));
        row.relation = Word(lower_case(word("relation")));
        row.verdict = {.status = *status, .reason = Reason(word("reason")), .note = word("note")};
        for (std::size_t figure = 0; figure < figure_columns_.size(); ++figure) {
            const bool is_level = static_cast<Figure>(figure) == Figure::level;
            row.figures.set(static_cast<Figure>(figure),
                            is_level ? number(figure_columns_[figure], 5) : number(figure_columns_[figure]));
        }
        for (auto own = columns_.lower_bound(own_figure_prefix); own != columns_.end() && is_own_figure(own->first);
             ++own) {
            row.figures.set(own->first, number(own->second));
        }
        if (word("status").empty()) {
            row.verdict.note = "The file gives no status for this row.";
            results_.warn({.code = warnings::no_status,
                           .text = "The column `status` is missing or has empty cells. Such rows are taken as ok, "
                                   "though they may have been suspect."});
        }
        return row;
    }

    LineReader& lines_;
    char delimiter_ = ',';
    Texts header_;
    std::map<std::string, std::size_t, std::less<>> columns_;
    std::array<std::size_t, stock_figures.size()> figure_columns_{};
    std::vector<Sweep> sweeps_; ///< They point into the header.
    DecimalMark mark_;
    Texts cells_;
    std::size_t line_ = 0;
    Results results_;
    std::map<RunId, std::vector<std::size_t>> runs_;
    std::map<std::pair<std::size_t, RowKey>, Seen> seen_;
};

} // namespace

std::optional<Results> read_own_csv(LineReader& lines) {
    for (std::size_t ahead = 0;
         ahead < lines_above_header && lines.peek(ahead) != nullptr && lines.peek(ahead)->size() < 65536; ++ahead) {
        if (auto header = header_in(*lines.peek(ahead), ahead + 1)) {
            while (lines.number() <= ahead) {
                lines.next();
            }
            return CsvReader(lines, std::move(*header)).read();
        }
    }
    return std::nullopt;
}

} // namespace threadlat
