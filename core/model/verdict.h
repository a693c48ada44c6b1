// Whether a row can be trusted, and why not.
#pragma once

#include "core/model/code.h"
#include "core/model/remedy.h"

#include <array>
#include <cstdint>
#include <optional>

namespace threadlat {

/// From best to worst.
enum class Status : std::uint8_t { ok, suspect, skipped, failed };
inline constexpr std::array<std::string_view, 4> status_names{"ok", "suspect", "skipped", "failed"};

inline std::string_view name_of(Status status) { return status_names[static_cast<std::size_t>(status)]; }
std::optional<Status> status_named(std::string_view name);

using Reason = Code<struct ReasonKind>;

/// docs/method.md and docs/analysis.md say what each means.
namespace reasons {

// Of a row that is ok.
inline constexpr Reason::Known other_load{"other-load"};

// Of one that is suspect.
inline constexpr Reason::Known shared_cpu{"shared-cpu"};
inline constexpr Reason::Known steal_time{"steal-time"};
inline constexpr Reason::Known cpu_quota{"cpu-quota"};
inline constexpr Reason::Known emulated{"emulated"};
inline constexpr Reason::Known migrated{"migrated"};
inline constexpr Reason::Known paused{"paused"};
inline constexpr Reason::Known uneven{"uneven"};
inline constexpr Reason::Known short_trial{"short-trial"};
inline constexpr Reason::Known coarse_clock{"coarse-clock"};
inline constexpr Reason::Known rejected_samples{"rejected-samples"};
inline constexpr Reason::Known no_overlap{"no-overlap"};
inline constexpr Reason::Known incomplete{"incomplete"};
inline constexpr Reason::Known unoptimised{"unoptimised"};
inline constexpr Reason::Known lopsided{"lopsided"};
inline constexpr Reason::Known weak_load{"weak-load"};

// Of one that is skipped.
inline constexpr Reason::Known needs_two_cpus{"needs-two-cpus"};
inline constexpr Reason::Known needs_two_threads{"needs-two-threads"};
inline constexpr Reason::Known pin_failed{"pin-failed"};
inline constexpr Reason::Known resource_limit{"resource-limit"};
inline constexpr Reason::Known no_loopback{"no-loopback"};
inline constexpr Reason::Known no_samples{"no-samples"};
inline constexpr Reason::Known no_value{"no-value"};
inline constexpr Reason::Known too_slow{"too-slow"};
inline constexpr Reason::Known needs_more_cpus{"needs-more-cpus"};
inline constexpr Reason::Known no_permission{"no-permission"};
inline constexpr Reason::Known unsafe_priority{"unsafe-priority"};
inline constexpr Reason::Known low_threshold{"low-threshold"};

// Of a run that is not pooled with the others.
inline constexpr Reason::Known other_machine{"other-machine"};
inline constexpr Reason::Known other_kernel{"other-kernel"};
inline constexpr Reason::Known other_method{"other-method"};
inline constexpr Reason::Known other_threshold{"other-threshold"};
inline constexpr Reason::Known other_cpus{"other-cpus"};
inline constexpr Reason::Known few_samples{"few-samples"};

// Of a row that has failed.
inline constexpr Reason::Known lost_updates{"lost-updates"};
inline constexpr Reason::Known lost_items{"lost-items"};
inline constexpr Reason::Known lost_wake_ups{"lost-wake-ups"};
inline constexpr Reason::Known dropped_connections{"dropped-connections"};
inline constexpr Reason::Known timeout{"timeout"};
inline constexpr Reason::Known worker_died{"worker-died"};
inline constexpr Reason::Known os_error{"os-error"};

} // namespace reasons

struct Verdict {
    Status status = Status::ok;
    Reason reason{};
    std::string note{}; ///< A sentence.
    Remedy remedy{};

    [[nodiscard]] bool has_figures() const { return status <= Status::suspect; }

    /// Whether conclusions may rest on it. A coarse clock blurs a figure by a known amount, an uneven row still has its
    /// throughput, and emulation weighs on every row. Every other doubt means that something disturbed the measuring.
    [[nodiscard]] bool is_evidence() const {
        return status == Status::ok || (has_figures() && (reason == reasons::coarse_clock ||
                                                          reason == reasons::uneven || reason == reasons::emulated));
    }

    /// Whether something else had the row's CPUs, or kept others busy.
    [[nodiscard]] bool tells_of_other_load() const {
        return reason == reasons::other_load || reason == reasons::shared_cpu || reason == reasons::steal_time ||
               reason == reasons::cpu_quota;
    }

    /// Keeps the worse of the two; of equals, the first that has anything to say.
    void worsen(const Verdict& other);
};

inline std::string with_flag(const Verdict& verdict) { return with_flag(verdict.note, verdict.remedy); }

} // namespace threadlat
