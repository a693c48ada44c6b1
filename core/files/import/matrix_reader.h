#pragma once

#include "core/files/line_reader.h"
#include "core/model/results.h"

namespace threadlat {

/// Reads a latency matrix that is a square, a triangle or a list of pairs, as one run with a row for each pair. Throws
/// std::runtime_error with the cause and the line.
Results read_matrix(LineReader& lines);

/// The same for a list of pairs under a header that names its columns. Empty, with nothing taken from `lines`, if there
/// is no such header.
std::optional<Results> read_listed_pairs(LineReader& lines);

} // namespace threadlat
