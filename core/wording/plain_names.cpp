#include "core/wording/plain_names.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

using Pattern = std::pair<std::string_view, std::string_view>;
constexpr auto metric_names = std::to_array<Pattern>({
    {metrics::cost.text, "cost to the caller"},
    {metrics::join.text, "time to join"},
    {metrics::op.text, "time per operation"},
    {metrics::wait.text, "wait for the lock"},
    {metrics::round_trip.text, "round trip"},
    {metrics::first.text, "time to the first worker"},
    {metrics::last.text, "time to the last worker"},
    {metrics::length.text, "length of a stall"},
    {metrics::lost.text, "time lost"},
    {metrics::lost_to_programs.text, "time lost to other programs"},
    {metrics::rate.text, "stalls a second"},
    {metrics::worst.text, "longest stall"},
});

constexpr auto word_names = std::to_array<Pattern>({
    {placements::close_pair, "nearest cores"},
    {placements::far_pair, "farthest cores"},
    {placements::same_cpu, "on one CPU"},
    {placements::unpinned, "not pinned"},
    {placements::compact, ""},
    {placements::crowded, "two to a CPU"},
    {loads::none, "no load"},
    {loads::cpu, "under CPU load"},
    {loads::memory, "under memory load"},
    {priorities::normal, "at normal priority"},
    {priorities::realtime, "at real-time priority"},
});

/// The word itself if the table lacks it.
std::string looked_up(std::span<const Pattern> table, std::string_view word) {
    const auto found = std::ranges::find(table, word, &Pattern::first);
    return std::string(found != table.end() ? found->second : word);
}

} // namespace

std::string plain_metric(const Metric& metric) { return looked_up(metric_names, metric.text()); }

std::string plain_value(const Sweep& sweep, const SweepValue* value) {
    const SweepValue given = value != nullptr ? *value : default_of(sweep);
    if (!is_stock(sweep) || sweep.unit == Sweep::Unit::count) {
        return describe(sweep, given);
    }
    if (sweep.unit == Sweep::Unit::word) {
        return looked_up(word_names, std::get<std::string>(given));
    }
    const std::int64_t number = std::get<std::int64_t>(given);
    const std::string time = format_round_time(Nanoseconds(number));
    if (sweep.column == sweeps::reads.column) {
        return fmt::format("{}% reads", number);
    }
    if (sweep.column == sweeps::period.column) {
        const auto rate = whole_rate_of(Nanoseconds(number));
        return rate ? fmt::format("at {} Hz", *rate) : "every " + time;
    }
    if (sweep.column == sweeps::spin.column) {
        return number == 0 ? "sleeping at once" : "spinning for up to " + time;
    }
    if (sweep.column == sweeps::gap.column) {
        return time == "0" ? "with no idling" : fmt::format("after {} idle", time);
    }
    return time == "0"
               ? ""
               : fmt::format("{} {} the lock", time, sweep.column == sweeps::hold.column ? "inside" : "outside");
}

std::string plain_setting(const RowKey& key) {
    std::vector<std::string> parts{describe_setting({.cpu_a = key.cpu_a, .cpu_b = key.cpu_b})};
    if (!key.setting.word(sweeps::placement).empty()) { // A placement says more than its CPUs do.
        parts.clear();
    }
    for (const Setting::Entry& entry : key.setting.entries()) {
        parts.push_back(plain_value(sweep_in_column(entry.column).value(), &entry.value));
    }
    std::erase(parts, "");
    if (key.setting.word(sweeps::placement) == placements::crowded && parts.size() > 1) { // After the threads.
        std::swap(parts[0], parts[1]);
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string plain_title(const TestInfo& test, const RowKey& key) {
    const bool goes_without_saying =
        key.metric == metrics::latency || key.metric == metrics::op || key.metric == metrics::length;
    const std::string setting = plain_setting(key);
    return fmt::format("{}{}{}", test.action, goes_without_saying ? "" : ": " + plain_metric(key.metric),
                       setting.empty() ? "" : " (" + setting + ")");
}

std::string plain_conditions(const RowKey& key) { return plain_setting({.setting = key.conditions()}); }

SharedSetting::SharedSetting(const std::vector<RowKey>& keys) : shared_(keys.empty() ? RowKey{} : keys.front()) {
    for (const RowKey& key : keys) {
        for (const Setting::Entry& entry : std::vector(shared_.setting.entries())) {
            if (const SweepValue* value = key.setting.find(entry.column); value == nullptr || *value != entry.value) {
                shared_.setting.erase(sweep_in_column(entry.column).value());
            }
        }
    }
    shared_.cpu_a = shared_.cpu_b = std::nullopt;
}

std::string SharedSetting::text() const { return plain_setting(shared_); }

std::string SharedSetting::name_of(const TestInfo& test, const RowKey& key) const {
    RowKey rest = key;
    for (const Setting::Entry& entry : shared_.setting.entries()) {
        rest.setting.erase(sweep_in_column(entry.column).value());
    }
    const std::string setting = plain_setting(rest);
    return test.name + (setting.empty() ? "" : " · " + setting);
}

} // namespace threadlat
