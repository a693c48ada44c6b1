// A user's own latencies. Each reader gives one run. It is empty, with nothing taken from `lines`, if the text is not
// of its kind. They throw std::runtime_error with the cause and the line.
#pragma once

#include "core/files/line_reader.h"
#include "core/model/results.h"

namespace threadlat {

/// A row for each column whose header has a unit of time, as in `latency_ns` or `frame (ms)`.
std::optional<Results> read_samples(LineReader& lines);

/// A row for each thread in the output of `cyclictest -h`.
std::optional<Results> read_cyclictest(LineReader& lines);

/// With the test `samples.NAME`.
Row row_of_samples(const std::string& name, Histogram samples);

} // namespace threadlat
