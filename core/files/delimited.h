#pragma once

// Cells and numbers as people, spreadsheets and consoles write them.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace threadlat {

/// In order of preference. A space stands for columns that are aligned with blanks.
inline constexpr std::array<char, 5> delimiters{';', '\t', '|', ',', ' '};

/// No table that is read here is wider, so splitting stops after so many cells.
inline constexpr std::size_t most_cells = 20'000;

/// Splits a record into cells, without their quotes or the blanks around them. Empty if a quote is still open.
std::optional<std::vector<std::string>> split_cells(std::string_view record, char delimiter);

/// Whether a cell says that it has no value: empty, x, -, NaN, N/A and the like.
bool is_blank_cell(std::string_view cell);

/// A number as it was written, perhaps with separators and a trailing "ns".
struct WrittenNumber {
    double value = 0;                ///< Taking a lone point or comma as the decimal mark.
    std::optional<double> grouped{}; ///< Taking it as a separator of thousands, where it could be one: 1,234.
    char mark = 0;                   ///< The decimal mark behind `value`; zero for a whole number.
};

std::optional<WrittenNumber> read_number(std::string_view cell);

/// Settles whether 1,234 is one or a thousand from the numbers in the same file that leave no doubt.
class DecimalMark {
public:
    explicit DecimalMark(char delimiter) : delimiter_(delimiter) {}

    void learn(const WrittenNumber& number);
    /// Empty if the file does not tell.
    [[nodiscard]] std::optional<double> value_of(const WrittenNumber& number) const;

    /// Whether neither the other numbers nor the delimiter tell what its mark is.
    [[nodiscard]] bool guesses(const WrittenNumber& number) const;

private:
    char delimiter_;
    std::size_t points_ = 0;
    std::size_t commas_ = 0;
    bool whole_numbers_ = false;
};

} // namespace threadlat
