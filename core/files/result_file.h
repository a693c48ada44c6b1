#pragma once

// Records as JSON Lines, for the result file and for the worker's pipe. docs/formats.md is the specification.

#include "core/files/line_reader.h"
#include "core/model/records.h"

namespace threadlat {

/// One line, with its ending. Decoding it and encoding it again gives the same line.
std::string encode_record(const Record& record, bool with_raw = false);
/// The same, added to `lines`. It saves the copies that would add up over a large map.
void append_slice(std::string& lines, const Slice& slice, bool with_raw);

struct NotJson : std::runtime_error {
    NotJson() : std::runtime_error("it is not a whole JSON object") {}
};

/// Empty for a type of record that this version does not know. Throws std::runtime_error naming the cause.
std::optional<Record> decode_record(std::string_view line);

enum class Pace : std::uint8_t {
    live,  ///< Each record as soon as its line has come.
    ahead, ///< Decodes batches of lines on other threads meanwhile.
};

/// Hands over each record in order. A torn last line becomes a warning; any other damage throws
/// std::runtime_error with the line's number, as does whatever `take` throws.
void read_records(LineReader& lines, Pace pace, const std::function<void(Record)>& take);

/// The text as a JSON string.
std::string json_string(std::string_view text);

} // namespace threadlat
