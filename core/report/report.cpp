#include "core/report/report.h"

#include <fmt/format.h>

#include <algorithm>

namespace threadlat {

std::vector<std::string> Table::column_titles() const {
    std::vector<std::string> titles;
    titles.reserve(columns.size());
    for (std::size_t column = 0; column < columns.size(); ++column) {
        titles.push_back(columns[column].substr(has_figures_in(column) ? 1 : 0));
    }
    return titles;
}

Table without_empty_columns(Table table) {
    for (auto column = std::ssize(table.columns); column-- > 0;) {
        const auto is_empty_there = [column](const std::vector<std::string>& row) {
            return row.begin()[column].empty();
        };
        if (std::ranges::all_of(table.rows, is_empty_there)) {
            table.columns.erase(table.columns.begin() + column);
            for (std::vector<std::string>& row : table.rows) {
                row.erase(row.begin() + column);
            }
        }
    }
    return table;
}

Table cut_for_a_card(Table table) {
    if (const std::size_t all = table.rows.size(); all > table.most_rows_on_a_card) {
        table.rows.resize(table.most_rows_on_a_card - 1);
        const std::string more = fmt::format("{} more", all - table.rows.size());
        table.rows.emplace_back(table.columns.size()).front() = more;
    }
    return without_empty_columns(std::move(table));
}

std::string BarChart::words_beside(const Bar& bar) const {
    if (!bar.is_chosen || mark.empty()) {
        return bar.remark;
    }
    return "← " + std::string(mark) + (bar.remark.empty() ? "" : ", " + bar.remark);
}

} // namespace threadlat
