#include "platform/handle.h"

#include "platform/windows/win32.h"

namespace threadlat::platform {
namespace {

/// Standard libraries differ in which Windows errors they equate with std::errc, so map those that callers test.
std::error_code portable(DWORD error) {
    switch (error) {
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return std::make_error_code(std::errc::broken_pipe);
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
    case ERROR_NO_SYSTEM_RESOURCES:
    case WSAENOBUFS:
        return std::make_error_code(std::errc::not_enough_memory);
    case ERROR_TOO_MANY_OPEN_FILES:
    case WSAEMFILE:
        return std::make_error_code(std::errc::too_many_files_open);
    case ERROR_MAX_THRDS_REACHED:
        return std::make_error_code(std::errc::resource_unavailable_try_again);
    case ERROR_OPERATION_ABORTED:
        return std::make_error_code(std::errc::interrupted);
    default:
        return {static_cast<int>(error), std::system_category()};
    }
}

} // namespace

Handle::~Handle() {
    if (raw_ != -1) {
        CloseHandle(native(*this));
    }
}

void throw_last_error(const std::string& action) { throw std::system_error(portable(GetLastError()), action); }

} // namespace threadlat::platform
