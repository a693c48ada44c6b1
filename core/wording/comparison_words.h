// A comparison's rows in words.
#pragma once

#include "core/analysis/compare/comparison.h"

namespace threadlat {

/// What the reader knows the two sides as.
struct SideNames {
    std::string base = "BASE";
    std::string next = "NEW";
    bool knows_ids = true; ///< If not, rows are named in plain words.

    [[nodiscard]] const std::string& of(Side side) const { return side == Side::base ? base : next; }
};

/// By ids: "wake.spin latency (near, gap 100us)", or "c2c.cas inside one CCX".
std::string title_of(const ComparedRow& row, const SideNames& sides = {});

/// In plain words. `subject` takes the place of the test and its setting, where the row has a shorter name.
std::string plain_title(const ComparedRow& row, const SideNames& sides, std::optional<std::string_view> subject = {});

/// Its caveat, and any runs that were left out; empty if there is neither.
std::string note_of(const ComparedRow& row, const SideNames& sides = {});

/// "slower", with the reason where the ratio means little, and any runs that were left out.
std::string describe_change(const ComparedRow& row, const SideNames& sides = {});

/// "slower", "faster", "within the limit", "cannot tell", "not measured" or "failed".
std::string_view change_in_words(const ComparedRow& row);

/// "10% slower", with the limit of a p99 if any row has that.
std::string describe_limit(const Comparison& comparison);

/// The gate's verdict in a sentence that names no row.
std::string describe_gate(const Comparison& comparison);

/// One side's figure, in the row's unit. Empty if it has none.
std::string format_value(const ComparedRow& row, std::optional<double> value);

/// "+35%", or "2.6 times" from twice on.
std::string format_change(double ratio);

} // namespace threadlat
