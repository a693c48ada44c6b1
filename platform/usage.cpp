#include "platform/usage.h"

#include "platform/scheduler.h"

namespace threadlat::platform {

bool switches_are_counted() {
    const auto before = thread_sleeps();
    // A short sleep can be over before it starts, if the thread is held up on its way in.
    for (int attempt = 0; attempt < 4 && thread_sleeps() == before; ++attempt) {
        sleep_for(std::chrono::microseconds(100 << (2 * attempt)));
    }
    return thread_sleeps() != before;
}

} // namespace threadlat::platform
