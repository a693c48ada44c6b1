#include "core/report/markdown_writer.h"

#include "core/text/unicode.h"
#include "core/text/words.h"
#include "core/wording/display.h"
#include "core/wording/sentence.h"

#include <fmt/format.h>

#include <cctype>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

/// So that nothing in it becomes markup, a link or a new cell. It must not open a line.
std::string escaped(const std::string& text) {
    constexpr std::string_view markup = "\\`*_[]<>|&~$#@";
    const auto is_in_a_word = [&text](std::size_t at) {
        return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
    };
    std::string safe;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool joins_words =
            text[at] == '_' && is_in_a_word(at - 1) && is_in_a_word(at + 1); // As in std::shared_mutex.
        const bool makes_a_link =
            text.compare(at, 3, "://") == 0 || (at >= 3 && lower_case(text.substr(at - 3, 4)) == "www.");
        if ((markup.find(text[at]) != std::string_view::npos && !joins_words) || makes_a_link) {
            safe += '\\';
        }
        safe += text[at];
    }
    return safe;
}

/// An address or a mention becomes a link even where it is escaped, but not where it is code.
std::string as_text(std::string_view any) {
    const std::string text = printable(any);
    std::vector<std::string> words;
    for (const std::string_view word : split(text, ' ')) {
        const bool is_an_address =
            word.find('@') != std::string_view::npos && word.find_first_of("`|<") == std::string_view::npos;
        words.push_back(is_an_address ? fmt::format("`{}`", word) : escaped(std::string(word)));
    }
    return fmt::format("{}", fmt::join(words, " "));
}

std::string markdown_row(const std::vector<std::string>& cells, bool is_bold = false) {
    std::string line = "|";
    for (const std::string& cell : cells) {
        line += fmt::format(" {0}{1}{0} |", is_bold && !cell.empty() ? "**" : "", as_text(cell));
    }
    return line + "\n";
}

std::string markdown_header(const Table& table) {
    std::string text = markdown_row(table.column_titles()) + "|";
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        text += table.has_figures_in(column) ? "--:|" : "---|";
    }
    return text + "\n";
}

std::string bold_line(const std::string& text) { return text.empty() ? "" : "**" + as_text(text) + "**\n\n"; }

std::string bold_line(const PlotTitle& title) {
    return title.figure.empty() ? bold_line(title.subject)
                                : bold_line(fmt::format("{}: {}, {}", title.subject, title.figure, title.meaning));
}

std::string to_markdown(const Table& whole) {
    const Table table = without_empty_columns(whole);
    std::string text = bold_line(table.title) + markdown_header(table);
    for (const std::vector<std::string>& row : table.rows) {
        text += markdown_row(row);
    }
    for (const Notice& note : table.notes) {
        text += "\nNote: " + as_text(with_flag(note)) + "\n";
    }
    return table.rows.empty() ? "" : text + "\n";
}

std::string to_markdown(const Bullets& bullets) {
    std::string text = bold_line(bullets.title);
    for (const Notice& line : bullets.lines) {
        text += fmt::format("- Also: {}\n", as_text(with_flag(line)));
    }
    return bullets.lines.empty() ? "" : text + "\n";
}

std::string to_markdown(const BarChart& chart) {
    std::string text = markdown_header({.columns = {chart.title, ">", ""}});
    for (const Bar& bar : chart.bars) {
        text += markdown_row({bar.label, bar.text, chart.words_beside(bar)}, bar.is_chosen);
    }
    return chart.bars.empty() ? "" : text + "\n" + (chart.note.empty() ? "" : "Note: " + as_text(chart.note) + "\n\n");
}

std::string to_markdown(const CdfPlot& plot) {
    Table table{.columns = {plot.axis, ">median", ">99% within", ""}};
    for (const auto& [name, row] : plot.curves) {
        table.rows.push_back({name, display(row.figures, column_of(Figure::p50)),
                              is_averaged(row) ? "" : display(row.figures, column_of(Figure::p99)),
                              display(row.verdict)});
    }
    return table.rows.empty() ? "" : bold_line(plot.title) + to_markdown(table);
}

std::string to_markdown(const MapPlot& plot) { return plot.title.figure.empty() ? "" : bold_line(plot.title); }

std::string to_markdown(const StallPlot& /*plot*/) { return {}; }

} // namespace

std::string markdown_of(const Report& report) {
    std::string text =
        fmt::format("## {}\n\n**{}** {}\n\n", as_text(decision_of(report.finding)), as_text(report.question),
                    as_text(with_flag(explanation_of(report.finding), report.finding.remedy)));
    for (const Block& block : report.blocks) {
        text += std::visit([](const auto& one) { return to_markdown(one); }, block);
    }
    Bullets also;
    for (const Remark& remark : report.remarks) {
        if (!remark.is_detail) {
            also.lines.push_back(remark.decision.empty() ? remark.finding : Notice{.text = remark.decision});
        }
    }
    const std::string source =
        fmt::format("{}. {}", fmt::join(split(report.subject, '\n'), " · "), fmt::join(report.small_print, " "));
    return text + to_markdown(also) + "Source: " + as_text(source) + "\n";
}

} // namespace threadlat
