#include "core/wording/doubts.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

constexpr auto reason_words = std::to_array<std::pair<Reason::Known, std::string_view>>({
    {reasons::shared_cpu, "something else took the CPU"},
    {reasons::steal_time, "the virtual machine's host took the CPU"},
    {reasons::cpu_quota, "a CPU quota held the threads back"},
    {reasons::emulated, "the program was emulated"},
    {reasons::migrated, "threads began on another CPU"},
    {reasons::paused, "the run was paused"},
    {reasons::uneven, "operations came in bursts"},
    {reasons::short_trial, "the trial was too short"},
    {reasons::coarse_clock, "the clock is too coarse"},
    {reasons::rejected_samples, "many samples were rejected"},
    {reasons::no_overlap, "the threads did not run together"},
    {reasons::incomplete, "the run was cut short"},
    {reasons::unoptimised, "the lock was compiled without optimisation"},
    {reasons::lopsided, "a pair's two directions differ"},
    {reasons::weak_load, "the load was weak"},
    {reasons::too_slow, "it was too slow to finish"},
    {reasons::no_samples, "no sample was taken"},
    {reasons::other_machine, "another machine measured them"},
    {reasons::other_kernel, "they had another kernel"},
    {reasons::other_method, "they had another method"},
    {reasons::other_threshold, "they had another threshold"},
    {reasons::other_cpus, "they had other CPUs"},
    {reasons::few_samples, "they have too few samples for this statistic"},
});

constexpr auto limit_words = std::to_array<std::pair<NoticeCode::Known, std::string_view>>({
    {warnings::wine, "This is Wine, not Windows."},
    {warnings::virtual_machine, "This is a virtual machine."},
    {warnings::debug_build, "This build is not optimised."},
    {warnings::power_saving, "Power saving is on."},
    {warnings::on_battery, "The machine ran on its battery."},
    {warnings::os_clock, "The OS's clock was used, which is slow to read."},
    {warnings::skewed_counters, "The CPUs' clocks disagree."},
    {warnings::coarse_clock, "The clock is coarse."},
    {warnings::not_this_machine, "The topology is not this machine's."},
    {warnings::emulated, "The program was emulated."},
    {warnings::flat_topology, "The layout of the CPUs is not known."},
    {warnings::low_priority, "The run had the idle or batch scheduling policy."},
    {warnings::timer_slack, "The run had a long timer slack, which makes sleeps late."},
    {warnings::other_run, "Another threadlat was measuring."},
    {warnings::other_load, "Other programs were busy."},
    {warnings::steal_time, "The host took time from this virtual machine."},
    {warnings::cpu_quota, "A CPU quota applied."},
    {warnings::incomplete, "A run is incomplete."},
    {warnings::stalls_left_out, "Only the longest stalls are listed."},
    {warnings::sampled_map, "The map has a sample of the CPUs."},
    {warnings::cpus_not_fixed, "The host moves these CPUs."},
    {warnings::short_windows, "Each pair was measured only briefly."},
    {warnings::map_unchecked, "The map was not checked."},
    {warnings::missing_pairs, "Some pairs have no value."},
    {warnings::parallel_bias, "Measuring pairs side by side changed their times."},
    {warnings::torn_line, "The file is cut short."},
    {warnings::mixed_machines, "Runs from another machine are left out."},
    {warnings::mixed_runs, "Runs that cannot be pooled are left out."},
    {warnings::no_status, "The file does not say which figures are doubtful."},
    {warnings::raw_samples, "A raw CSV does not say which figures are doubtful."},
    {warnings::several_matrices, "The file holds several matrices."},
    {warnings::cpus_guessed, "The CPUs' numbers are a guess."},
    {warnings::spare_columns, "The matrix may be cut short."},
    {warnings::filled_diagonal, "The diagonal holds values."},
    {warnings::overflows, "Samples beyond cyclictest's histogram are drawn at its end."},
    {warnings::not_times, ""},
    {warnings::priority_dropped, ""},
    {warnings::repeated_slices, ""},
    {warnings::repeated_runs, ""},
    {warnings::paused, ""},
    {warnings::unused_option, ""},
    {warnings::cpus_unnumbered, ""},
    {warnings::parallel_limited, ""},
    {warnings::no_switch_counts, ""},
    {warnings::cpus_left_out, ""},
    {warnings::cpus_unusable, ""},
    {warnings::suspect_pairs, ""},
});

template <typename Table, typename Key>
std::string words_or(const Table& table, const Key& key, std::string otherwise) {
    const auto found = std::ranges::find_if(table, [&key](const auto& entry) { return key == entry.first; });
    return found == table.end() ? std::move(otherwise) : std::string(found->second);
}

} // namespace

std::string plain_reason(const Reason& reason) {
    return words_or(reason_words, reason, reason.empty() ? "no reason is recorded" : reason.text());
}

std::string_view plain_status(Status status) {
    if (status == Status::ok) {
        return {};
    }
    return status == Status::suspect ? "in doubt" : name_of(status);
}

std::string brief_limit(const Notice& warning) { return words_or(limit_words, warning.code, warning.text); }

std::string describe(const Omissions& left_out) {
    return left_out.count == 0 ? "" : fmt::format("{} of {} runs left out", left_out.count, left_out.of);
}

} // namespace threadlat
