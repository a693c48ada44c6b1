#include "core/engine/topology_trial.h"

#include "core/files/input.h"
#include "platform/process.h"

namespace threadlat {
namespace {

constexpr std::string_view survived = "survived\n";

void try_elsewhere(std::string_view xml, const std::filesystem::path& command) {
    platform::ChildProcess trial({.program = command, .arguments = {std::string(topology_trial_flag)}});
    trial.send(xml);
    trial.close_input();
    const platform::Event never;
    std::string answer;
    while (trial.receive(answer, std::chrono::seconds(20), never) == platform::ChildProcess::Wait::data) {
    }
    if (answer != survived) {
        throw std::runtime_error(
            "the XML is damaged in a way that crashes hwloc; write it again with: lstopo topology.xml");
    }
}

} // namespace

Topology load_untrusted_topology(const std::string& name, const std::filesystem::path& command) {
    return load_topology(name, [&command](std::string_view xml) { try_elsewhere(xml, command); });
}

int run_topology_trial() {
    platform::die_with_parent();
    try {
        load_topology("-");
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the parent meets the same, and reports it
    }
    platform::File::standard_output().write(survived);
    return 0;
}

} // namespace threadlat
