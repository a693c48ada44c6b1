#include "core/report/markdown_writer.h"

#include "core/questions/wording/display.h"
#include "core/questions/wording/doubts.h"
#include "core/questions/wording/sentence.h"
#include "core/text/words.h"

#include <cctype>
#include <fmt/ranges.h>
#include <set>

namespace threadlat {
namespace {

/// So that nothing in it becomes markup, a link or a new cell. It must not open a line.
std::string as_text(std::string_view any) {
    constexpr std::string_view markup = "\\`*_[]<>|&~$#@";
    const std::string text = printable(any);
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

std::string table_of(const Chart& chart) {
    std::string text = fmt::format("| {} | | |\n|---|--:|---|\n", as_text(chart.title));
    for (const Chart::Bar& bar : chart.bars) {
        text += fmt::format("| {0}{1}{0} | {0}{2}{0} | {3} |\n", bar.is_chosen ? "**" : "", as_text(bar.label),
                            as_text(bar.text), as_text(chart.words_beside(bar)));
    }
    return chart.bars.empty() ? "" : text + "\n";
}

std::string table_of(const Table& table) {
    const auto line_of = [](const std::vector<std::string>& cells) {
        std::string line = "|";
        for (const std::string& cell : cells) {
            line += fmt::format(" {} |", as_text(cell));
        }
        return line + "\n";
    };
    std::string text = line_of(table.titles) + line_of(std::vector<std::string>(table.titles.size(), "---"));
    for (const std::vector<std::string>& row : table.rows) {
        text += line_of(row);
    }
    return table.rows.empty() ? "" : text + "\n";
}

Table table_of_changes(const std::vector<FactChange>& changes) {
    Table table{.titles = {"What changed in the environment", "Before", "After"}};
    for (const FactChange& change : changes) {
        table.rows.push_back({change.key, change.base, change.next});
    }
    return table;
}

std::string origin_of(const Overview& source) {
    std::set<std::string> limits;
    for (const Notice& warning : source.warnings) {
        limits.insert(brief_limit(warning));
    }
    limits.erase("");
    const std::string system = describe_system(source);
    return as_text(fmt::format("Source: {}{}. {}", title_of(source), system.empty() ? "" : " · " + system,
                               fmt::join(limits, " ")));
}

void write_markdown(const Results& results, const TestList& known, const Sink& out) {
    const Overview overview = overview_of(results, known);
    out(markdown_of(card_for(overview), {&overview}));
}

} // namespace

std::string markdown_of(const Card& card, const std::vector<const Overview*>& sources) {
    std::string text = fmt::format("## {}\n\n**{}** {}\n\n", as_text(decision_of(card.finding)), as_text(card.question),
                                   as_text(explanation_of(card.finding)));
    for (const Chart& chart : card.charts) {
        text += table_of(chart);
    }
    text += table_of(card.table) + table_of(table_of_changes(card.changes));
    for (const std::string& line : card.other_decisions) {
        text += fmt::format("- Also: {}\n", as_text(line));
    }
    text += card.other_decisions.empty() ? "" : "\n";
    for (const Overview* source : sources) {
        text += fmt::format("{}\n\n", trim(origin_of(*source)));
    }
    return text + "Made with threadlat.\n";
}

Export markdown_export() {
    return {.option = "markdown",
            .help = "Write the card as Markdown text",
            .ending = "md",
            .title = "Markdown",
            .write = write_markdown};
}

} // namespace threadlat
