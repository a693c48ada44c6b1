#include "platform/idle_states.h"

#include "platform/names.h"

#include <fmt/format.h>
#include <fstream>

namespace threadlat::platform {

std::vector<IdleState> idle_states_in(const std::filesystem::path& cpus_folder, CpuId cpu) {
    std::vector<IdleState> states;
    for (;;) {
        const std::filesystem::path folder = cpus_folder / fmt::format("cpu{}/cpuidle/state{}", cpu, states.size());
        std::string name;
        std::int64_t time_us = 0;
        std::int64_t residency_us = 0;
        int is_disabled = 0;
        if (!std::getline(std::ifstream(folder / "name"), name)) {
            return states;
        }
        std::ifstream(folder / "time") >> time_us;
        std::ifstream(folder / "disable") >> is_disabled;
        std::ifstream(folder / "residency") >> residency_us;
        states.push_back({.name = name,
                          .time = std::chrono::microseconds(time_us),
                          .is_enabled = is_disabled == 0,
                          .residency = std::chrono::microseconds(residency_us)});
    }
}

std::vector<IdleState> idle_states(CpuId cpu) {
    return names::is_windows ? std::vector<IdleState>{} : idle_states_in("/sys/devices/system/cpu", cpu);
}

} // namespace threadlat::platform
