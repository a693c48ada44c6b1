#include "core/topology/arm_names.h"

#include <fmt/format.h>
#include <map>

namespace threadlat {

std::string arm_model(std::string_view implementer, std::string_view part) {
    using Names = std::map<std::string_view, std::string_view>;
    const Names makers{{"0x41", "Arm"},       {"0x43", "Cavium"},    {"0x46", "Fujitsu"},
                       {"0x48", "HiSilicon"}, {"0x4e", "NVIDIA"},    {"0x51", "Qualcomm"},
                       {"0x61", "Apple"},     {"0x6d", "Microsoft"}, {"0xc0", "Ampere"}};
    const Names parts_of_arm{{"0xd03", "Cortex-A53"},  {"0xd05", "Cortex-A55"},  {"0xd08", "Cortex-A72"},
                             {"0xd0b", "Cortex-A76"},  {"0xd0c", "Neoverse-N1"}, {"0xd40", "Neoverse-V1"},
                             {"0xd41", "Cortex-A78"},  {"0xd49", "Neoverse-N2"}, {"0xd4f", "Neoverse-V2"},
                             {"0xd81", "Cortex-A720"}, {"0xd84", "Neoverse-V3"}, {"0xd8e", "Neoverse-N3"}};
    if (!makers.contains(implementer)) {
        return fmt::format("Implementer {}, part {}", implementer, part);
    }
    const std::string_view maker = makers.at(implementer);
    return maker == "Arm" && parts_of_arm.contains(part) ? fmt::format("Arm {}", parts_of_arm.at(part))
                                                         : fmt::format("{} part {}", maker, part);
}

} // namespace threadlat
