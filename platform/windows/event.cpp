#include "platform/event.h"

#include "platform/windows/win32.h"

namespace threadlat::platform {

Event::Event() : handle_(own_handle(CreateEventW(nullptr, FALSE, FALSE, nullptr), "cannot create an event")) {}

void Event::set() const { SetEvent(native(handle_)); }

void Event::wait() const { WaitForSingleObject(native(handle_), INFINITE); }

} // namespace threadlat::platform
