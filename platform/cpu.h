#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace threadlat {

/// The OS's number for a CPU, never an index into a list. On Windows it is 64 x group + index.
using CpuId = std::uint32_t;
using CpuList = std::vector<CpuId>;

namespace platform {

/// Two cache lines, because adjacent-line prefetchers fetch them in pairs.
inline constexpr std::size_t line_spacing = 128;

#ifdef __aarch64__
inline constexpr bool is_arm = true;
#else
inline constexpr bool is_arm = false;
#endif

/// Tells the core that this is a spin loop.
inline void cpu_relax() {
#if defined(_MSC_VER) && defined(_M_X64)
    _mm_pause();
#elif defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb"); // `yield` does nothing on a core without SMT.
#endif
}

/// The cycle counter, fenced so that no work moves across the read. Zero where there is none.
inline std::uint64_t read_cycle_counter() {
    std::uint64_t ticks = 0;
#if defined(_MSC_VER) && defined(_M_X64)
    _mm_lfence();
    ticks = __rdtsc();
    _mm_lfence();
#elif defined(__x86_64__)
    std::uint64_t high = 0;
    asm volatile("lfence; rdtsc; lfence" : "=a"(ticks), "=d"(high) : : "memory");
    ticks |= high << 32U;
#elif defined(__aarch64__)
    asm volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(ticks) : : "memory");
#endif
    return ticks;
}

/// Whether the CPU promises a counter that keeps its rate through frequency changes and idle states.
bool cycle_counter_is_invariant();

struct CpuidLeaf {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
};

/// The caller must know that the CPU has this leaf. All zero on an architecture other than x86-64.
CpuidLeaf cpuid(unsigned leaf);

} // namespace platform
} // namespace threadlat
