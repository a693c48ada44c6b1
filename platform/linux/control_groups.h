#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace threadlat::platform {

struct ControlGroup {
    std::filesystem::path folder;
    bool is_version_1 = false; ///< The two versions name their files differently.
};

/// This process's control group for a controller such as "cpu", and all the groups above it.
inline std::vector<ControlGroup> control_groups(const std::string& controller) {
    std::vector<ControlGroup> all;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string number, controllers, group;
         std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
        if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) {
            continue;
        }
        const auto root = std::filesystem::path("/sys/fs/cgroup") / controllers;
        for (auto folder = std::filesystem::path(group).relative_path();; folder = folder.parent_path()) {
            all.push_back({.folder = root / folder, .is_version_1 = !controllers.empty()});
            if (folder.empty()) {
                break;
            }
        }
    }
    return all;
}

} // namespace threadlat::platform
