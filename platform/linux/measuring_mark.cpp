#include "platform/measuring_mark.h"

#include "platform/linux/descriptor.h"

#include <fcntl.h>

namespace threadlat::platform {
namespace {

/// The mark is a shared lock on one byte of /dev/null, which every user can open.
Handle open_marked_file() { return Handle(open("/dev/null", O_RDONLY | O_CLOEXEC)); }

struct flock marked_byte(short kind) {
    constexpr off_t offset = 0x7468'7264'6C61'74; // "thrdlat"
    struct flock range{};
    range.l_type = kind;
    range.l_start = offset;
    range.l_len = 1;
    return range;
}

} // namespace

Handle mark_as_measuring() {
    Handle file = open_marked_file();
    struct flock range = marked_byte(F_RDLCK);
    fcntl(descriptor(file), F_OFD_SETLK, &range);
    return file;
}

bool is_anyone_measuring() {
    struct flock range = marked_byte(F_WRLCK);
    return fcntl(descriptor(open_marked_file()), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

} // namespace threadlat::platform
