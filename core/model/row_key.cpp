#include "core/model/row_key.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace threadlat {
namespace {

template <typename Part> std::uint64_t mixed(std::uint64_t hash, const Part& part) {
    constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15U;
    hash = (hash ^ std::hash<Part>{}(part)) * golden_ratio;
    return hash ^ (hash >> 29U);
}

} // namespace

Setting::Setting(std::initializer_list<std::pair<const Sweep&, SweepValue>> values) {
    for (const auto& [sweep, value] : values) {
        set(sweep, value);
    }
}

void Setting::set(const Sweep& sweep, SweepValue value) {
    erase(sweep);
    if (sweep.omits_default && as_typed(sweep, value) == sweep.defaults) {
        return;
    }
    const auto comes_later = [&sweep](const Entry& entry) { return column_precedes(sweep.column, entry.column); };
    entries_.insert(std::ranges::find_if(entries_, comes_later),
                    {.column = std::string(sweep.column), .value = std::move(value)});
}

void Setting::erase(const Sweep& sweep) {
    std::erase_if(entries_, [&sweep](const Entry& entry) { return entry.column == sweep.column; });
}

const SweepValue* Setting::find(std::string_view column) const {
    const auto found = std::ranges::find(entries_, column, &Entry::column);
    return found == entries_.end() ? nullptr : &found->value;
}

std::optional<std::int64_t> Setting::number(const Sweep& sweep) const {
    const auto* number = std::get_if<std::int64_t>(find(sweep.column));
    return number == nullptr ? std::nullopt : std::optional(*number);
}

std::string_view Setting::word(const Sweep& sweep) const {
    const auto* word = std::get_if<std::string>(find(sweep.column));
    return word == nullptr ? std::string_view() : *word;
}

std::strong_ordering Setting::operator<=>(const Setting& other) const {
    const auto [mine, theirs] = std::ranges::mismatch(entries_, other.entries_);
    if (mine == entries_.end() || theirs == other.entries_.end()) {
        return entries_.size() <=> other.entries_.size();
    }
    if (mine->column == theirs->column) {
        return mine->value <=> theirs->value;
    }
    const bool other_lacks_my_column = column_precedes(mine->column, theirs->column);
    return other_lacks_my_column ? std::strong_ordering::greater : std::strong_ordering::less;
}

std::optional<std::size_t> RowKey::threads() const {
    const auto count = setting.number(sweeps::threads);
    return count ? std::optional(static_cast<std::size_t>(*count)) : std::nullopt;
}

Nanoseconds RowKey::period() const {
    static const auto usual = std::get<std::int64_t>(default_of(sweeps::period));
    return Nanoseconds(setting.number(sweeps::period).value_or(usual));
}

bool RowKey::had_its_cpus_chosen() const {
    constexpr std::array tests_on_any_cpu{sleep_test, precise_sleep_test, frame_loop_test};
    return !setting.word(sweeps::placement).empty() || std::ranges::count(tests_on_any_cpu, test) != 0;
}

Setting RowKey::conditions() const {
    Setting found;
    for (const Sweep* sweep : {&sweeps::load, &sweeps::priority}) {
        if (const SweepValue* value = setting.find(sweep->column)) {
            found.set(*sweep, *value);
        }
    }
    return found;
}

RowKey RowKey::on_any_cpus() const {
    return had_its_cpus_chosen() ? RowKey{.test = test, .metric = metric, .setting = setting} : *this;
}

bool RowKey::is_at(const Setting& other) const {
    if (setting.number(sweeps::hold) || !other.number(sweeps::hold)) {
        return setting == other;
    }
    Setting without_a_lock = other;
    for (const Sweep* of_locks : {&sweeps::hold, &sweeps::think, &sweeps::reads}) {
        without_a_lock.erase(*of_locks);
    }
    return setting == without_a_lock;
}

std::vector<Setting> settings_of(const std::vector<RowKey>& keys) {
    std::set<Setting> all;
    for (const RowKey& key : keys) {
        all.insert(key.setting);
    }
    std::vector<Setting> settings;
    std::ranges::copy_if(all, std::back_inserter(settings), [&all](const Setting& setting) {
        const RowKey key{.setting = setting};
        return setting.number(sweeps::hold) || std::ranges::none_of(all, [&key](const Setting& other) {
                   return other.number(sweeps::hold) && key.is_at(other);
               });
    });
    return settings;
}

RowKey RowKey::without(const Sweep& sweep) const {
    RowKey rest = *this;
    rest.setting.erase(sweep);
    return rest;
}

std::strong_ordering RowKey::operator<=>(const RowKey& other) const {
    const std::string_view placement = setting.word(sweeps::placement);
    const std::string_view other_placement = other.setting.word(sweeps::placement);
    return std::tie(test, metric, placement, cpu_a, cpu_b, setting) <=>
           std::tie(other.test, other.metric, other_placement, other.cpu_a, other.cpu_b, other.setting);
}

std::uint64_t hash_of_job(const RowKey& key) {
    std::uint64_t hash = mixed(mixed(mixed(0, key.test), key.cpu_a), key.cpu_b);
    for (const Setting::Entry& entry : key.setting.entries()) {
        hash = mixed(mixed(hash, entry.column), entry.value);
    }
    return hash;
}

std::uint64_t hash_of(const RowKey& key) { return mixed(hash_of_job(key), key.metric.text()); }

std::string describe_setting(const RowKey& key) {
    std::vector<std::string> parts;
    if (key.cpu_a && key.setting.word(sweeps::placement).empty()) { // A placement says more than its CPUs do.
        parts.push_back(key.cpu_b ? fmt::format("CPUs {} and {}", *key.cpu_a, *key.cpu_b)
                                  : fmt::format("CPU {}", *key.cpu_a));
    }
    for (const Setting::Entry& entry : key.setting.entries()) {
        parts.push_back(describe(sweep_in_column(entry.column).value(), entry.value));
    }
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe(const RowKey& key) {
    const std::string setting = describe_setting(key);
    return fmt::format("{} {}{}", key.test, key.metric.text(), setting.empty() ? "" : " (" + setting + ")");
}

} // namespace threadlat
