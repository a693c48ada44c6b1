#include "core/text/unicode.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utf8.h>
#include <utility>

namespace threadlat {
namespace {

constexpr char32_t replacement = U'\uFFFD';

/// Whether a character could steer a terminal, or is no character of XML.
bool is_unsafe(char32_t character) {
    constexpr std::array<std::pair<char32_t, char32_t>, 5> ranges{{
        {0x00, 0x1F},     // Controls
        {0x7F, 0x9F},     // More controls
        {0x2028, 0x202E}, // Line breaks, and overrides of direction
        {0x2066, 0x2069}, // Isolates of direction
        {0xFFFE, 0xFFFF},
    }};
    return std::ranges::any_of(
        ranges, [character](const auto& range) { return range.first <= character && character <= range.second; });
}

bool is_plain(char letter) { return letter >= ' ' && letter <= '~'; }

std::u32string characters_of(std::string_view text) { return utf8::utf8to32(utf8::replace_invalid(text)); }

} // namespace

bool is_valid_utf8(std::string_view text) { return utf8::is_valid(text); }

std::string printable(std::string_view text) {
    if (std::ranges::all_of(text, is_plain)) { // Nearly all text, so it takes the short way.
        return std::string(text);
    }
    std::u32string characters = characters_of(text);
    std::ranges::replace_if(characters, is_unsafe, replacement);
    return utf8::utf32to8(characters);
}

std::size_t display_width(std::string_view text) {
    return is_valid_utf8(text) ? static_cast<std::size_t>(utf8::distance(text.begin(), text.end())) : text.size();
}

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string utf16_to_utf8(std::string_view bytes) {
    const std::size_t high = bytes.starts_with('\xFF') ? 1 : 0;
    const auto byte = [bytes](std::size_t at) { return static_cast<unsigned>(static_cast<unsigned char>(bytes[at])); };
    std::u16string units;
    for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
        units.push_back(static_cast<char16_t>((byte(at + high) << 8U) | byte(at + 1 - high)));
    }
    try {
        return utf8::utf16to8(units);
    } catch (const utf8::invalid_utf16&) {
        throw std::runtime_error("its UTF-16 is broken");
    }
}

} // namespace threadlat
