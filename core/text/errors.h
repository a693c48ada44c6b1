#pragma once

#include <stdexcept>

namespace threadlat {

/// What the user asked for makes no sense. Any other exception means that a file or the system let us down.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Whoever read an output has gone.
struct PipeClosed : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace threadlat
