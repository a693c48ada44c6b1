#include "platform/interrupt.h"

#include <atomic>
#include <cerrno>
#include <csignal>

namespace threadlat::platform {
namespace {

std::atomic<int> first_signal = 0;

const Event& interrupted() {
    static const Event event;
    return event;
}

void on_signal(int number) {
    const int saved = errno;
    int none = 0;
    first_signal.compare_exchange_strong(none, number);
    interrupted().set();
    errno = saved;
}

} // namespace

void survive_write_errors() {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

const Event& catch_interrupts() {
    const Event& event = interrupted();
    struct sigaction action{};
    action.sa_handler = on_signal; // No SA_RESTART: a blocked write must return.
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
        struct sigaction earlier{};
        sigaction(number, nullptr, &earlier);
        if (number != SIGHUP || earlier.sa_handler != SIG_IGN) { // nohup means it.
            sigaction(number, &action, nullptr);
        }
    }
    return event;
}

void leave_interrupts_to_child() {} // On Linux the child replaces this process.

int caught_signal() { return first_signal.load(); }

} // namespace threadlat::platform
