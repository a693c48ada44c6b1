#include "platform/priority.h"

#include "platform/windows/win32.h"

namespace threadlat::platform {

bool make_thread_realtime() {
    return SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL) != 0 &&
           GetThreadPriority(GetCurrentThread()) == THREAD_PRIORITY_TIME_CRITICAL;
}

const char* how_to_allow_realtime() { return "Run it outside any job or sandbox that limits its priority."; }

bool make_thread_ordinary() { return false; } // Neither a new thread nor a new process inherits a raised priority.

void make_sleeps_precise() {} // A high-resolution timer needs no timeBeginPeriod, which would change plain sleeps too.

void allow_priority_boosts(bool is_allowed) { SetThreadPriorityBoost(GetCurrentThread(), is_allowed ? FALSE : TRUE); }

std::map<std::string, std::string> describe_scheduling() {
    const std::map<DWORD, std::string> names{
        {IDLE_PRIORITY_CLASS, "idle"},     {BELOW_NORMAL_PRIORITY_CLASS, "below normal"},
        {NORMAL_PRIORITY_CLASS, "normal"}, {ABOVE_NORMAL_PRIORITY_CLASS, "above normal"},
        {HIGH_PRIORITY_CLASS, "high"},     {REALTIME_PRIORITY_CLASS, "real-time"}};
    const auto found = names.find(GetPriorityClass(GetCurrentProcess()));
    return {{"priority_class", found != names.end() ? found->second : "unknown"}};
}

} // namespace threadlat::platform
