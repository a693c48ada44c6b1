#pragma once

#include "platform/handle.h"

namespace threadlat::platform {

/// A kernel event that one wait consumes: eventfd, or an auto-reset Event.
class Event {
public:
    Event();

    /// Safe in a signal handler.
    void set() const;
    void wait() const;

    [[nodiscard]] const Handle& handle() const { return handle_; }

private:
    Handle handle_;
};

} // namespace threadlat::platform
