#include "core/files/line_reader.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <memory>
#include <utility>

namespace threadlat {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

} // namespace

Source source_of(platform::File file) {
    return [shared = std::make_shared<platform::File>(std::move(file))](std::span<char> buffer) {
        return shared->read(buffer);
    };
}

Source source_of(std::string_view text) {
    return [text](std::span<char> buffer) mutable {
        const std::size_t count = text.copy(buffer.data(), buffer.size());
        text.remove_prefix(count);
        return count;
    };
}

std::runtime_error error_at(std::size_t line, std::string_view problem) {
    return std::runtime_error(fmt::format("line {}: {}", line, problem));
}

std::optional<std::string> LineReader::next() {
    if (peek(0) == nullptr) {
        return std::nullopt;
    }
    ++number_;
    std::string line = std::move(ahead_.front());
    ahead_.pop_front();
    return line;
}

const std::string* LineReader::peek(std::size_t ahead) {
    while (ahead_.size() <= ahead) {
        auto line = read_line();
        if (!line) {
            return nullptr;
        }
        if (line->starts_with(byte_order_mark)) { // On any line, since files may have been joined.
            line->erase(0, byte_order_mark.size());
        }
        ahead_.push_back(std::move(*line));
    }
    return &ahead_[ahead];
}

std::optional<std::string> LineReader::read_line() {
    std::string line;
    while (start_ < text_.size() || fill()) {
        if (std::exchange(after_return_, false) && text_[start_] == '\n') {
            ++start_;
            continue;
        }
        const std::string_view rest = std::string_view(text_).substr(start_);
        const auto length = static_cast<std::size_t>(
            std::ranges::find_if(rest, [](char letter) { return letter == '\n' || letter == '\r'; }) - rest.begin());
        line += rest.substr(0, length);
        if (line.size() > longest_line) {
            throw error_at(number_ + ahead_.size() + 1, "it is longer than the limit of 16 MiB");
        }
        start_ += length;
        if (length < rest.size()) {
            after_return_ = text_[start_++] == '\r';
            return line;
        }
    }
    abrupt_ = abrupt_ || !line.empty();
    return line.empty() ? std::nullopt : std::optional(std::move(line));
}

void LineReader::read_more() {
    std::array<char, 65536> buffer; // NOLINT(cppcoreguidelines-pro-type-member-init): filled at once
    const std::size_t count = ended_ ? 0 : source_(buffer);
    ended_ = count == 0;
    total_ += count;
    if (limited_ && total_ > largest_input) {
        throw std::runtime_error("it is larger than the limit of 1 GiB");
    }
    text_.append(buffer.data(), count);
}

bool LineReader::fill() {
    const bool is_first = total_ == 0;
    text_.clear();
    start_ = 0;
    read_more();
    if (is_first && is_utf16(text_)) { // An editor or PowerShell saved it, so it is no live stream.
        while (!ended_) {
            read_more();
        }
        text_ = utf16_to_utf8(text_);
    }
    return !text_.empty();
}

} // namespace threadlat
