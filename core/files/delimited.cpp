#include "core/files/delimited.h"

#include "core/text/quantities.h"
#include "core/text/words.h"

#include <algorithm>

namespace threadlat {
namespace {

std::vector<std::string> split_on_blanks(std::string_view record) {
    std::vector<std::string> cells;
    for (record = trim(record); !record.empty() && cells.size() < most_cells; record = trim(record)) {
        const std::string_view cell = record.substr(0, record.find_first_of(" \t"));
        record.remove_prefix(cell.size());
        cells.emplace_back(cell);
    }
    return cells;
}

/// Whether the digits come in threes after the first few.
bool in_thousands(std::string_view digits, char separator) {
    const auto groups = split(digits.substr(digits.starts_with('-') ? 1 : 0), separator);
    const auto whole = [](std::string_view group) { return group.size() == 3 && std::ranges::all_of(group, is_digit); };
    return !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
           std::all_of(groups.begin() + 1, groups.end(), whole);
}

/// Without a unit or a plus, and with every kind of blank and apostrophe as a plain space.
std::string tidied(std::string_view cell) {
    std::string text = lower_case(cell);
    for (const std::string_view blank : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99", "\xA0", "'"}) {
        for (auto at = text.find(blank); at != std::string::npos; at = text.find(blank, at)) {
            text.replace(at, blank.size(), " ");
        }
    }
    std::string_view view = trim(text);
    view.remove_suffix(view.ends_with("ns") ? 2 : 0);
    view.remove_prefix(view.starts_with('+') ? 1 : 0);
    return std::string(trim(view));
}

} // namespace

std::optional<std::vector<std::string>> split_cells(std::string_view record, char delimiter) {
    if (delimiter == ' ') {
        return split_on_blanks(record);
    }
    std::vector<std::string> cells;
    for (std::size_t at = 0; at <= record.size() && cells.size() < most_cells; ++at) {
        std::string cell;
        at = std::min(record.find_first_not_of(' ', at), record.size());
        for (bool open = at < record.size() && record[at] == '"'; open;) {
            const auto close = record.find('"', at + 1);
            if (close == std::string_view::npos) {
                return std::nullopt;
            }
            open = record.substr(close, 2) == "\"\"";
            cell += record.substr(at + 1, close - at - (open ? 0 : 1));
            at = close + 1;
        }
        const auto end = std::min(record.find(delimiter, at), record.size());
        cells.push_back(std::move(cell.append(trim(record.substr(at, end - at)))));
        at = end;
    }
    return cells;
}

bool is_blank_cell(std::string_view cell) {
    constexpr std::array<std::string_view, 12> words{"x",   "-",    "--",   "nan",  "-nan",         "na",
                                                     "n/a", "#n/a", "null", "none", "\xE2\x80\x93", "\xE2\x80\x94"};
    return cell.empty() || (cell.size() <= 4 && !is_digit(cell[0]) &&
                            (tidied(cell).empty() || std::ranges::find(words, lower_case(cell)) != words.end()));
}

std::optional<WrittenNumber> read_number(std::string_view cell) {
    constexpr std::size_t longest = 64;
    if (cell.empty() || cell.size() > longest) {
        return std::nullopt;
    }
    const auto point = cell.find('.');
    if (const auto plain = to_number(cell); plain && (point == std::string_view::npos || point + 4 != cell.size())) {
        return WrittenNumber{.value = *plain, .mark = point == std::string_view::npos ? '\0' : '.'};
    }
    std::string text = tidied(cell);
    // The last point or comma is the decimal mark, unless it comes twice. What stands before it may be in thousands.
    auto mark_at = text.find_last_of(".,");
    mark_at = mark_at != std::string::npos && text.find(text[mark_at]) == mark_at ? mark_at : text.size();
    WrittenNumber number{.mark = text[mark_at]};
    std::string whole = text.substr(0, mark_at);
    if (const auto separator = whole.find_first_of("., "); separator != std::string::npos) {
        if (!in_thousands(whole, whole[separator])) {
            return std::nullopt;
        }
        std::erase(whole, char{whole[separator]});
    } else if (number.mark != 0 && in_thousands(text, number.mark)) {
        number.grouped = to_number(whole + text.substr(mark_at + 1));
    }
    const auto value = to_number(number.mark != 0 ? whole + "." + text.substr(mark_at + 1) : whole);
    number.value = value.value_or(0);
    return value ? std::optional(number) : std::nullopt;
}

void DecimalMark::learn(const WrittenNumber& number) {
    if (!number.grouped) {
        points_ += number.mark == '.' ? 1U : 0U;
        commas_ += number.mark == ',' ? 1U : 0U;
        whole_numbers_ = whole_numbers_ || (number.mark == 0 && number.value != 0);
    }
}

std::optional<double> DecimalMark::value_of(const WrittenNumber& number) const {
    if (!number.grouped) {
        return number.value;
    }
    if (points_ != commas_) { // By majority: a spreadsheet leaves the cells that it took for text as they were.
        return (number.mark == '.') == (points_ > commas_) ? number.value : *number.grouped;
    }
    // With nothing to go by, a mark is decimal if it is the usual one beside this delimiter, or if every number has it.
    return !guesses(number) || !whole_numbers_ ? std::optional(number.value) : std::nullopt;
}

bool DecimalMark::guesses(const WrittenNumber& number) const {
    return number.grouped && points_ == commas_ && number.mark != (delimiter_ == ';' ? ',' : '.');
}

} // namespace threadlat
