// Turning bytes into text. UTF8-CPP does the work, and only here.
#pragma once

#include <string>
#include <string_view>

namespace threadlat {

bool is_valid_utf8(std::string_view text);

/// Valid UTF-8 with control characters replaced, so that it cannot steer a terminal, reverse the text after it or
/// break an XML file.
std::string printable(std::string_view text);

/// Counts code points.
std::size_t display_width(std::string_view text);

/// Whether the bytes open with a byte order mark of UTF-16.
bool is_utf16(std::string_view bytes);

/// For bytes that do. Throws std::runtime_error if they are broken.
std::string utf16_to_utf8(std::string_view bytes);

} // namespace threadlat
