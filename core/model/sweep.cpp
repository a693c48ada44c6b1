#include "core/model/sweep.h"

#include "core/text/errors.h"
#include "core/text/words.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <tuple>

namespace threadlat {
namespace {

constexpr std::size_t most_values = 256;
constexpr std::size_t longest_column = 64;
constexpr std::string_view duration_suffix = "_ns";

/// A bare number is a percentage too, unless it could be meant as a fraction.
std::int64_t parse_percent(const Sweep& sweep, std::string_view text) {
    const bool has_sign = text.ends_with('%');
    const auto percent = to_number(trim(text.substr(0, text.size() - (has_sign ? 1 : 0))));
    const bool may_be_a_fraction = !has_sign && percent > 0 && percent <= 1;
    if (!percent || *percent < 0 || *percent > static_cast<double>(sweep.most) || *percent != std::floor(*percent) ||
        may_be_a_fraction) {
        throw OptionError(sweep.option, fmt::format("{} is not a whole percentage from 0% to {}%, as in 90%",
                                                    in_quotes(text), sweep.most));
    }
    return std::llround(*percent);
}

std::int64_t parse_period(const Sweep& sweep, std::string_view text) {
    const Nanoseconds least(sweep.least);
    const Nanoseconds most(sweep.most);
    const std::string lower = lower_case(text);
    for (const std::string_view unit : {"hz", "fps"}) {
        if (!lower.ends_with(unit)) {
            continue;
        }
        const double rate = to_number(trim(text.substr(0, text.size() - unit.size()))).value_or(0);
        const double lowest = ns_in_a_second / static_cast<double>(sweep.most);
        const double highest = ns_in_a_second / static_cast<double>(sweep.least);
        if (rate < lowest || rate > highest) {
            throw OptionError(sweep.option,
                              fmt::format("{} is not a rate from {}Hz to {}Hz, which are periods of {} to {}",
                                          in_quotes(text), lowest, highest, format_duration(most),
                                          format_duration(least)));
        }
        return std::llround(ns_in_a_second / rate);
    }
    if (to_number(text) > 0) {
        throw OptionError(sweep.option, fmt::format("{} needs a unit, as in 144Hz or 1ms", in_quotes(text)));
    }
    return parse_duration(sweep.option, text, least, most).count();
}

SweepValue parse_value(const Sweep& sweep, std::string_view text) {
    switch (sweep.unit) {
    case Sweep::Unit::duration:
        return parse_duration(sweep.option, text, Nanoseconds(sweep.least), Nanoseconds(sweep.most)).count();
    case Sweep::Unit::word:
        return std::string(sweep.words[parse_choice(sweep.option, text, sweep.words)]);
    case Sweep::Unit::percent:
        return parse_percent(sweep, text);
    case Sweep::Unit::period:
        return parse_period(sweep, text);
    case Sweep::Unit::count:
        break;
    }
    return static_cast<std::int64_t>(parse_count(sweep.option, text, static_cast<std::uint64_t>(sweep.least),
                                                 static_cast<std::uint64_t>(sweep.most)));
}

} // namespace

std::optional<std::int64_t> whole_rate_of(Nanoseconds period) {
    const auto ns = static_cast<double>(std::max(period, Nanoseconds(1)).count());
    const double rate = std::max(1.0, std::round(ns_in_a_second / ns));
    const bool is_a_round_time = period % std::chrono::microseconds(1) == Nanoseconds{};
    return !is_a_round_time && std::round(ns_in_a_second / rate) == ns ? std::optional(std::llround(rate))
                                                                       : std::nullopt;
}

std::string as_typed(const Sweep& sweep, const SweepValue& value) {
    const auto* number = std::get_if<std::int64_t>(&value);
    if (number == nullptr) {
        return std::get<std::string>(value);
    }
    switch (sweep.unit) {
    case Sweep::Unit::period:
        if (const auto rate = whole_rate_of(Nanoseconds(*number))) {
            return fmt::format("{}Hz", *rate);
        }
        [[fallthrough]];
    case Sweep::Unit::duration:
        return format_duration(Nanoseconds(*number));
    case Sweep::Unit::percent:
        return fmt::format("{}{}", *number, *number == 0 ? "" : "%");
    case Sweep::Unit::count:
    case Sweep::Unit::word:
        break;
    }
    return fmt::to_string(*number);
}

std::optional<Sweep> sweep_in_column(std::string_view column) {
    if (const auto stock = std::ranges::find(sweeps::stock, column, &Sweep::column); stock != sweeps::stock.end()) {
        return **stock;
    }
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_-";
    if (!column.starts_with(own_sweep_prefix) || column.size() > longest_column ||
        column.find_first_not_of(plain) != std::string_view::npos) {
        return std::nullopt;
    }
    Sweep sweep{.option = column.substr(own_sweep_prefix.size()), .column = column};
    if (sweep.option.ends_with(duration_suffix)) {
        sweep.option.remove_suffix(duration_suffix.size());
        sweep.unit = Sweep::Unit::duration;
    }
    return sweep;
}

bool is_stock(const Sweep& sweep) { return std::ranges::count(sweeps::stock, sweep.column, &Sweep::column) != 0; }

bool column_precedes(std::string_view a, std::string_view b) {
    const auto rank = [](std::string_view column) {
        const auto& order = sweeps::in_column_order;
        return std::pair(std::ranges::find(order, column, &Sweep::column) - order.begin(), column);
    };
    return rank(a) < rank(b);
}

std::vector<SweepValue> parse_sweep(const Sweep& sweep, std::string_view text) {
    std::vector<SweepValue> values;
    for (const std::string_view piece : split(text, ',')) {
        SweepValue value = parse_value(sweep, piece);
        if (std::ranges::find(values, value) == values.end()) {
            values.push_back(std::move(value));
        }
        if (values.size() > most_values) {
            throw OptionError(sweep.option, fmt::format("a sweep takes at most {} values", most_values));
        }
    }
    return values;
}

std::string describe(const Sweep& sweep, const SweepValue& value) {
    std::string typed = as_typed(sweep, value);
    if (typed == sweep.unspoken) {
        return {};
    }
    if (sweep.column == sweeps::placement.column) { // Its words need no name.
        return typed;
    }
    if (const auto* count = std::get_if<std::int64_t>(&value); count != nullptr && !sweep.noun.empty()) {
        return count_of(static_cast<std::uint64_t>(*count), sweep.noun);
    }
    return fmt::format("{} {}", sweep.option, typed);
}

} // namespace threadlat
