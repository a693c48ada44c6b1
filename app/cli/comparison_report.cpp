#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "core/analysis/compare/changes.h"
#include "core/model/finding_codes.h"
#include "core/questions/comparison_findings.h"
#include "core/questions/wording/sentence.h"

#include <fmt/format.h>
#include <ranges>

namespace threadlat::cli {
namespace {

constexpr std::size_t most_changes = 5;

std::string format_interval(const Interval& interval) {
    constexpr double largest_shown = 1000; // Two or three runs a side can give millions.
    return interval.high < largest_shown ? fmt::format("{:.2f} to {:.2f}", interval.low, interval.high)
                                         : fmt::format("{:.2f} or more", interval.low);
}

std::string rows_table(const Comparison& comparison, const std::vector<const ComparedRow*>& rows) {
    Lines lines;
    for (const ComparedRow* one : rows) {
        const ComparedRow& row = *one;
        lines.push_back({title_of(row), format_value(row, row.base_ns), format_value(row, row.new_ns),
                         row.ratio ? fmt::format("{:.2f}", *row.ratio) : "",
                         row.interval ? format_interval(*row.interval) : "",
                         comparison.has_verdict || !row.is_comparable() ? describe_change(row) : ""});
    }
    return lines.empty() ? "" : "\n" + table({"row", ">BASE", ">NEW", ">ratio", "interval", "verdict"}, lines);
}

std::string changes_section(const Comparison& comparison) {
    std::string text;
    const std::vector<const ComparedRow*> changes = sure_changes(comparison);
    for (const ComparedRow* row : changes | std::views::take(most_changes)) {
        text += bullet(fmt::format("{} is {}: from {} to {} ({}).", title_of(*row), name_of(row->change),
                                   format_value(*row, row->base_ns), format_value(*row, row->new_ns),
                                   format_change(row->ratio.value())));
    }
    return text.empty() ? "" : "\n" + heading("Largest sure changes") + text;
}

std::string environment_section(const Comparison& comparison) {
    Lines lines;
    for (const FactChange& change : comparison.changes) {
        lines.push_back({change.key, change.base.empty() ? "-" : change.base, change.next.empty() ? "-" : change.next});
    }
    return lines.empty() ? "" : "\n" + heading("What changed in the environment") + table({"", "BASE", "NEW"}, lines);
}

} // namespace

std::string comparison_report(const Comparison& comparison, const Card& card, ReportLength length) {
    const std::string_view verdict = comparison.gate == Gate::inconclusive ? "cannot tell" : name_of(comparison.gate);
    std::string text = wrapped_heading(decision_of(card.finding)) + wrapped("", reason_of(card.finding)) + "\n";
    text += heading(comparison.has_verdict ? fmt::format("Verdict of the gate: {}", verdict) : "Side by side");
    for (const Finding& finding : findings_of(comparison)) {
        const bool is_on_the_card = finding.code == findings::load_change || finding.code == findings::distance_change;
        text += is_on_the_card ? "" : bullet(with_flag(finding));
    }
    text += (comparison.has_verdict ? changes_section(comparison) : "") + environment_section(comparison);
    std::vector<const ComparedRow*> rows;
    std::ranges::transform(comparison.rows, std::back_inserter(rows), [](const ComparedRow& row) { return &row; });
    const std::string all = rows_table(comparison, rows);
    if (length.has_details || !comparison.has_verdict || length.fits(text + all)) {
        return text + all;
    }
    const std::string note = fmt::format("\n--details prints all {} rows.\n", comparison.rows.size());
    const std::string leading = rows_table(comparison, leading_rows(comparison));
    return text + (length.fits(text + leading + note) ? leading : "") + note;
}

} // namespace threadlat::cli
