#pragma once

// The Windows headers and the conversions that they need. Only sources in this folder include it.

#include "platform/handle.h"
#include "platform/windows_facts.h"

#include <string>
#include <string_view>
#include <windows.h>

namespace threadlat::platform {

inline HANDLE native(const Handle& handle) {
    return reinterpret_cast<HANDLE>(handle.raw()); // NOLINT(performance-no-int-to-ptr): a HANDLE is no address
}

/// Takes the result of a call that fails with either of the two invalid handles.
inline Handle own_handle(HANDLE handle, const char* action) {
    if (handle == nullptr || handle == INVALID_HANDLE_VALUE) {
        throw_last_error(action);
    }
    return Handle(reinterpret_cast<Handle::Raw>(handle));
}

inline std::wstring widen(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given
    wide.resize(static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

inline std::string narrow(std::wstring_view wide) {
    std::string text(wide.size() * 3, '\0');
    text.resize(
        static_cast<std::size_t>(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                                     text.data(), static_cast<int>(text.size()), nullptr, nullptr)));
    return text;
}

/// A function that not every SDK declares or every Windows has; null if it is not there.
template <typename Function> Function* system_function(const wchar_t* library, const char* name) {
    // By way of void (*)(), which compilers accept as meaning any function.
    return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(library), name)));
}

/// GetVersionEx answers with what the manifest asks for; ntdll tells the truth.
inline OSVERSIONINFOEXW windows_version() {
    OSVERSIONINFOEXW version{};
    version.dwOSVersionInfoSize = sizeof version;
    if (auto* get_version = system_function<LONG NTAPI(OSVERSIONINFOEXW*)>(L"ntdll.dll", "RtlGetVersion")) {
        get_version(&version);
    }
    return version;
}

/// The processor that emulates this x86-64 program, as a Snapdragon does. Empty if the program runs natively.
inline std::string emulating_processor() {
    USHORT process = 0;
    USHORT host = 0;
    auto* ask = system_function<BOOL WINAPI(HANDLE, USHORT*, USHORT*)>(L"kernel32.dll", "IsWow64Process2");
    return ask != nullptr && ask(GetCurrentProcess(), &process, &host) != 0 ? foreign_machine_name(host) : "";
}

} // namespace threadlat::platform
