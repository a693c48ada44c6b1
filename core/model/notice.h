#pragma once

#include "core/model/code.h"
#include "core/model/remedy.h"
#include <algorithm>
#include <vector>

namespace threadlat {

using NoticeCode = Code<struct NoticeKind>;

/// A warning: a fixed code, and words for people.
struct Notice {
    NoticeCode code{};
    std::string text{};
    Remedy remedy{};

    bool operator==(const Notice&) const = default;
};

/// Adds the warning, unless it is there already.
inline void warn_once(std::vector<Notice>& warnings, Notice warning) {
    if (std::ranges::count(warnings, warning) == 0) {
        warnings.push_back(std::move(warning));
    }
}

inline std::string with_flag(const Notice& notice) { return with_flag(notice.text, notice.remedy); }

/// docs/method.md says what each means.
namespace warnings {

// Of the machine.
inline constexpr NoticeCode::Known wine{"wine"};
inline constexpr NoticeCode::Known virtual_machine{"virtual-machine"};
inline constexpr NoticeCode::Known debug_build{"debug-build"};
inline constexpr NoticeCode::Known power_saving{"power-saving"};
inline constexpr NoticeCode::Known on_battery{"on-battery"};
inline constexpr NoticeCode::Known os_clock{"os-clock"};
inline constexpr NoticeCode::Known skewed_counters{"skewed-counters"};
inline constexpr NoticeCode::Known coarse_clock{"coarse-clock"};
inline constexpr NoticeCode::Known no_switch_counts{"no-switch-counts"};
inline constexpr NoticeCode::Known not_this_machine{"not-this-machine"};
inline constexpr NoticeCode::Known emulated{"emulated"};
inline constexpr NoticeCode::Known flat_topology{"flat-topology"};

// Of a run.
inline constexpr NoticeCode::Known priority_dropped{"priority-dropped"};
inline constexpr NoticeCode::Known low_priority{"low-priority"};
inline constexpr NoticeCode::Known timer_slack{"timer-slack"};
inline constexpr NoticeCode::Known cpus_left_out{"cpus-left-out"};
inline constexpr NoticeCode::Known cpus_unusable{"cpus-unusable"};
inline constexpr NoticeCode::Known other_run{"other-run"};
inline constexpr NoticeCode::Known other_load{"other-load"};
inline constexpr NoticeCode::Known steal_time{"steal-time"};
inline constexpr NoticeCode::Known cpu_quota{"cpu-quota"};
inline constexpr NoticeCode::Known repeated_slices{"repeated-slices"};
inline constexpr NoticeCode::Known paused{"paused"};
inline constexpr NoticeCode::Known incomplete{"incomplete"};
inline constexpr NoticeCode::Known unused_option{"unused-option"};
inline constexpr NoticeCode::Known stalls_left_out{"stalls-left-out"};

// Of a map.
inline constexpr NoticeCode::Known sampled_map{"sampled-map"};
inline constexpr NoticeCode::Known cpus_not_fixed{"cpus-not-fixed"};
inline constexpr NoticeCode::Known short_windows{"short-windows"};
inline constexpr NoticeCode::Known map_unchecked{"map-unchecked"};
inline constexpr NoticeCode::Known suspect_pairs{"suspect-pairs"};
inline constexpr NoticeCode::Known pairs_left_out{"pairs-left-out"};
inline constexpr NoticeCode::Known missing_pairs{"missing-pairs"};
inline constexpr NoticeCode::Known different_layouts{"different-layouts"};
inline constexpr NoticeCode::Known parallel_bias{"parallel-bias"};
inline constexpr NoticeCode::Known parallel_limited{"parallel-limited"};

// Of a comparison.
inline constexpr NoticeCode::Known skipped_rows{"skipped-rows"};

// Of a file that is read.
inline constexpr NoticeCode::Known torn_line{"torn-line"};
inline constexpr NoticeCode::Known mixed_machines{"mixed-machines"};
inline constexpr NoticeCode::Known mixed_runs{"mixed-runs"};
inline constexpr NoticeCode::Known repeated_runs{"repeated-runs"};
inline constexpr NoticeCode::Known no_status{"no-status"};
inline constexpr NoticeCode::Known not_cpus{"not-cpus"};
inline constexpr NoticeCode::Known cpus_reordered{"cpus-reordered"};
inline constexpr NoticeCode::Known raw_samples{"raw-samples"};
inline constexpr NoticeCode::Known several_matrices{"several-matrices"};
inline constexpr NoticeCode::Known cpus_unnumbered{"cpus-unnumbered"};
inline constexpr NoticeCode::Known cpus_guessed{"cpus-guessed"};
inline constexpr NoticeCode::Known spare_columns{"spare-columns"};
inline constexpr NoticeCode::Known filled_diagonal{"filled-diagonal"};

inline constexpr NoticeCode::Known overflows{"overflows"};
inline constexpr NoticeCode::Known not_times{"not-times"};
inline constexpr NoticeCode::Known other_unit{"other-unit"};
inline constexpr NoticeCode::Known round_trips{"round-trips"};
inline constexpr NoticeCode::Known topology_differs{"topology-differs"};

// Of a file that is written.
inline constexpr NoticeCode::Known kept_part{"kept-part"};
inline constexpr NoticeCode::Known failed_rows_left_out{"failed-rows-left-out"};
inline constexpr NoticeCode::Known no_rows{"no-rows"};
inline constexpr NoticeCode::Known no_matrix{"no-matrix"};
inline constexpr NoticeCode::Known no_stalls{"no-stalls"};
inline constexpr NoticeCode::Known large_output{"large-output"};

} // namespace warnings
} // namespace threadlat
