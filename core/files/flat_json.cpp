#include "core/files/flat_json.h"

#include "core/text/quantities.h"
#include "core/text/words.h"

#include <algorithm>
#include <array>
#include <limits>

namespace threadlat {
namespace {

constexpr std::size_t most_fields = 16;

constexpr auto plain_letters = [] {
    std::array<bool, std::numeric_limits<unsigned char>::max() + 1> plain{};
    for (std::size_t letter = ' '; letter <= '~'; ++letter) {
        plain[letter] = letter != '"' && letter != '\\';
    }
    return plain;
}();

constexpr auto is_plain_letter = [](char letter) { return plain_letters[static_cast<unsigned char>(letter)]; };

bool skip(std::string_view& rest, char letter) {
    const bool is_there = rest.starts_with(letter);
    rest.remove_prefix(is_there ? 1 : 0);
    return is_there;
}

template <typename Test> std::string_view take_while(std::string_view& rest, Test test) {
    const std::string_view taken =
        rest.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(rest, test) - rest.begin()));
    rest.remove_prefix(taken.size());
    return taken;
}

std::optional<std::string_view> take_text(std::string_view& rest) {
    if (!skip(rest, '"')) {
        return std::nullopt;
    }
    const std::string_view text = take_while(rest, is_plain_letter);
    return skip(rest, '"') ? std::optional(text) : std::nullopt;
}

std::optional<double> take_number(std::string_view& rest) {
    const std::string_view digits = take_while(rest, [](char letter) { return is_digit(letter) || letter == '.'; });
    const bool has_leading_zero = digits.size() > 1 && digits[0] == '0' && digits[1] != '.';
    if (digits.empty() || !is_digit(digits.front()) || !is_digit(digits.back()) || has_leading_zero) {
        return std::nullopt;
    }
    return to_number(digits);
}

} // namespace

bool is_plain_json_text(std::string_view text) { return std::ranges::all_of(text, is_plain_letter); }

std::optional<std::vector<FlatField>> split_flat_json(std::string_view line) {
    std::vector<FlatField> fields;
    fields.reserve(most_fields);
    for (char opening = '{'; fields.size() < most_fields && skip(line, opening); opening = ',') {
        const auto name = take_text(line);
        if (!name || !skip(line, ':') || std::ranges::count(fields, *name, &FlatField::name) != 0) {
            return std::nullopt;
        }
        const bool is_text = line.starts_with('"');
        const auto text = is_text ? take_text(line) : std::nullopt;
        const auto number = is_text ? std::nullopt : take_number(line);
        if (!text && !number) {
            return std::nullopt;
        }
        fields.push_back({.name = *name, .text = text, .number = number.value_or(0)});
    }
    return line == "}" && !fields.empty() ? std::optional(std::move(fields)) : std::nullopt;
}

} // namespace threadlat
