#pragma once

#include "core/files/line_reader.h"
#include "core/model/results.h"

namespace threadlat {

/// Reads a latency matrix in any of the layouts in docs/formats.md, as one run with a row for each pair. Throws
/// std::runtime_error with the cause and the line.
Results read_matrix(LineReader& lines);

} // namespace threadlat
