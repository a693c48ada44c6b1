#pragma once

// Standard error, and text laid out for a terminal.

#include "core/engine/supervisor.h"
#include "core/report/report.h"

namespace threadlat::cli {

/// Never throws: there is nowhere left to report a failure.
void print_to_stderr(std::string_view text);
void print_error(std::string_view message);
/// As they are printed, with no colour.
std::vector<std::string> warning_paragraphs(const std::vector<Notice>& warnings);

/// At most two for each code, since repeats give the same warning with other figures. Returns the number of lines.
std::size_t print_warnings(const std::vector<Notice>& warnings);

/// All of it, or throws as an OutputFile does.
void print(std::string_view text);

/// Bold where standard output is a terminal and NO_COLOR is not set.
std::string heading(std::string_view text);

/// The same, broken into lines as `wrapped` does.
std::string wrapped_heading(std::string_view text);

/// Broken at spaces to 80 columns or a narrower terminal, with later lines indented to where the text began.
std::string wrapped(std::string_view lead, std::string_view text);
std::size_t count_lines(std::string_view text);

/// After an empty line. A terminal has tables and bullets, and leaves out what must be drawn.
std::string text_of(const Block& block);
std::string text_of(const std::vector<Block>& blocks);

/// An item of a list, wrapped.
inline std::string bullet(std::string_view text) { return wrapped("  - ", text); }

/// Shown only on a terminal, and gone again when destroyed.
class ProgressBar {
public:
    explicit ProgressBar(bool wanted);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(const Progress& progress) const;

private:
    std::optional<int> width_;
};

} // namespace threadlat::cli
