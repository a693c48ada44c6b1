#pragma once

#include "platform/cpu.h"

namespace threadlat {

/// A value that shares its cache line with nothing else.
template <typename Value> struct alignas(platform::line_spacing) Padded {
    Value value{};
};

} // namespace threadlat
