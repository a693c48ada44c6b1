#include "core/text/quantities.h"

#include "core/text/errors.h"
#include "core/text/words.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

struct Unit {
    std::string_view name;
    double scale;
};

// The micro sign and the Greek letter look alike, and keyboards produce both.
constexpr auto duration_units = std::to_array<Unit>({
    {"ns", 1},
    {"us", 1e3},
    {"\xC2\xB5s", 1e3},
    {"\xCE\xBCs", 1e3},
    {"ms", 1e6},
    {"s", 1e9},
    {"sec", 1e9},
    {"second", 1e9},
    {"seconds", 1e9},
    {"min", 60e9},
    {"mins", 60e9},
    {"minute", 60e9},
    {"minutes", 60e9},
    {"h", 3600e9},
    {"hr", 3600e9},
    {"hour", 3600e9},
    {"hours", 3600e9},
});

template <typename Number> std::optional<Number> whole_text_as(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value); // NOLINT(bugprone-suspicious-stringview-data-usage)
    return result.ec == std::errc{} && result.ptr == end ? std::optional(value) : std::nullopt;
}

std::string three_digits(double value, const std::array<std::string_view, 4>& units) {
    std::size_t unit = 0;
    for (; unit + 1 < units.size() && value >= 999.5; ++unit) {
        value /= 1000;
    }
    const int decimals = (value < 9.995 ? 1 : 0) + (value < 99.95 ? 1 : 0);
    return fmt::format("{:.{}f}{}", value, decimals, units[unit]);
}

} // namespace

std::optional<double> to_number(std::string_view text) {
    const auto value = whole_text_as<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least, std::uint64_t most) {
    const auto value = whole_text_as<std::uint64_t>(trim(text));
    if (!value || *value < least || *value > most) {
        throw OptionError(option, fmt::format("{} is not a whole number from {} to {}", in_quotes(text), least, most));
    }
    return *value;
}

Nanoseconds parse_duration(std::string_view option, std::string_view text, Nanoseconds least, Nanoseconds most) {
    const std::string lower = lower_case(trim(text));
    std::optional<double> ns = to_number(lower) == 0.0 ? std::optional(0.0) : std::nullopt; // Zero needs no unit.
    for (const auto& [name, scale] : duration_units) {
        if (!ns && lower.ends_with(name)) {
            if (const auto value = to_number(trim(std::string_view(lower).substr(0, lower.size() - name.size())))) {
                ns = *value * scale;
            }
        }
    }
    if (!ns) {
        throw OptionError(
            option, fmt::format("{} is not a duration; give a number and one of ns, us, ms, s, min or h, as in 200ms",
                                in_quotes(text)));
    }
    if (*ns < static_cast<double>(least.count()) || *ns > static_cast<double>(most.count())) {
        throw OptionError(option, fmt::format("{} is outside the range {} to {}", in_quotes(text),
                                              format_duration(least), format_duration(most)));
    }
    return Nanoseconds(std::llround(*ns));
}

std::size_t parse_choice(std::string_view option, std::string_view text, std::span<const std::string_view> choices) {
    const std::string word = lower_case(trim(text));
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end()) {
        const std::vector<std::string> words(choices.begin(), choices.end());
        throw OptionError(option, fmt::format("{} is not one of {}. Did you mean {}?", in_quotes(text),
                                              fmt::join(choices, ", "), nearest_word(word, words)));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

std::vector<CpuRange> parse_cpu_ranges(std::string_view option, std::string_view text) {
    std::vector<CpuRange> ranges;
    for (const auto piece : split(text, ',')) {
        const auto with_stride = split(piece, ':');
        const auto ends = split(with_stride[0], '-');
        const auto first = whole_text_as<CpuId>(ends.front());
        const auto last = whole_text_as<CpuId>(ends.back());
        const auto stride = with_stride.size() == 1 ? CpuId{1} : whole_text_as<CpuId>(with_stride[1]).value_or(0);
        if (!first || !last || *first > *last || *last > highest_cpu_number || stride == 0 ||
            stride > highest_cpu_number || ends.size() > 2 || with_stride.size() > ends.size()) {
            throw OptionError(option, fmt::format("{} is not a CPU or a rising range of CPUs from 0 to {}, as in 0-3,8",
                                                  in_quotes(piece), highest_cpu_number));
        }
        ranges.push_back({.first = *first, .last = *last, .stride = stride});
    }
    return ranges;
}

std::string format_cpus(CpuList cpus) {
    std::ranges::sort(cpus);
    std::string text;
    for (std::size_t start = 0; start < cpus.size();) {
        std::size_t end = start;
        while (end + 1 < cpus.size() && cpus[end + 1] <= cpus[end] + 1) {
            ++end;
        }
        text += fmt::format("{}{}", text.empty() ? "" : ",", cpus[start]);
        if (cpus[end] != cpus[start]) {
            text += fmt::format("-{}", cpus[end]);
        }
        start = end + 1;
    }
    return text;
}

std::string format_time(double ns) { return three_digits(ns, {" ns", " \xC2\xB5s", " ms", " s"}); }

std::string format_round_time(double ns) {
    constexpr std::array units{"ns", "\xC2\xB5s", "ms", "s"};
    constexpr double least_of_next_unit = 999.9;
    std::size_t unit = 0;
    for (; unit + 1 < units.size() && ns >= least_of_next_unit; ++unit) {
        ns /= 1000;
    }
    return ns == 0 ? "0" : fmt::format("{:.5g} {}", ns, units[unit]);
}

std::string format_duration(Nanoseconds span) {
    using namespace std::chrono_literals;
    constexpr auto units = std::to_array<std::pair<Nanoseconds, std::string_view>>(
        {{1h, "h"}, {1min, "min"}, {1s, "s"}, {1ms, "ms"}, {1us, "us"}, {1ns, "ns"}});
    const auto [unit, name] = *std::ranges::find_if(units, [span](const auto& one) { return span % one.first == 0ns; });
    return span == 0ns ? "0" : fmt::format("{}{}", span / unit, name);
}

std::string format_wait(Nanoseconds span) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(span).count();
    if (seconds < 100) {
        return fmt::format("{} s", seconds);
    }
    return seconds < 6000 ? fmt::format("{} min", (seconds + 30) / 60) : fmt::format("{} h", (seconds + 1800) / 3600);
}

std::string format_rate(double per_second) { return three_digits(per_second, {"", " k", " M", " G"}); }

std::string format_megabytes(std::uint64_t bytes) {
    constexpr double bytes_in_one = 1 << 20;
    return fmt::format("{:.4g} MB", static_cast<double>(bytes) / bytes_in_one);
}

std::string format_ratio(double ratio) { return fmt::format("{:.{}f}", ratio, ratio < 9.95 ? 1 : 0); }

std::string format_percent(double share) {
    constexpr double least_whole = 9.95;
    constexpr double least_shown = 0.001;
    constexpr double nearly_all = 98;
    const double percent = 100 * share;
    if (percent > 0 && percent < least_shown) {
        return fmt::format("under {}%", least_shown);
    }
    if (percent > nearly_all && percent < 100) { // Rounded down, since 99.96% is not all.
        return fmt::format("{:g}%", std::floor((10 * percent) + 1e-9) / 10);
    }
    return percent >= least_whole ? fmt::format("{:.0f}%", percent) : fmt::format("{:.2g}%", percent);
}

std::string count_of(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace threadlat
