#include "platform/environment.h"

#include "platform/hypervisor.h"
#include "platform/processor_groups.h"
#include "platform/scheduler.h"
#include "platform/usage.h"
#include "platform/windows/win32.h"
#include "platform/windows_facts.h"

#include <array>
#include <fmt/format.h>
#include <powrprof.h>

namespace threadlat::platform {
namespace {

constexpr const wchar_t* bios_key = LR"(HARDWARE\DESCRIPTION\System\BIOS)";

std::string registry_text(const wchar_t* key, const wchar_t* name) {
    std::array<wchar_t, 256> text{};
    DWORD size = sizeof text;
    const bool found = RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &size) == 0;
    return found ? narrow(text.data()) : "";
}

std::string microcode() {
    std::array<DWORD, 2> revision{}; // Intel keeps it in the high half, AMD in the low one.
    DWORD size = sizeof revision;
    RegGetValueW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"Update Revision",
                 RRF_RT_REG_BINARY, nullptr, revision.data(), &size);
    const DWORD value = revision[1] != 0 ? revision[1] : revision[0];
    return value != 0 ? fmt::format("{:#x}", value) : "";
}

/// By identity, since a plan's name is translated and a custom one can hold a person's name.
std::string power_plan() {
    GUID* active = nullptr;
    if (PowerGetActiveScheme(nullptr, &active) != ERROR_SUCCESS) {
        return {};
    }
    const auto id = active->Data1;
    LocalFree(active);
    const std::map<unsigned long, std::string> known{{0x381b4222, "Balanced"},
                                                     {0x8c5e7fda, "High performance"},
                                                     {0xa1841308, "Power saver"},
                                                     {0xe9a42b02, "Ultimate performance"}};
    return known.contains(id) ? known.at(id) : "Custom";
}

std::string power_source() {
    SYSTEM_POWER_STATUS status{};
    if (GetSystemPowerStatus(&status) == 0 || status.ACLineStatus > 1) {
        return {};
    }
    return status.ACLineStatus == 0 ? "battery" : "mains";
}

/// The call that tells this is new in Windows 11, but Windows 10 keeps it in the same place.
std::string power_mode() {
    const wchar_t* value = power_source() == "battery" ? L"ActiveOverlayDcPowerScheme" : L"ActiveOverlayAcPowerScheme";
    const std::string guid = registry_text(LR"(SYSTEM\CurrentControlSet\Control\Power\User\PowerSchemes)", value);
    return power_plan() == "Balanced" ? power_mode_name(guid) : "";
}

/// Windows counts its boots.
std::string boot_count() {
    DWORD count = 0;
    DWORD size = sizeof count;
    RegGetValueW(HKEY_LOCAL_MACHINE,
                 LR"(SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters)", L"BootId",
                 RRF_RT_REG_DWORD, nullptr, &count, &size);
    return count != 0 ? std::to_string(count) : "";
}

} // namespace

std::map<std::string, std::string> describe_system() {
    const OSVERSIONINFOEXW version = windows_version();
    auto* wine_version = system_function<const char*()>(L"ntdll.dll", "wine_get_version");
    const Hypervisor hypervisor = find_hypervisor();
    constexpr std::int64_t ticks_in_a_short_slice = 2; // For a program with no window in front, as the worker is.
    const std::chrono::nanoseconds time_slice = time_slice_factor() * ticks_in_a_short_slice * tick_accounting().tick;
    std::map<std::string, std::string> facts{
        {"os", windows_name(version.dwBuildNumber, version.wProductType != VER_NT_WORKSTATION)},
        {"kernel",
         fmt::format("Windows NT {}.{}.{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber)},
        {"architecture", "x86_64"},
        {"microcode", microcode()},
        {"bios", registry_text(bios_key, L"BIOSVersion")},
        {"boot", boot_count()},
        {"power_plan", power_plan()},
        {"power_mode", power_mode()},
        {"power_source", power_source()},
        {"time_slice", fmt::format("{} ns", time_slice.count())},
        {"emulated_on", emulating_processor()},
        {"hypervisor", hypervisor.is_guest ? "yes" : ""},
        {"hyper_v_root", hypervisor.is_hyper_v && !hypervisor.is_guest ? "yes" : ""},
        {"wine", wine_version != nullptr ? wine_version() : ""},
    };
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

std::optional<std::string> environment_variable(const char* name) {
    std::wstring value(32768, L'\0');
    value.resize(GetEnvironmentVariableW(widen(name).c_str(), value.data(), static_cast<DWORD>(value.size())));
    return value.empty() ? std::nullopt : std::optional(narrow(value));
}

void set_environment_variable(const char* name, const std::string& value) {
    SetEnvironmentVariableW(widen(name).c_str(), widen(value).c_str());
}

bool has_display() { return true; }

const char* headless_qt_platform() { return "windows"; } // The offscreen plugin finds no fonts here.

void prepare_to_measure_on(const CpuList& cpus) {
    // PROCESS_POWER_THROTTLING_STATE: version 1; take control of execution speed and timer resolution; both off.
    // Windows 10 refuses the second mechanism, so ask for the first alone too.
    for (const ULONG mechanisms : {0x1U, 0x5U}) {
        std::array<ULONG, 3> state{1, mechanisms, 0};
        SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, state.data(), sizeof state);
    }
    DWORD_PTR process = 0;
    DWORD_PTR system = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &process, &system) != 0) {
        // A process's mask covers one group, so with several it can only be opened up.
        const DWORD_PTR wanted = GetActiveProcessorGroupCount() == 1 ? group_masks(cpus).at(0).mask : system;
        if (wanted != process) {
            SetProcessAffinityMask(GetCurrentProcess(), wanted);
        }
    }
}

std::shared_ptr<void> keep_machine_awake() {
    // Windows does not count a busy CPU as use of the machine. The request changes no setting, and ends with the
    // thread.
    SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED);
    return {GetCurrentThread(), [](HANDLE) { SetThreadExecutionState(ES_CONTINUOUS); }};
}

} // namespace threadlat::platform
