#include "core/wording/comparison_words.h"

#include "core/text/words.h"
#include "core/wording/doubts.h"
#include "core/wording/plain_names.h"

#include <algorithm>
#include <cmath>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

std::string tiers_in_words(const ComparedRow& row, const SideNames& sides) {
    return row.new_tier.empty() ? row.base_tier
                                : fmt::format("{} (in {}: {})", row.base_tier, sides.next, row.new_tier);
}

std::string caveat_in_words(const ComparedRow& row, const SideNames& sides) {
    using Kind = Caveat::Kind;
    const std::string side = row.caveat.side ? sides.of(*row.caveat.side) : "both sides";
    switch (row.caveat.kind) {
    case Kind::none:
    case Kind::runs_left_out: // The note counts those in any case.
        break;
    case Kind::failed:
        return "fails in " + side;
    case Kind::not_measured:
        return "not measured in " + side;
    case Kind::lacks_statistic:
        return fmt::format("too few samples for this statistic in {}, or a bare matrix", side);
    case Kind::methods_differ:
        return "measured by different methods: measure both sides with one version, and the same options";
    case Kind::mostly_suspect:
        return fmt::format("in doubt in {}, as {}", side, plain_reason(row.caveat.reason));
    case Kind::single_run:
        return "a single run gives no interval";
    case Kind::layouts_differ:
        return "the maps have different layouts";
    case Kind::other_load:
        return "other programs were busier in " + side;
    case Kind::cpus_moved:
        return "the CPUs were farther apart in " + side;
    case Kind::might_be_over:
        return "might be over the limit";
    }
    return {};
}

/// Empty for the figure that the row usually goes by.
std::string_view stat_suffix(const ComparedRow& row, const SideNames& sides) {
    if (row.role == ComparedRow::Role::tail) {
        return sides.knows_ids ? ", p99" : ", 99th percentile";
    }
    const bool is_always_a_mean = row.key.metric == metrics::op || row.key.test == stalls_test;
    return row.stat == Figure::mean && !is_always_a_mean ? ", mean" : "";
}

/// The lead, and then what was left out of each side.
std::string with_omissions(const std::string& lead, const ComparedRow& row, const SideNames& sides) {
    std::vector<std::string> parts{lead};
    for (const Side side : {Side::base, Side::next}) {
        const Omissions& left_out = side == Side::base ? row.base_left_out : row.new_left_out;
        if (left_out.count != 0) {
            parts.push_back(fmt::format("{} of {} {} in {}: {}", left_out.count, left_out.of,
                                        row.tier ? "readings of its pairs are left out" : "runs are left out",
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
        return fmt::format("{} {}{}", row.key.test == imported_map_test ? "Latency" : row.key.test,
                           tiers_in_words(row, sides), stat_suffix(row, sides));
    }
    return describe(row.key).append(stat_suffix(row, sides));
}

std::string plain_title(const ComparedRow& row, const SideNames& sides, std::optional<std::string_view> subject) {
    if (row.tier) {
        const bool is_cache_line = row.key.test == usual_map_test || row.key.test == imported_map_test;
        return fmt::format("{}, {}{}", is_cache_line ? "Cache line" : capitalised(row.test.action),
                           tiers_in_words(row, sides), stat_suffix(row, sides));
    }
    if (row.key.test == stalls_test) {
        return fmt::format("{} ({})", capitalised(plain_metric(row.key.metric)), plain_setting(row.key));
    }
    return (subject ? std::string(*subject) : capitalised(plain_title(row.test, row.key)))
        .append(stat_suffix(row, sides));
}

std::string note_of(const ComparedRow& row, const SideNames& sides) {
    return with_omissions(caveat_in_words(row, sides), row, sides);
}

std::string describe_change(const ComparedRow& row, const SideNames& sides) {
    const std::string note = with_omissions(row.is_comparable() ? "" : caveat_in_words(row, sides), row, sides);
    return std::string(name_of(row.change)) + (note.empty() ? "" : " (" + note + ")");
}

std::string_view change_in_words(const ComparedRow& row) {
    switch (row.change) {
    case Change::same:
        return "within the limit";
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

std::string describe_limit(const Comparison& comparison) {
    const std::string limit = fmt::format("{:g}% slower", 100 * comparison.limit);
    const bool has_tails = std::ranges::count(comparison.rows, ComparedRow::Role::tail, &ComparedRow::role) != 0;
    return limit +
           (has_tails && 1 + comparison.limit < least_tail_limit ? " (for a 99th percentile, twice as slow)" : "");
}

std::string describe_gate(const Comparison& comparison) {
    const auto count = [&comparison](Gate gate) {
        return static_cast<std::uint64_t>(std::ranges::count(comparison.rows, gate, &ComparedRow::gate));
    };
    const std::string all = count_of(comparison.rows.size(), "measurement");
    const std::string limit = describe_limit(comparison);
    if (!comparison.has_common_rows()) {
        return "The two have no measurement in common.";
    }
    if (!comparison.has_verdict) {
        return "These are two different chips, so their figures stand side by side with no verdict.";
    }
    switch (comparison.gate) {
    case Gate::pass:
        return fmt::format("None of {} went over the limit of {}.", all, limit);
    case Gate::regression:
        return fmt::format("{} of {} went over the limit of {}, or began to fail.", count(Gate::regression), all,
                           limit);
    case Gate::inconclusive:
        break;
    }
    if (!comparison.has_intervals()) {
        return "These figures give ratios, but cannot tell a change from chance.";
    }
    return fmt::format("For {} of {}, the data cannot tell whether they are within the limit of {}.",
                       count(Gate::inconclusive), all, limit);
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
    return ratio >= 2 ? format_ratio(ratio) + " times" : fmt::format("{:+}%", std::lround(100 * (ratio - 1)));
}

} // namespace threadlat
