// Each machine says what it takes from elsewhere. Every other figure is invented.
#include "tests/models/machines.h"

#include "core/topology/discovery.h"

#include <algorithm>
#include <numeric>

namespace threadlat::models {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t megabyte = std::uint64_t{1} << 20U;

CpuList cpus_from(CpuId first, std::size_t count) {
    CpuList cpus(count);
    std::iota(cpus.begin(), cpus.end(), first);
    return cpus;
}

/// So many groups of one size, one after the other.
void add_groups(CpuGroups& groups, CpuId first, std::size_t count, std::size_t size) {
    for (std::size_t group = 0; group < count; ++group) {
        groups.push_back(cpus_from(static_cast<CpuId>(first + (group * size)), size));
    }
}

Topology chip(std::string model, std::string vendor, const std::string& layout, std::uint64_t l3_megabytes) {
    Topology topology = synthetic_topology(layout);
    topology.model = std::move(model);
    topology.vendor = std::move(vendor);
    topology.l3_bytes.assign(topology.groups(Level::l3).size(), l3_megabytes * megabyte);
    return topology;
}

/// P cores with two CPUs each, and then E cores in fours that share an L2. The last two may lie outside the L3.
Topology hybrid_chip(std::string model, std::size_t p_cores, std::size_t e_cores, std::size_t outside) {
    const auto first_e = static_cast<CpuId>(2 * p_cores);
    const auto first_outside = static_cast<CpuId>(first_e + e_cores);
    Topology topology{.model = std::move(model),
                      .vendor = "GenuineIntel",
                      .cpus = cpus_from(0, first_outside + outside),
                      .levels = {},
                      .kinds = {cpus_from(first_e, e_cores + outside), cpus_from(0, first_e)},
                      .kind_names = {"E cores", "P cores"},
                      .l3_bytes = {(outside == 0 ? 36 : 24) * megabyte}};
    add_groups(topology.groups(Level::core), 0, p_cores, 2);
    add_groups(topology.groups(Level::core), first_e, e_cores + outside, 1);
    add_groups(topology.groups(Level::l2), 0, p_cores, 2);
    add_groups(topology.groups(Level::l2), first_e, e_cores / 4, 4);
    add_groups(topology.groups(Level::l2), first_outside, outside / 2, 2);
    topology.groups(Level::l3) = {cpus_from(0, first_outside)};
    topology.groups(Level::numa) = topology.groups(Level::package) = {topology.cpus};
    return topology;
}

Facts linux_facts(Facts more) {
    more.insert({{"os", "Model Linux"}, {"kernel", "Linux 6.12"}, {"architecture", "x86_64"}});
    return more;
}

/// The tiers are those published for the Ryzen 9 7950X, and the caches those of the 7950X3D.
ModelMachine desktop() {
    ModelMachine machine{
        .name = "desktop",
        .topology = chip("Model desktop", "AuthenticAMD", "pack:1 l3:2 core:8 pu:2(indexes=2*16:1*2)", 32),
        .facts = linux_facts({{"governor", "powersave"}, {"frequency_driver", "amd-pstate-epp"}, {"smt", "on"}}),
        .line_ns = {{"core", 5.3}, {"l3", 16}, {"numa", 73}, {"package", 73}},
        .idle_states = {{"C1", 2us, 1us}, {"C2", 36us, 18us}, {"C3", 700us, 350us}},
        .clock_step_ns = 10};
    machine.topology.l3_bytes.front() = 96 * megabyte;
    return machine;
}

/// The tiers are near those published for the Core i9-12900K, where E cores that share an L2 are slowest.
ModelMachine hybrid_desktop() {
    return {.name = "hybrid-desktop",
            .topology = hybrid_chip("Model hybrid desktop", 8, 16, 0),
            .facts = linux_facts({{"governor", "powersave"}, {"frequency_driver", "intel_pstate"}, {"smt", "on"}}),
            .line_ns = {{"core", 4.3}, {"l2", 37}, {"l3", 32}},
            .small_core_factor = 1.35,
            .idle_states = {{"C1E", 4us, 2us}, {"C6", 600us, 220us}}};
}

/// The idle states are Meteor Lake's, as the kernel's intel_idle.c has them.
ModelMachine hybrid_laptop() {
    return {.name = "hybrid-laptop",
            .topology = hybrid_chip("Model hybrid laptop", 6, 8, 2),
            .facts = linux_facts({{"governor", "powersave"}, {"frequency_driver", "intel_pstate"}, {"smt", "on"}}),
            .line_ns = {{"core", 7}, {"l2", 50}, {"l3", 45}, {"numa", 140}, {"package", 140}},
            .small_core_factor = 1.3,
            .idle_states = {{"C1E", 1us, 1us}, {"C6", 420us, 140us}, {"C10", 930us, 310us}},
            .cold_clock_factor = 3};
}

/// The tiers are near those published for two EPYC 9654s.
ModelMachine server() {
    return {.name = "server",
            .topology = chip("Model server", "AuthenticAMD", "pack:2 [numa] l3:12 core:8 pu:2(indexes=2*192:1*2)", 32),
            .facts = linux_facts({{"governor", "performance"}, {"isolated_cpus", "88-95,280-287"}, {"smt", "on"}}),
            .line_ns = {{"core", 10}, {"l3", 27}, {"numa", 110}, {"package", 110}, {"machine", 192}},
            .idle_states = {{"C1", 2us, 1us}, {"C2", 1600us, 800us}},
            .clock_step_ns = 10,
            .wake_ns = 4000,
            .thread_start_ns = 25'000};
}

/// The one tier is that published for the Graviton 3. The counter runs at 25 MHz, and nothing names the chip.
ModelMachine arm_server() {
    ModelMachine machine{.name = "arm-server",
                         .topology = chip("", "", "pack:1 l3:1 core:64 pu:1", 0),
                         .facts = linux_facts({{"architecture", "aarch64"}, {"smt", "off"}}),
                         .line_ns = {{"l3", 46}},
                         .clock_step_ns = 40,
                         .wake_ns = 4500,
                         .thread_start_ns = 30'000};
    machine.topology.l3_bytes.clear();
    return machine;
}

/// It has no L3, and its governor looks at the load every 100 ms.
ModelMachine arm_board() {
    ModelMachine machine{.name = "arm-board",
                         .topology = chip("", "", "pack:1 l2:1 core:4 pu:1", 0),
                         .facts = linux_facts({{"architecture", "aarch64"}, {"governor", "ondemand"}, {"smt", "off"}}),
                         .line_ns = {{"l2", 75}},
                         .cold_clock_factor = 2.5,
                         .clock_step_ns = 40,
                         .wake_ns = 9000,
                         .thread_start_ns = 70'000};
    machine.os.governor_period = 100ms;
    return machine;
}

/// The time slices and the tick are Windows' own. The rows still name Linux's primitives, which this build has.
ModelMachine under_windows(ModelMachine machine, const std::string& edition, Nanoseconds time_slice) {
    constexpr Nanoseconds tick = 15'625us;
    constexpr Nanoseconds short_time_slice = 2 * tick;
    machine.facts = {
        {"os", edition}, {"kernel", edition}, {"architecture", "x86_64"}, {"power_plan", "Balanced"}, {"smt", "on"}};
    machine.thread_start_ns = 45'000;
    machine.time_slice = time_slice;
    machine.facts["time_slice"] = std::to_string(time_slice.count()) + " ns";
    machine.os = {.time_slice_factor = time_slice / short_time_slice,
                  .ticks = {.tick = tick},
                  .timer_step = tick,
                  .interrupts_cpu_zero = true};
    return machine;
}

/// Windows numbers a core's two CPUs side by side.
ModelMachine windows_desktop() {
    ModelMachine machine = under_windows(desktop(), "Windows 11", 31'250us);
    machine.name = "windows-desktop";
    machine.topology = chip("Model desktop", "AuthenticAMD", "pack:1 l3:2 core:8 pu:2", 32);
    return machine;
}

ModelMachine windows_server() {
    ModelMachine machine = under_windows(server(), "Windows Server 2025", 187'500us);
    machine.name = "windows-server";
    machine.topology = chip("Model server", "AuthenticAMD", "pack:1 l3:4 core:8 pu:2", 32);
    return machine;
}

} // namespace

const std::vector<ModelMachine>& model_machines() {
    static const std::vector<ModelMachine> machines = [] {
        std::vector<ModelMachine> all;
        for (ModelMachine machine : {desktop(), hybrid_desktop(), hybrid_laptop(), server(), arm_server(), arm_board(),
                                     windows_desktop(), windows_server()}) {
            const bool tells_residency = machine.os.timer_step == 0ns && !machine.idle_states.empty();
            machine.os.deepest_residency = tells_residency ? machine.idle_states.back().residency : 0ns;
            all.push_back(machine);
            machine.name += "-with-browser";
            machine.has_a_browser = true;
            all.push_back(machine);
        }
        return all;
    }();
    return machines;
}

const ModelMachine& model_machine(std::string_view name) {
    const auto found = std::ranges::find(model_machines(), name, &ModelMachine::name);
    if (found == model_machines().end()) {
        throw std::out_of_range("no model machine is called " + std::string(name));
    }
    return *found;
}

} // namespace threadlat::models
