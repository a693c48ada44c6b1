#include "app/gui/exports/row_choice.h"

#include "core/text/errors.h"
#include "core/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fmt/ranges.h>
#include <set>

namespace threadlat::gui {
namespace {

/// As the summary CSV has it, or with a unit as the sweep's option takes it.
SweepValue value_for(const Sweep& sweep, std::string_view text) {
    if (const auto number = to_number(text); number && sweep.unit != Sweep::Unit::word) {
        return std::int64_t{std::llround(*number)};
    }
    if (sweep.unit == Sweep::Unit::word || !is_stock(sweep)) {
        return lower_case(text);
    }
    try {
        return parse_sweep(sweep, text).front();
    } catch (const OptionError& error) {
        throw OptionError("where", error.problem);
    }
}

TakesRow condition_on(const std::string& column, std::string_view text, const std::vector<std::string>& known) {
    if (column == "test" || column == "metric") {
        return [column, word = lower_case(text)](const RowKey& key) {
            return (column == "test" ? key.test : key.metric.text()) == word;
        };
    }
    if (column == "cpu_a" || column == "cpu_b") {
        return [column, cpu = parse_count("where", text, 0, highest_cpu_number)](const RowKey& key) {
            return (column == "cpu_a" ? key.cpu_a : key.cpu_b) == cpu;
        };
    }
    const std::optional<Sweep> sweep = sweep_in_column(column);
    if (!sweep) {
        throw OptionError("where", fmt::format("{} is no column of a setting. These files have: {}", in_quotes(column),
                                               fmt::join(known, ", ")));
    }
    const SweepValue value = value_for(*sweep, text);
    return [column, value, is_default = sweep->omits_default && value == default_of(*sweep)](const RowKey& key) {
        const SweepValue* own = key.setting.find(column);
        return own != nullptr ? *own == value : is_default;
    };
}

} // namespace

std::vector<std::string> chosen_tests(const std::string& selection, const Shown& shown) {
    const std::vector<std::string> known = shown.front()->catalogue().test_list().ids();
    std::set<std::string> ids(known.begin(), known.end());
    ids.emplace(imported_map_test);
    for (const auto& document : shown) {
        ids.insert(document->map_tests().begin(), document->map_tests().end());
        for (const Measurement& row : document->overview().rows) {
            ids.insert(row.key.test);
        }
    }
    return select_ids(selection.empty() ? "all" : selection, {ids.begin(), ids.end()});
}

std::vector<Metric> chosen_metrics(std::string_view list, const Shown& shown) {
    std::set<std::string_view> names;
    for (const auto& document : shown) {
        if (!document->map_tests().empty()) {
            names.insert(metrics::latency.text);
        }
        for (const Measurement& row : document->overview().rows) {
            names.insert(row.key.metric.text());
        }
    }
    const std::vector<std::string_view> choices(names.begin(), names.end());
    std::vector<Metric> metrics;
    for (const std::string_view word : split(list, ',')) {
        metrics.emplace_back(choices.at(parse_choice("metric", word, choices)));
    }
    return metrics;
}

TakesRow rows_where(const std::vector<std::string>& conditions, const Shown& shown) {
    std::set<std::string> known;
    for (const auto& document : shown) {
        for (const Measurement& row : document->overview().rows) {
            std::ranges::transform(row.key.setting.entries(), std::inserter(known, known.end()),
                                   &Setting::Entry::column);
        }
    }
    std::map<std::string, std::vector<TakesRow>> by_column;
    for (const std::string& condition : conditions) {
        const std::vector<std::string_view> sides = split(condition, '=');
        if (sides.size() != 2 || sides[1].empty()) {
            throw OptionError("where", in_quotes(condition) + " is not a column and a value, as in threads=2");
        }
        const std::string column = lower_case(sides[0]);
        by_column[column].push_back(condition_on(column, sides[1], {known.begin(), known.end()}));
    }
    return [by_column](const RowKey& key) {
        return std::ranges::all_of(by_column, [&key](const auto& entry) {
            return std::ranges::any_of(entry.second, [&key](const TakesRow& takes) { return takes(key); });
        });
    };
}

} // namespace threadlat::gui
