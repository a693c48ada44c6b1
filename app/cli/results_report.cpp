#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "core/questions/cores_advice.h"
#include "core/questions/tables.h"
#include "core/text/words.h"
#include "core/wording/display.h"
#include "core/wording/sentence.h"

#include <fmt/format.h>

#include <algorithm>
#include <fmt/ranges.h>
#include <ranges>
#include <set>

namespace threadlat::cli {
namespace {

/// For the title of the findings, and for saying what was left out.
constexpr std::size_t lines_kept_free = 6;
constexpr std::size_t lines_of_the_last_note = 3;

std::string opening_of(const Overview& overview, const Report& report, const std::vector<Table>& tables) {
    const std::string system = describe_system(overview);
    return wrapped_heading(title_of(overview)) + (system.empty() ? "" : wrapped("", system)) + "\n" +
           wrapped_heading(decision_of(report.finding)) +
           wrapped("", with_flag(explanation_of(report.finding), report.finding.remedy)) +
           text_of({tables.begin(), tables.end()}) + text_of(headline_table(overview.headlines));
}

/// What a short report says of the rows that it leaves out.
std::string describe_rows(const std::vector<Measurement>& rows) {
    constexpr std::size_t most_reasons = 3;
    std::vector<std::string> parts;
    for (const Status status : {Status::failed, Status::suspect, Status::skipped}) {
        std::set<std::string> reasons;
        std::size_t count = 0;
        for (const Row& row : rows) {
            if (row.verdict.status == status) {
                reasons.insert(row.verdict.reason.text());
                ++count;
            }
        }
        if (count != 0) {
            parts.push_back(fmt::format("{} {} ({})", count, name_of(status),
                                        listed({reasons.begin(), reasons.end()}, most_reasons)));
        }
    }
    return parts.empty() ? "all ok" : "with " + listed(parts, parts.size());
}

/// The answers are always given, and last: in full if they fit, and otherwise only their decisions. The other findings
/// take what room there is. Returns how many it left out.
std::size_t add_remarks(std::string& text, const std::vector<Remark>& remarks, ReportLength length) {
    std::string in_full;
    std::string in_brief;
    std::size_t left_out = 0;
    for (const Remark& remark : remarks) {
        if (remark.decision.empty()) {
            ++left_out;
        } else {
            in_full += bullet(with_flag(remark.finding));
            in_brief += bullet(remark.decision);
        }
    }
    const std::string answers = length.fits(text + in_full, lines_kept_free) ? in_full : in_brief;
    std::string others;
    for (const Remark& remark : std::span(remarks).first(left_out)) {
        const std::string line = bullet(with_flag(remark.finding));
        if (remark.is_detail ||
            (!others.empty() && !length.fits(fmt::format("{}{}{}{}", text, others, line, answers), lines_kept_free))) {
            break;
        }
        others += line;
        --left_out;
    }
    text += others.empty() && answers.empty() ? "" : "\n" + heading("Findings") + others + answers;
    return left_out;
}

/// Unless `in_full`: of each suite the rows of its main metric and of tests that have only one, and no map's pairs.
std::string figures_of(const Overview& overview, const Catalogue& catalogue, bool in_full) {
    const auto is_main = [&catalogue](const RowKey& key) {
        const Suite* suite = catalogue.find_suite(key.suite());
        const Test* test = catalogue.find_test(key.test);
        return suite == nullptr || (test != nullptr && test->metrics.size() == 1) ||
               key.metric == suite->metrics.front().metric;
    };
    const auto title_of_suite = [&catalogue](std::string_view suite) { return std::string(catalogue.title_of(suite)); };
    return text_of(
        figure_tables(overview, title_of_suite, [&](const RowKey& key) { return in_full || is_main(key); }, in_full));
}

std::string short_report(const Overview& overview, const Report& report, const Catalogue& catalogue,
                         ReportLength length) {
    std::vector<Table> tables = report.blocks_of<Table>();
    std::ranges::transform(tables, tables.begin(), cut_for_a_card);
    std::string text = opening_of(overview, report, tables);
    const std::size_t findings_left_out = add_remarks(text, report.remarks, length);

    const Scenario* scenario = scenario_of(overview.header().options);
    const bool chose_tests = overview.header().options.contains(std::string(options::tests));
    const bool may_show_rows = scenario == nullptr || (scenario->shows_tables && overview.answers.empty());
    bool shows_all_rows = may_show_rows && length.fits(text, overview.rows.size()); // Before it formats them all.
    const std::string all = shows_all_rows ? figures_of(overview, catalogue, true) : "";
    shows_all_rows = shows_all_rows && length.fits(text + all);
    if (shows_all_rows) {
        text += all;
    } else if (may_show_rows && (chose_tests || overview.rows.empty())) {
        // Someone who chose the tests came for their figures, and so did someone with nothing but a map.
        const std::string main = figures_of(overview, catalogue, false);
        text += (chose_tests && scenario == nullptr) || length.fits(text + main, lines_of_the_last_note) ? main : "";
    }
    if (shows_all_rows && findings_left_out == 0) {
        return text;
    }
    std::vector<std::string> more;
    if (!shows_all_rows && !overview.rows.empty()) {
        more.push_back(fmt::format("{}, {}", count_of(overview.rows.size(), "row"), describe_rows(overview.rows)));
    }
    if (findings_left_out != 0) {
        more.push_back(count_of(findings_left_out, "more finding"));
    }
    const std::string rest = more.empty() ? "every table" : fmt::format("{}", fmt::join(more, ", and "));
    return text + "\n" + wrapped("", fmt::format("--details prints {}.", rest));
}

} // namespace

std::string results_report(const Overview& overview, const Catalogue& catalogue, ReportLength length) {
    const Report report = report_of(overview);
    if (!length.has_details) {
        return short_report(overview, report, catalogue, length);
    }
    std::vector<Table> tables = report.blocks_of<Table>();
    if (tables.empty() && overview.groups.size() > 1) {
        tables.push_back(table_of(overview.groups));
    }
    return opening_of(overview, report, tables) +
           text_of(bullets_of(overview.findings.empty() ? "" : "Findings", overview.findings)) +
           figures_of(overview, catalogue, true) + text_of(ladder_table(overview.ladder));
}

} // namespace threadlat::cli
