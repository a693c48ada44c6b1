#include "platform/handle.h"

#include <cerrno>
#include <unistd.h>

namespace threadlat::platform {

Handle::~Handle() {
    if (raw_ != -1) {
        close(static_cast<int>(raw_));
    }
}

void throw_last_error(const std::string& action) { throw std::system_error(errno, std::generic_category(), action); }

} // namespace threadlat::platform
