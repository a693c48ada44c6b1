// Nearly every line of a large map is one JSON object of plain words and numbers. Splitting such a line here takes a
// fraction of the time that a JSON library needs, which the time for a parallel map would otherwise be spent on. With
// the library alone, `show` of a map of 1,024 CPUs takes half as long again.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace threadlat {

/// Whether it is ASCII that JSON holds without escapes.
bool is_plain_json_text(std::string_view text);

struct FlatField {
    std::string_view name;
    std::optional<std::string_view> text{};
    double number = 0; ///< If it has no text.
};

/// Empty unless the line is an object with no blanks between its parts, whose values are unsigned numbers, or ASCII
/// text without escapes, and that has no name twice.
std::optional<std::vector<FlatField>> split_flat_json(std::string_view line);

} // namespace threadlat
