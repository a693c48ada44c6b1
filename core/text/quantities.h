#pragma once

// Counts, durations and CPU lists, as people type and read them. The parsers throw OptionError.

#include "platform/cpu.h"

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace threadlat {

using Nanoseconds = std::chrono::nanoseconds;

inline constexpr double ns_in_a_second = 1e9;

inline constexpr CpuId highest_cpu_number = 65'535;

/// All of the text as a finite number with a decimal point.
std::optional<double> to_number(std::string_view text);

std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least, std::uint64_t most);

Nanoseconds parse_duration(std::string_view option, std::string_view text, Nanoseconds least, Nanoseconds most);

/// The place of the word among the choices.
std::size_t parse_choice(std::string_view option, std::string_view text, std::span<const std::string_view> choices);

struct CpuRange {
    CpuId first = 0;
    CpuId last = 0;
    CpuId stride = 1;

    [[nodiscard]] bool holds(CpuId cpu) const { return cpu >= first && cpu <= last && (cpu - first) % stride == 0; }
};

/// As `taskset -c` takes them: 0-3,8 or 0-15:2.
std::vector<CpuRange> parse_cpu_ranges(std::string_view option, std::string_view text);

/// Ready for `taskset -c`.
std::string format_cpus(CpuList cpus);

/// Three digits and a unit: 85.2 ns, 4.21 µs.
std::string format_time(double ns);

/// A time that was chosen and not measured, with no trailing zeros: 2 µs, 1.5 ms, 0.
std::string format_round_time(double ns);
inline std::string format_round_time(Nanoseconds span) { return format_round_time(static_cast<double>(span.count())); }

/// Exact, in the largest unit that keeps it whole: 100us.
std::string format_duration(Nanoseconds span);

/// A length of time in round words: 15 s, 3 min.
std::string format_wait(Nanoseconds span);

/// Three digits and a prefix: 12.3 M.
std::string format_rate(double per_second);

/// 32 MB.
std::string format_megabytes(std::uint64_t bytes);

/// 4.8, or 130.
std::string format_ratio(double ratio);

/// Two digits of a share: 0.031%, 4.2% or 87%. Near the whole it has three: 99.6%.
std::string format_percent(double share);

/// "1 thread", "2 threads".
std::string count_of(std::uint64_t count, std::string_view noun);

} // namespace threadlat
