#include "core/files/import/matrix_reader.h"

#include "core/files/import/pair_list.h"
#include "core/stats/intervals.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace threadlat {
namespace {

/// The two directions of a pair are one round trip, so they should be equal.
constexpr double largest_asymmetry = 3;
constexpr double fastest_plausible_ns = 2;
constexpr double slowest_plausible_ns = 20'000;

/// With a blank for each mark of punctuation, and one at each end.
std::string as_words(const std::string& title) {
    std::string words = " " + title + " ";
    std::ranges::replace_if(
        words,
        [](char letter) { return std::string_view("\t\n,;:.()[]=/_-|\"").find(letter) != std::string_view::npos; },
        ' ');
    return words;
}

/// `choices` has a bar between its words.
bool has_word(const std::string& title, std::string_view choices) {
    return std::ranges::any_of(split(choices, '|'), [words = as_words(title)](std::string_view choice) {
        return words.find(fmt::format(" {} ", choice)) != std::string::npos;
    });
}

/// What a cell is multiplied by to give half a round trip in ns. Throws if the values cannot be latencies.
double scale_of(const std::string& title, double typical, Results& results) {
    const auto mentions = [&title](std::string_view choices) { return has_word(title, choices); };
    const bool says_ns = mentions("ns|nanoseconds");
    if (!says_ns && mentions("mb s|gb s|mib s|gib s|bandwidth|throughput")) {
        throw std::runtime_error("its title speaks of a bandwidth, and a map holds times");
    }
    const bool says_us = !says_ns && mentions("us|µs|μs|usec|microseconds");
    if (says_us && typical < least_latency_ns) {
        results.warn(
            {.code = warnings::other_unit, .text = "The file's title gives µs, so its values are converted to ns."});
        return 1000;
    }
    if (typical < fastest_plausible_ns) {
        throw std::runtime_error(fmt::format("its typical value is {:g}, and no cache line moves that fast in ns. If "
                                             "the unit is µs, write (us) in a title",
                                             typical));
    }
    if (says_us || (!says_ns && mentions("cycles|ticks|clocks|ps|ms")) || typical < least_latency_ns ||
        typical > slowest_plausible_ns) {
        results.warn({.code = warnings::other_unit,
                      .text = "The values are taken as ns, but the file's title or their size suggests another unit."});
    }
    if (mentions("proc0")) {
        results.warn({.code = warnings::round_trips,
                      .text = "Chips and Cheese's .cnc files hold whole round trips, so the values are halved."});
        return 0.5;
    }
    if (mentions("round trip|round trips|roundtrip|rtt") && !mentions("half|one way") &&
        title.find("/2") == std::string::npos) {
        results.warn({.code = warnings::round_trips,
                      .text = "The file's title speaks of round trips. If the values are whole ones, they are twice "
                              "what threadlat measures."});
    }
    return 1;
}

void check_diagonal(const Reading& reading, Results& results) {
    std::size_t filled = 0;
    for (std::size_t i = 0; i < reading.cpus.size(); ++i) {
        filled += reading.at(i, i) > 0 ? 1U : 0U;
    }
    if (filled != 0) {
        results.warn({.code = warnings::filled_diagonal,
                      .text = "The diagonal holds values, though no cache line moves from a CPU to itself. This may be "
                              "a table of memory latency between nodes, and no core-to-core map."});
    }
}

TitledReading read_grid(LineReader& lines) {
    Grid grid = find_grid(lines);
    const bool names_nodes = has_word(grid.heading, "node|nodes|socket 0|sockets 0|package 0");
    TitledReading table{.reading = {}, .title = grid.title};
    table.reading = best_reading(std::move(grid));
    if (names_nodes) {
        static const Notice of_nodes{.code = warnings::not_cpus,
                                     .text = "The table's header speaks of NUMA nodes or sockets. What is called "
                                             "a CPU here is then one of those."};
        table.reading.warnings.push_back(of_nodes);
    }
    return table;
}

Row pair_row(CpuId a, CpuId b, double there, double back) {
    Row row{.key = {.test = std::string(imported_map_test), .metric = metrics::latency, .cpu_a = a, .cpu_b = b}};
    const auto [least, most] = std::minmax(there, back);
    if (most == 0) {
        row.verdict = {.status = Status::skipped,
                       .reason = reasons::no_value,
                       .note = "The file has nothing, or zero, for this pair."};
        return row;
    }
    row.figures.set(Figure::p50, least > 0 ? (there + back) / 2 : most);
    if (least > 0 && most > largest_asymmetry * least) {
        row.verdict = {.status = Status::suspect,
                       .reason = reasons::lopsided,
                       .note = fmt::format("Its two directions differ {} times: {} and {}. Their mean is used.",
                                           format_ratio(most / least), format_time(there), format_time(back))};
    }
    return row;
}

Results results_of(const TitledReading& table) {
    const Reading& reading = table.reading;
    std::vector<double> values = reading.cells;
    std::erase(values, 0);
    if (values.empty()) {
        throw std::runtime_error("the matrix holds no latency above zero");
    }
    Results results{.runs = {Run{.complete = true}}, .warnings = reading.warnings};
    if (!reading.has_numbers) {
        results.warn({.code = warnings::cpus_unnumbered,
                      .text = "The file has no CPU numbers, so its rows are taken as CPUs 0, 1, 2 and so on."});
    }
    const double scale = scale_of(table.title, median(std::move(values)), results);
    check_diagonal(reading, results);

    std::vector<std::size_t> order(reading.cpus.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&reading](std::size_t i) { return reading.cpus[i]; });
    auto& rows = results.runs[0].rows;
    for (auto a = order.begin(); a != order.end(); ++a) {
        for (auto b = a + 1; b != order.end(); ++b) {
            rows.push_back(
                pair_row(reading.cpus[*a], reading.cpus[*b], scale * reading.at(*a, *b), scale * reading.at(*b, *a)));
        }
    }
    const auto lopsided = std::ranges::count(rows, Status::suspect, [](const Row& row) { return row.verdict.status; });
    if (2 * lopsided >= std::ssize(rows) || (lopsided > 0 && results.has_warning(warnings::filled_diagonal))) {
        throw std::runtime_error("it is no latency matrix: the two directions of its pairs are far apart");
    }
    return results;
}

} // namespace

std::optional<Results> read_listed_pairs(LineReader& lines) {
    const std::optional<TitledReading> table = read_pair_table(lines);
    return table ? std::optional(results_of(*table)) : std::nullopt;
}

Results read_matrix(LineReader& lines) { return results_of(read_grid(lines)); }

} // namespace threadlat
