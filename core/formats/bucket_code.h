#pragma once

// A histogram's buckets as a short string, which keeps a 256-CPU map's file small and quick to read.

#include "core/stats/histogram.h"

#include <string>
#include <string_view>

namespace threadlat {

std::string encode_buckets(const std::vector<Histogram::Bucket>& buckets);

/// Throws std::runtime_error.
std::vector<Histogram::Bucket> decode_buckets(std::string_view code);

} // namespace threadlat
