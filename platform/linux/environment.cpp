#include "platform/environment.h"

#include "platform/hypervisor.h"
#include "platform/idle_states.h"
#include "platform/linux/kernel_files.h"

#include <cstdlib>
#include <fmt/ranges.h>
#include <set>
#include <sys/auxv.h>
#include <sys/utsname.h>

namespace threadlat::platform {
namespace {

std::string power_source() {
    std::string source;
    std::error_code ignored;
    for (const auto& supply : std::filesystem::directory_iterator("/sys/class/power_supply", ignored)) {
        // A mouse's battery has the scope "Device".
        if (first_line(supply.path() / "type") == "Battery" && first_line(supply.path() / "scope") != "Device") {
            if (first_line(supply.path() / "status") == "Discharging") {
                return "battery";
            }
            source = "mains";
        }
    }
    return source;
}

std::string hypervisor() {
    const std::string product = first_line("/sys/class/dmi/id/product_name");
    const std::string vendor = first_line("/sys/class/dmi/id/sys_vendor");
    const auto says = [&product](const char* word) { return product.find(word) != std::string::npos; };
    // Arm has no CPU flag for it, so there the firmware's names are all that tells.
    const bool named = says("Virtual") || says("KVM") || vendor == "QEMU" ||
                       ((vendor == "Amazon EC2" || says("Google Compute Engine")) && !says("metal"));
    return find_hypervisor().is_guest || named || !first_line("/sys/hypervisor/type").empty() ? "yes" : "";
}

/// As the kernel was built and booted. Only root can see whether a dynamic model has been changed since.
std::string preemption_model(std::string_view kernel_version) {
    if (kernel_version.find("PREEMPT_RT") != std::string_view::npos) {
        return "real-time";
    }
    if (kernel_version.find("PREEMPT_DYNAMIC") == std::string_view::npos) {
        return kernel_version.find("PREEMPT") != std::string_view::npos ? "full or lazy" : "none or voluntary";
    }
    constexpr std::string_view option = "preempt=";
    std::string model = "dynamic";
    std::ifstream boot_options("/proc/cmdline");
    for (std::string word; boot_options >> word;) {
        if (word.starts_with(option)) {
            model = "dynamic, " + word.substr(option.size());
        }
    }
    return model;
}

std::string enabled_idle_states() {
    std::vector<std::string> names;
    for (const IdleState& state : idle_states(0)) {
        if (state.is_enabled) {
            names.push_back(state.name);
        }
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

/// "mitigated: spectre_v1 spectre_v2; vulnerable: mds"
std::string mitigations(const std::filesystem::path& folder) {
    std::map<std::string, std::set<std::string>> by_state;
    std::error_code ignored;
    for (const auto& flaw : std::filesystem::directory_iterator(folder, ignored)) {
        const std::string state = first_line(flaw.path());
        if (state.find("Mitigation") != std::string::npos) {
            by_state["mitigated"].insert(flaw.path().filename());
        } else if (state != "Not affected") {
            by_state[state.starts_with("Unknown") ? "unknown" : "vulnerable"].insert(flaw.path().filename());
        }
    }
    std::string text;
    for (const auto& [state, flaws] : by_state) {
        text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", state, fmt::join(flaws, " "));
    }
    return text;
}

/// intel_pstate has a switch of its own, with the opposite sense.
std::string boost(const std::filesystem::path& cpus_folder) {
    const std::string is_on = first_line(cpus_folder / "cpufreq/boost");
    const std::string is_off = first_line(cpus_folder / "intel_pstate/no_turbo");
    if (is_on.empty() && is_off.empty()) {
        return {};
    }
    return is_on == "1" || is_off == "0" ? "on" : "off";
}

/// The start of a random number that the kernel draws anew at each boot.
std::string boot_mark() {
    constexpr std::size_t digits = 6;
    return first_line("/proc/sys/kernel/random/boot_id").substr(0, digits);
}

} // namespace

std::map<std::string, std::string> describe_system() {
    const std::filesystem::path cpu = "/sys/devices/system/cpu";
    utsname system{};
    uname(&system);
    std::map<std::string, std::string> facts{
        {"os", keyed_value("/etc/os-release", "PRETTY_NAME")},
        {"kernel", std::string(system.sysname) + " " + system.release},
        {"architecture", system.machine},
        {"microcode", keyed_value("/proc/cpuinfo", "microcode")},
        {"bios", first_line("/sys/class/dmi/id/bios_version")},
        {"governor", first_line(cpu / "cpu0/cpufreq/scaling_governor")},
        {"frequency_driver", first_line(cpu / "cpu0/cpufreq/scaling_driver")},
        {"energy_preference", first_line(cpu / "cpu0/cpufreq/energy_performance_preference")},
        {"idle_driver", first_line(cpu / "cpuidle/current_driver")},
        {"idle_states", enabled_idle_states()},
        {"isolated_cpus", first_line(cpu / "isolated")},
        {"nohz_full", first_line(cpu / "nohz_full")},
        {"mitigations", mitigations(cpu / "vulnerabilities")},
        {"boost", boost(cpu)},
        {"boot", boot_mark()},
        {"hypervisor", hypervisor()},
        {"power_source", power_source()},
        {"preemption", preemption_model(system.version)},
        {"sched_ext", first_line("/sys/kernel/sched_ext/root/ops")},
    };
#ifdef __aarch64__
    facts["lse_atomics"] = (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0 ? "yes" : "no";
#endif
    // Some kernels write "(null)" for a list of CPUs that was never set.
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty() || fact.second.ends_with("(null)"); });
    return facts;
}

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): none is set once threads run
    return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

void set_environment_variable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1); // NOLINT(concurrency-mt-unsafe): there is only one thread yet
}

bool has_display() {
    return environment_variable("DISPLAY") || environment_variable("WAYLAND_DISPLAY") ||
           environment_variable("QT_QPA_PLATFORM");
}

const char* headless_qt_platform() { return "offscreen"; }

void prepare_to_measure_on(const CpuList& /*cpus*/) {} // Linux has neither.

std::shared_ptr<void> keep_machine_awake() { return nullptr; } // That is up to the desktop, which has no one interface.

} // namespace threadlat::platform
