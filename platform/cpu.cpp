#include "platform/cpu.h"

#include <array>

#if defined(__x86_64__) && !defined(_MSC_VER)
#include <cpuid.h>
#endif

namespace threadlat::platform {
namespace {

/// EAX, EBX, ECX and EDX; all zero for a leaf or an architecture that lacks it.
std::array<unsigned, 4> cpuid([[maybe_unused]] unsigned leaf) {
    std::array<unsigned, 4> registers{};
#if defined(_MSC_VER) && defined(_M_X64)
    __cpuid(reinterpret_cast<int*>(registers.data()), static_cast<int>(leaf));
#elif defined(__x86_64__)
    __get_cpuid(leaf, registers.data(), &registers[1], &registers[2], &registers[3]);
#endif
    return registers;
}

} // namespace

bool cycle_counter_is_invariant() {
#ifdef __aarch64__
    return true; // The architecture fixes the generic timer's frequency.
#else
    return (cpuid(0x8000'0007U)[3] & (1U << 8U)) != 0;
#endif
}

bool cpu_reports_hypervisor() { return (cpuid(1)[2] & (1U << 31U)) != 0; }

} // namespace threadlat::platform
