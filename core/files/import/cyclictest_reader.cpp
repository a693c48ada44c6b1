// cyclictest -h prints `# Histogram`, then a line for each µs with a count for each thread, and then some summaries. A
// sample beyond the last line is an overflow: only their count and each thread's maximum are known.
#include "core/files/delimited.h"
#include "core/files/import/samples_reader.h"
#include "core/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace threadlat {
namespace {

constexpr double ns_in_a_microsecond = 1000;

/// Without -q, any number of lines of progress come first.
bool is_cyclictest(LineReader& lines) {
    constexpr std::size_t most_other_lines = 40;
    constexpr std::size_t most_lines_above = 1'000'000;
    for (std::size_t ahead = 0, others = 0;
         others < most_other_lines && ahead < most_lines_above && lines.peek(ahead) != nullptr; ++ahead) {
        const std::string_view line = trim(*lines.peek(ahead));
        if (line.ends_with("# Histogram")) {
            return true;
        }
        const bool is_progress =
            line.empty() || line.find("T:") != std::string_view::npos || line.find("policy:") != std::string_view::npos;
        others += is_progress ? 0U : 1U;
    }
    return false;
}

std::vector<double> counts_in(std::string_view text, std::size_t line) {
    constexpr double largest = 1e12;
    std::vector<double> counts;
    for (const std::string& cell : split_cells(text, ' ').value_or(std::vector<std::string>{})) {
        const auto count = to_number(cell);
        if (!count || *count < 0 || *count > largest || *count != std::floor(*count)) {
            throw error_at(line, in_quotes(cell) + " is no count of cyclictest's histogram");
        }
        counts.push_back(*count);
    }
    return counts;
}

struct Output {
    std::vector<HistogramSum> columns{};
    double end_us = 0; ///< Of the histogram.
    std::map<std::string, std::vector<double>, std::less<>> summaries{};

    [[nodiscard]] double summary(std::string_view name, std::size_t thread) const {
        const auto found = summaries.find(name);
        return found != summaries.end() && thread < found->second.size() ? found->second[thread] : 0;
    }
};

Output read_output(LineReader& lines) {
    constexpr std::array<std::string_view, 5> summaries{"# Total", "# Min Latencies", "# Avg Latencies",
                                                        "# Max Latencies", "# Histogram Overflows"};
    while (!trim(lines.next().value()).ends_with("# Histogram")) {
    }
    Output output;
    while (const auto line = lines.next()) {
        const std::string_view text = trim(*line);
        const std::string_view name = text.substr(0, text.find(':'));
        if (text == "# Histogram") {
            throw error_at(lines.number(), "a second histogram begins; keep each in a file of its own");
        }
        if (name != text && std::ranges::count(summaries, name) != 0) {
            output.summaries[std::string(name)] = counts_in(text.substr(name.size() + 1), lines.number());
        } else if (!text.empty() && !text.starts_with('#') && output.summaries.empty()) {
            const std::vector<double> counts = counts_in(text, lines.number());
            if (counts.size() < 2 || counts.size() > most_cpus_in_a_map + 2 ||
                (!output.columns.empty() && counts.size() != output.columns.size() + 1)) {
                throw error_at(lines.number(), "it is not a time and a count for each of up to 1024 threads");
            }
            if (counts[0] < output.end_us) {
                throw error_at(lines.number(), "the times in the histogram's first column do not rise");
            }
            output.columns.resize(counts.size() - 1);
            output.end_us = counts[0] + 1;
            const double us = std::max(counts[0], 0.5); // A time of 0 means under 1 µs, and would count as none.
            for (std::size_t column = 0; column < output.columns.size(); ++column) {
                output.columns[column].add(us * ns_in_a_microsecond, static_cast<std::uint64_t>(counts[column + 1]));
            }
        }
    }
    if (output.columns.empty()) {
        throw error_at(lines.number(), "cyclictest's histogram has no rows");
    }
    return output;
}

/// The overflows count as the slowest samples. A figure that would depend on their values is left out.
Row row_of_thread(Output& output, std::size_t thread, Results& results) {
    HistogramSum& samples = output.columns[thread];
    const auto overflows = static_cast<std::uint64_t>(output.summary("# Histogram Overflows", thread));
    const double max_ns = output.summary("# Max Latencies", thread) * ns_in_a_microsecond;
    const double end_ns = output.end_us * ns_in_a_microsecond;
    if (overflows != 0) {
        samples.add(end_ns, overflows - 1);
        samples.add(std::max(end_ns, max_ns));
    }
    Row row = row_of_samples(fmt::format("thread-{}", thread), samples.total());
    row.figures.set(Figure::resolution, ns_in_a_microsecond);
    if (overflows == 0) {
        return row;
    }
    for (const Figure figure : {Figure::p10, Figure::p50, Figure::p90, Figure::p99, Figure::p999}) {
        if (row.histogram.rank_of(share_of(figure)) > row.histogram.count() - overflows) {
            row.figures.set(figure, std::nullopt);
        }
    }
    const auto if_given = [](double ns) { return ns > 0 ? std::optional(ns) : std::nullopt; };
    row.figures.set(Figure::mean, if_given(output.summary("# Avg Latencies", thread) * ns_in_a_microsecond));
    row.figures.set(Figure::max, if_given(max_ns));
    row.verdict.note = fmt::format("It had {} beyond {}. They count, and a curve has them at that time.",
                                   count_of(overflows, "overflow"), format_round_time(end_ns));
    results.warn({.code = warnings::overflows, .text = fmt::format("Thread {}: {}", thread, row.verdict.note)});
    return row;
}

} // namespace

std::optional<Results> read_cyclictest(LineReader& lines) {
    if (!is_cyclictest(lines)) {
        return std::nullopt;
    }
    Output output = read_output(lines);
    Results results{.runs = {Run{.complete = true}}};
    if (output.summaries.empty()) {
        results.warn({.code = warnings::torn_line,
                      .text = "The histogram ends before its totals, so its slowest samples may be missing."});
    }
    // With -H a last column adds up the others, and has no minimum.
    const auto minima = output.summaries.find("# Min Latencies");
    const bool has_a_sum = minima != output.summaries.end() && minima->second.size() + 1 == output.columns.size();
    for (std::size_t thread = 0; thread + (has_a_sum ? 1 : 0) < output.columns.size(); ++thread) {
        results.runs[0].rows.push_back(row_of_thread(output, thread, results));
    }
    return results;
}

} // namespace threadlat
