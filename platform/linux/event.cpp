#include "platform/event.h"

#include "platform/linux/descriptor.h"

#include <cerrno>
#include <sys/eventfd.h>

namespace threadlat::platform {

Event::Event() : handle_(own_descriptor(eventfd(0, EFD_CLOEXEC), "cannot create an event")) {}

void Event::set() const { eventfd_write(descriptor(handle_), 1); }

void Event::wait() const {
    eventfd_t count = 0;
    while (eventfd_read(descriptor(handle_), &count) != 0 && errno == EINTR) {
    }
}

} // namespace threadlat::platform
