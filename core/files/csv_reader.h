#pragma once

#include "core/files/line_reader.h"
#include "core/model/results.h"

namespace threadlat {

/// Reads our own summary or raw CSV, also after a trip through a spreadsheet. Empty, with nothing taken from `lines`,
/// if no header of either is near the top. Throws std::runtime_error with the cause and the line.
std::optional<Results> read_own_csv(LineReader& lines);

} // namespace threadlat
