#include "core/engine/program_times.h"

#include "core/harness/disturbance.h"
#include "core/text/unicode.h"
#include "platform/clock.h"

namespace threadlat {

ProgramTimes::ProgramTimes() : taken_at_(platform::monotonic_now()), times_(platform::cpu_times_of_processes()) {}

std::string ProgramTimes::busiest_since() const {
    const ProgramTimes now;
    std::chrono::duration<double> most = largest_foreign_share * (now.taken_at_ - taken_at_);
    std::optional<platform::TaskId> busiest;
    for (const auto& [id, time] : now.times_) {
        if (const Nanoseconds used = time - (times_.contains(id) ? times_.at(id) : Nanoseconds{}); used > most) {
            most = used;
            busiest = id;
        }
    }
    return busiest ? printable(platform::name_of_process(*busiest)) : "";
}

} // namespace threadlat
