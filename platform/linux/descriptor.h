#pragma once

#include "platform/handle.h"

namespace threadlat::platform {

inline int descriptor(const Handle& handle) { return static_cast<int>(handle.raw()); }

/// Takes the result of a call that returns a descriptor or -1.
inline Handle own_descriptor(int result, const char* action) {
    if (result < 0) {
        throw_last_error(action);
    }
    return Handle(result);
}

} // namespace threadlat::platform
