#pragma once

#include "core/text/unicode.h"
#include "platform/file.h"

#include <deque>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace threadlat {

/// Fills the buffer with some bytes and says how many; zero at the end.
using Source = std::function<std::size_t(std::span<char>)>;

Source source_of(platform::File file);
/// The text must outlive the source.
Source source_of(std::string_view text);

/// Something in a file that cannot be read, and where.
std::runtime_error error_at(std::size_t line, std::string_view problem);

/// Streams lines as UTF-8, from UTF-8 or UTF-16, with any line ending and without byte order marks.
class LineReader {
public:
    static constexpr std::size_t longest_line = std::size_t{16} << 20U;
    static constexpr std::uint64_t largest_input = std::uint64_t{1} << 30U;

    explicit LineReader(Source source) : source_(std::move(source)) {}

    /// Empty at the end. Throws std::runtime_error past a limit.
    std::optional<std::string> next();
    /// A line that next() will give later, without taking it; null past the end.
    const std::string* peek(std::size_t ahead);

    /// Of the line that next() gave last, from 1.
    [[nodiscard]] std::size_t number() const { return number_; }
    /// Whether the input has been seen to end in the middle of a line.
    [[nodiscard]] bool ended_abruptly() const { return abrupt_; }
    /// For input that is folded as it comes, and so may be of any length.
    void lift_size_limit() { limited_ = false; }

private:
    std::optional<std::string> read_line();
    bool fill();
    void read_more();

    Source source_;
    std::string text_;
    std::size_t start_ = 0;
    std::deque<std::string> ahead_;
    std::size_t number_ = 0;
    std::uint64_t total_ = 0;
    bool after_return_ = false; ///< The last line ended in CR, and LF may follow.
    bool limited_ = true;
    bool ended_ = false;
    bool abrupt_ = false;
};

} // namespace threadlat
