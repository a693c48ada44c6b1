#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace threadlat::platform {

/// The first line of a file in /proc or /sys; empty if there is none.
inline std::string first_line(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::string line;
    std::getline(file, line);
    return line;
}

/// What follows `key` and its separator on the first line that starts with it; empty if there is none.
inline std::string keyed_value(const std::filesystem::path& path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key)) {
            const auto start = line.find_first_not_of(" \t:=\"", key.size());
            return start == std::string::npos ? "" : line.substr(start, line.find_last_not_of('"') + 1 - start);
        }
    }
    return {};
}

} // namespace threadlat::platform
