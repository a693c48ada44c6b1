#include "core/analysis/wording/comparison_words.h"

#include "core/analysis/wording/doubts.h"
#include "core/analysis/wording/plain_names.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

std::string tiers_in_words(const ComparedRow& row, const SideNames& sides) {
    return row.new_tier.empty() ? row.base_tier
                                : fmt::format("{} (in {}: {})", row.base_tier, sides.next, row.new_tier);
}

std::string caveat_in_words(const ComparedRow& row, const SideNames& sides) {
    using Kind = Caveat::Kind;
    const std::string& side = sides.of(row.caveat.side);
    switch (row.caveat.kind) {
    case Kind::none:
    case Kind::runs_left_out: // The note counts those in any case.
        break;
    case Kind::fails_only_in_new:
        return "fails only in " + side;
    case Kind::fails_on_both_sides:
        return "fails on both sides";
    case Kind::not_measured:
        return "not measured in " + side;
    case Kind::no_such_tier:
        return side + " has no such tier";
    case Kind::lacks_statistic:
        return side + " lacks this statistic: it has too few samples, or is a bare matrix";
    case Kind::methods_differ:
        return "measured by different methods: measure both sides with one version, and the same options";
    case Kind::mostly_suspect:
        return fmt::format("mostly in doubt in {}: {}", side, plain_reason(row.caveat.reason));
    case Kind::single_run:
        return "a single run gives no interval";
    case Kind::mixed_runs:
        return side + " mixes runs that cannot be pooled";
    case Kind::host_changed:
        return "the host treated the two sides differently";
    case Kind::layouts_differ:
        return "the maps have different layouts";
    case Kind::other_load:
        return fmt::format("other programs were busy during {} only", side);
    case Kind::might_be_over:
        return "might be over the limit";
    case Kind::clock_step:
        return fmt::format("a change of under one step of the clock, {}, would not show", format_time(row.step_ns));
    }
    return {};
}

/// The lead, and then what was left out of each side.
std::string with_omissions(const std::string& lead, const ComparedRow& row, const SideNames& sides) {
    std::vector<std::string> parts{lead};
    for (const Side side : {Side::base, Side::next}) {
        const Omissions& left_out = side == Side::base ? row.base_left_out : row.new_left_out;
        if (left_out.count != 0) {
            parts.push_back(
                fmt::format("{} of {} {} in {}: {}", left_out.count, left_out.of,
                            row.tier ? "readings of its pairs are in doubt or left out" : "runs are left out",
                            sides.of(side), plain_reason(left_out.reason())));
        }
    }
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, "; "));
}

} // namespace

std::string title_of(const ComparedRow& row, const SideNames& sides) {
    if (!sides.knows_ids) {
        return plain_title(row, sides);
    }
    if (row.tier) {
        return fmt::format("{} {}", row.key.test == imported_map_test ? "Latency" : row.key.test,
                           tiers_in_words(row, sides));
    }
    return describe(row.key) + (row.role == ComparedRow::Role::tail ? ", p99" : "");
}

std::string plain_title(const ComparedRow& row, const SideNames& sides, std::optional<std::string_view> subject) {
    if (row.tier) {
        const bool is_cache_line = row.key.test == usual_map_test || row.key.test == imported_map_test;
        return fmt::format("{}, {}", is_cache_line ? "Cache line" : capitalised(row.test.action),
                           tiers_in_words(row, sides));
    }
    if (row.key.test == stalls_test) {
        return fmt::format("{} ({})", capitalised(plain_metric(row.key.metric)), plain_setting(row.key));
    }
    return (subject ? std::string(*subject) : capitalised(plain_title(row.test, row.key))) +
           (row.role == ComparedRow::Role::tail ? ", slowest 1%" : "");
}

std::string note_of(const ComparedRow& row, const SideNames& sides) {
    return with_omissions(caveat_in_words(row, sides), row, sides);
}

std::string describe_change(const ComparedRow& row, const SideNames& sides) {
    const std::string note = with_omissions(row.is_comparable() ? "" : caveat_in_words(row, sides), row, sides);
    return std::string(name_of(row.change)) + (note.empty() ? "" : " (" + note + ")");
}

std::string_view change_in_words(const ComparedRow& row) {
    // `same` says only that a row is not slower. To claim no change, it must not be much faster either.
    constexpr double least_unchanged_ratio = 0.8;
    switch (row.change) {
    case Change::same:
        return row.interval && row.interval->low >= least_unchanged_ratio ? "no change" : "cannot tell";
    case Change::inconclusive:
        return "cannot tell";
    case Change::missing:
        return "not measured";
    case Change::faster:
    case Change::slower:
        if (row.key.test == stalls_test) {
            return row.change == Change::faster ? "better" : "worse";
        }
        break;
    case Change::failed:
        break;
    }
    return name_of(row.change);
}

std::string describe_gate(const Comparison& comparison) {
    const auto count = [&comparison](Gate gate) {
        return static_cast<std::uint64_t>(std::ranges::count(comparison.rows, gate, &ComparedRow::gate));
    };
    const std::string all = count_of(comparison.rows.size(), "measurement");
    const std::string limit = fmt::format("{:g}%", 100 * comparison.limit);
    if (!comparison.has_common_rows()) {
        return "The two have no measurement in common.";
    }
    if (!comparison.has_verdict) {
        return "These are two different chips, so their figures stand side by side with no verdict.";
    }
    switch (comparison.gate) {
    case Gate::pass:
        return fmt::format("Nothing got slower by over {}, in {}.", limit, all);
    case Gate::regression:
        return fmt::format("{} of {} got slower by over {}, or began to fail.", count(Gate::regression), all, limit);
    case Gate::inconclusive:
        break;
    }
    if (!comparison.has_intervals()) {
        return "These figures give ratios, but cannot tell a change from chance.";
    }
    return fmt::format("Nothing is surely over {} slower, but for {} of {} the data cannot tell.", limit,
                       count(Gate::inconclusive), all);
}

std::string_view stat_in_words(Figure stat) {
    if (stat == Figure::mean) {
        return "means, which for an operation give its throughput";
    }
    return stat == Figure::p50 ? "medians" : stat_name(stat);
}

std::string format_value(const ComparedRow& row, std::optional<double> value) {
    if (!value) {
        return {};
    }
    if (row.key.metric == metrics::lost || row.key.metric == metrics::lost_to_programs) {
        return format_percent(*value / 1e9);
    }
    return row.key.metric == metrics::rate ? format_ratio(*value) + "/s" : format_time(*value);
}

std::string format_change(double ratio) {
    return ratio >= 2 ? format_ratio(ratio) + " times" : fmt::format("{:+.0f}%", 100 * (ratio - 1));
}

} // namespace threadlat
