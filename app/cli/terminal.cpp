#include "app/cli/terminal.h"

#include "core/files/output_file.h"
#include "core/text/words.h"
#include "platform/environment.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <ranges>

namespace threadlat::cli {
namespace {

constexpr std::string_view warning_lead = "warning: ";

std::string styled(const platform::File& stream, std::string_view style, std::string_view text) {
    const bool colour = stream.terminal_width() && !platform::environment_variable("NO_COLOR");
    return colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : std::string(text);
}

/// The words, with each unit of time kept beside its number.
std::vector<std::string> unbreakable_pieces(std::string_view text) {
    constexpr std::array<std::string_view, 7> units{"ns", "\xC2\xB5s", "ms", "s", "k", "M", "G"};
    std::vector<std::string> pieces;
    for (const std::string_view word : split(text, ' ')) {
        if (!pieces.empty() && std::ranges::count(units, word.substr(0, word.find_first_of(".,:;)"))) != 0) {
            pieces.back().append(" ").append(word);
        } else {
            pieces.emplace_back(word);
        }
    }
    return pieces;
}

/// Columns as wide as their widest cell, without those whose cells are all empty.
std::string aligned(const Table& table) {
    const std::vector<std::string> titles = table.column_titles();
    std::vector<std::string> lines(table.rows.size() + 1);
    for (std::size_t column = 0; column < titles.size(); ++column) {
        std::vector<std::string> cells{printable(titles[column])};
        std::ranges::transform(table.rows, std::back_inserter(cells),
                               [column](const auto& row) { return printable(row.at(column)); });
        if (std::all_of(cells.begin() + 1, cells.end(), std::mem_fn(&std::string::empty))) {
            continue;
        }
        const std::size_t width = std::ranges::max(cells | std::views::transform(display_width));
        for (std::size_t line = 0; line < lines.size(); ++line) {
            const std::string padding(width - display_width(cells[line]), ' ');
            lines[line] += "  " + (table.has_figures_in(column) ? padding + cells[line] : cells[line] + padding);
        }
    }
    std::string text;
    for (const std::string& line : lines) {
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

} // namespace

void print_to_stderr(std::string_view text) {
    try {
        platform::File::standard_error().write(text);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): nowhere left to report it
    }
}

void print_error(std::string_view message) {
    print_to_stderr(fmt::format("threadlat: {} {}\n", styled(platform::File::standard_error(), "1;31", "error:"),
                                printable(message)));
}

std::vector<std::string> warning_paragraphs(const std::vector<Notice>& warnings) {
    constexpr std::size_t most_of_a_kind = 2; // Each of many repeats may give the same one with other figures.
    std::map<NoticeCode, std::size_t> seen;
    std::vector<std::string> paragraphs;
    for (const Notice& warning : warnings) {
        if (++seen[warning.code] > most_of_a_kind) {
            continue;
        }
        const auto more =
            static_cast<std::size_t>(std::ranges::count(warnings, warning.code, &Notice::code)) - seen[warning.code];
        const bool is_cut = seen[warning.code] == most_of_a_kind && more != 0;
        paragraphs.push_back(
            wrapped(warning_lead, with_flag(warning) + (is_cut ? fmt::format(" ({} more of this kind.)", more) : "")));
    }
    return paragraphs;
}

std::size_t print_warnings(const std::vector<Notice>& warnings) {
    std::size_t lines = 0;
    for (const std::string& text : warning_paragraphs(warnings)) {
        print_to_stderr(styled(platform::File::standard_error(), "33", warning_lead) +
                        text.substr(warning_lead.size()));
        lines += count_lines(text);
    }
    return lines;
}

void print(std::string_view text) {
    OutputFile out("-");
    out.write(text);
    out.commit();
}

std::string heading(std::string_view text) {
    return styled(platform::File::standard_output(), "1", printable(text)) + "\n";
}

std::string wrapped(std::string_view lead, std::string_view text) {
    constexpr int widest = 80;
    const auto width =
        static_cast<std::size_t>(std::min(platform::File::standard_output().terminal_width().value_or(widest), widest));
    const std::string safe = printable(text);
    std::string lines(lead);
    std::size_t column = lead.size();
    for (const std::string& word : unbreakable_pieces(safe)) {
        if (column > lead.size()) {
            const bool fits = column + 1 + display_width(word) < width;
            lines += fits ? " " : "\n" + std::string(lead.size(), ' ');
            column = fits ? column + 1 : lead.size();
        }
        lines += word;
        column += display_width(word);
    }
    return lines + "\n";
}

std::string wrapped_heading(std::string_view text) {
    const std::string lines = wrapped("", text);
    std::string bold;
    for (const std::string_view line : split(trim(lines), '\n')) {
        bold += heading(line);
    }
    return bold;
}

std::size_t count_lines(std::string_view text) { return static_cast<std::size_t>(std::ranges::count(text, '\n')); }

std::string text_of(const Block& block) {
    std::string title;
    std::string body;
    if (const auto* table = std::get_if<Table>(&block);
        table != nullptr && (!table->rows.empty() || !table->notes.empty())) {
        title = table->title;
        body = aligned(*table);
        for (const Notice& note : table->notes) {
            body += wrapped("  ", with_flag(note));
        }
    } else if (const auto* bullets = std::get_if<Bullets>(&block)) {
        title = bullets->title;
        for (const Notice& line : bullets->lines) {
            body += bullet(with_flag(line));
        }
    }
    return title.empty() && body.empty() ? "" : "\n" + (title.empty() ? "" : heading(title)) + body;
}

std::string text_of(const std::vector<Block>& blocks) {
    std::string text;
    for (const Block& block : blocks) {
        text += text_of(block);
    }
    return text;
}

ProgressBar::ProgressBar(bool wanted)
    : width_(wanted ? platform::File::standard_error().terminal_width() : std::nullopt) {}

ProgressBar::~ProgressBar() {
    if (width_) {
        print_to_stderr("\r\x1B[K");
    }
}

void ProgressBar::show(const Progress& progress) const {
    if (!width_) {
        return;
    }
    constexpr int cells = 24;
    const auto filled = static_cast<std::size_t>(std::clamp(progress.share, 0.0, 1.0) * cells);
    const std::string line = fmt::format("[{:<{}}] {:>6} left  {}", std::string(filled, '#'), cells,
                                         format_wait(progress.left), progress.test);
    print_to_stderr(fmt::format("\r{}\x1B[K", line.substr(0, static_cast<std::size_t>(std::max(*width_ - 1, 0)))));
}

} // namespace threadlat::cli
