#include "platform/priority.h"

#include "platform/environment.h"
#include "platform/handle.h"
#include "platform/linux/kernel_files.h"

#include <algorithm>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace threadlat::platform {
namespace {

int current_policy() { return sched_getscheduler(0) & ~SCHED_RESET_ON_FORK; }

/// Both limits are the same, since reaching the soft one alone would dump core.
bool limit_realtime_spinning() {
    rlimit limit{};
    getrlimit(RLIMIT_RTTIME, &limit);
    const auto longest = static_cast<rlim_t>(std::chrono::microseconds(longest_realtime_spin).count());
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, longest);
    return setrlimit(RLIMIT_RTTIME, &limit) == 0;
}

} // namespace

bool make_thread_realtime() {
    const sched_param lowest{.sched_priority = sched_get_priority_min(SCHED_FIFO)};
    return limit_realtime_spinning() && sched_setscheduler(0, SCHED_FIFO, &lowest) == 0 &&
           sched_getscheduler(0) == SCHED_FIFO;
}

const char* how_to_allow_realtime() {
    return "Give your user an rtprio of 1 or more in /etc/security/limits.conf and log in again, or run as root. A "
           "container needs CAP_SYS_NICE.";
}

bool make_thread_ordinary() {
    if (current_policy() != SCHED_FIFO && current_policy() != SCHED_RR) {
        return false;
    }
    const sched_param none{};
    if (sched_setscheduler(0, SCHED_OTHER, &none) != 0) {
        throw_last_error("cannot drop the inherited real-time priority; start threadlat without chrt");
    }
    return true;
}

void make_sleeps_precise() {
    prctl(PR_SET_TIMERSLACK, 1UL); // Zero would mean the default. The slack ends with the thread.
}

void allow_priority_boosts(bool /*is_allowed*/) {}

std::map<std::string, std::string> describe_scheduling() {
    constexpr int extensible = 7; // SCHED_EXT, from Linux 6.12.
    const std::map<int, std::string> names{{SCHED_OTHER, "other"}, {SCHED_FIFO, "fifo"}, {SCHED_RR, "rr"},
                                           {SCHED_BATCH, "batch"}, {SCHED_IDLE, "idle"}, {extensible, "ext"}};
    const int policy = current_policy();
    const bool is_preloaded = environment_variable("LD_PRELOAD") || !first_line("/etc/ld.so.preload").empty();
    rlimit stack{}; // glibc gives each new thread a stack of this size, and keeps fewer large ones for reuse.
    getrlimit(RLIMIT_STACK, &stack);
    return {
        {"stack_limit", stack.rlim_cur == RLIM_INFINITY ? "unlimited" : std::to_string(stack.rlim_cur >> 10U) + " KB"},
        {"timer_slack", std::to_string(prctl(PR_GET_TIMERSLACK)) + " ns"},
        {"preloaded_library", is_preloaded ? "yes" : "no"},
        {"scheduling_policy", names.contains(policy) ? names.at(policy) : std::to_string(policy)},
        {"nice", std::to_string(getpriority(PRIO_PROCESS, 0))}};
}

} // namespace threadlat::platform
