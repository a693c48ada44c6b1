#include "platform/measuring_mark.h"

#include "platform/windows/win32.h"

namespace threadlat::platform {
namespace {

/// The mark is a named event, which exists for as long as a handle to it does.
constexpr const wchar_t* mark_name = LR"(Global\threadlat-measuring)";

Handle owned_if_valid(HANDLE event) { return event != nullptr ? own_handle(event, "cannot open an event") : Handle(); }

} // namespace

Handle mark_as_measuring() { return owned_if_valid(CreateEventW(nullptr, TRUE, FALSE, mark_name)); }

bool is_anyone_measuring() {
    const Handle event = owned_if_valid(OpenEventW(SYNCHRONIZE, FALSE, mark_name));
    return event || GetLastError() == ERROR_ACCESS_DENIED; // Another user's.
}

} // namespace threadlat::platform
