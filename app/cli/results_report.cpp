#include "app/cli/reports.h"
#include "app/cli/row_tables.h"
#include "app/cli/terminal.h"
#include "core/questions/cores_advice.h"
#include "core/questions/wording/display.h"
#include "core/questions/wording/sentence.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace threadlat::cli {
namespace {

/// For the title of the findings, and for saying what was left out.
constexpr std::size_t lines_kept_free = 6;
constexpr std::size_t lines_of_the_last_note = 3;

std::string title_section(const Measurements& measurements) {
    const std::string system = describe_system(measurements);
    return wrapped_heading(title_of(measurements)) + (system.empty() ? "" : wrapped("", system));
}

std::string table_section(const Table& figures) {
    return figures.rows.empty() ? "" : "\n" + table(figures.titles, figures.rows);
}

/// The largest effects first. Those with no ratio keep their order, after the map's decision.
std::vector<Finding> largest_first(std::span<const Finding> findings) {
    std::vector<Finding> sorted(findings.begin(), findings.end());
    std::ranges::stable_sort(sorted, std::greater{}, [](const Finding& finding) {
        const auto ratio = finding.data.find("ratio");
        return std::pair(!finding.decision.empty(),
                         ratio != finding.data.end() ? std::get<as::Ratio>(ratio->second).value : 0);
    });
    return sorted;
}

std::string decision_section(const Card& card) {
    return "\n" + wrapped_heading(decision_of(card.finding)) +
           wrapped("", with_flag(explanation_of(card.finding), card.finding.remedy)) + table_section(card.table);
}

std::string headline_section(const std::vector<Headline>& headlines) {
    const auto time = [](std::optional<double> ns) { return ns ? format_time(*ns) : ""; };
    Lines lines;
    for (const Headline& headline : headlines) {
        if (headline.ns || headline.verdict.status != Status::ok) {
            lines.push_back({std::string(headline.title), time(headline.ns), time(headline.p99_ns),
                             display(headline.verdict, headline.left_out)});
        }
    }
    return lines.empty() ? "" : "\n" + table({"", ">median", ">99% within", ""}, lines);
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

/// Of each suite, the rows of its main metric, and those of tests that have only one.
std::vector<Measurement> main_rows(std::vector<Measurement> rows, const Catalogue& catalogue) {
    std::erase_if(rows, [&catalogue](const Row& row) {
        const Suite* suite = catalogue.find_suite(row.key.suite());
        const Test* test = catalogue.find_test(row.key.test);
        const bool has_choice = suite != nullptr && (test == nullptr || test->metrics.size() > 1);
        return has_choice && row.key.metric != suite->metrics.front().metric;
    });
    return rows;
}

class ShortReport {
public:
    ShortReport(const Overview& overview, const Catalogue& catalogue, ReportLength length)
        : overview_(overview), catalogue_(catalogue), length_(length), card_(card_for(overview)),
          text_(title_section(overview) + decision_section(card_) + headline_section(overview.headlines)) {}

    std::string write() {
        const Scenario* scenario = scenario_of(overview_.header().options);
        const bool asks_one_question = scenario != nullptr && !overview_.answers.empty();
        add_findings(largest_first(asks_one_question ? std::span<const Finding>() : overview_.findings_but_answers()));
        const bool may_show_rows = scenario == nullptr || (scenario->shows_tables && !asks_one_question);
        const std::string tables = may_show_rows ? all_tables() : "";
        const bool shows_all_rows = may_show_rows && fits(tables, 0);
        if (may_show_rows) {
            const bool chose_tests =
                scenario == nullptr && overview_.header().options.contains(std::string(options::tests));
            const std::string main = shows_all_rows ? tables : main_tables();
            text_ += chose_tests || shows_all_rows || fits(main, lines_of_the_last_note) ? main : "";
        }
        if (shows_all_rows && findings_left_out_ == 0) {
            return text_;
        }
        std::vector<std::string> more;
        if (!shows_all_rows && !overview_.rows.empty()) {
            more.push_back(
                fmt::format("{}, {}", count_of(overview_.rows.size(), "row"), describe_rows(overview_.rows)));
        }
        if (findings_left_out_ != 0) {
            more.push_back(count_of(findings_left_out_, "more finding"));
        }
        return text_ + "\n" +
               wrapped("", fmt::format("--details prints {}.",
                                       more.empty() ? "every table" : fmt::format("{}", fmt::join(more, ", and "))));
    }

private:
    [[nodiscard]] bool fits(const std::string& more, std::size_t lines_to_spare) const {
        return length_.fits(text_ + more, lines_to_spare);
    }

    /// In full if they fit, and otherwise only their decisions.
    [[nodiscard]] std::string further_answers() const {
        const bool first_leads = card_.kind == Card::Kind::answer && !overview_.answers.empty();
        std::string in_full;
        std::string in_brief;
        for (const Answer& answer : std::span(overview_.answers).subspan(first_leads ? 1 : 0)) {
            if (!answer.is_summed_up) {
                in_full += bullet(with_flag(answer.finding));
                in_brief += bullet(decision_line(answer));
            }
        }
        return fits(in_full, lines_kept_free) ? in_full : in_brief;
    }

    /// The answers are always given, and last. The other findings take what room there is.
    void add_findings(std::span<const Finding> other_findings) {
        const std::string answers = further_answers();
        std::string others;
        std::size_t given = overview_.answers.size();
        for (const Finding& finding : other_findings) {
            if (std::ranges::count(card_.covered_findings, finding.code) != 0) {
                ++given;
                continue;
            }
            const std::string with_it = fmt::format("{}{}{}", others, bullet(with_flag(finding)), answers);
            if (!others.empty() && !fits(with_it, lines_kept_free)) {
                break;
            }
            others += bullet(with_flag(finding));
            ++given;
        }
        findings_left_out_ = overview_.findings.size() - given;
        text_ += others.empty() && answers.empty() ? "" : "\n" + heading("Findings") + others + answers;
    }

    [[nodiscard]] std::string all_tables() const {
        return suite_tables(overview_.rows, catalogue_) + map_tables(overview_, true);
    }

    /// Someone who chose the tests came for their figures, and so did someone with nothing but a map.
    [[nodiscard]] std::string main_tables() const {
        const bool chose_tests = overview_.header().options.contains(std::string(options::tests));
        if (!chose_tests && !overview_.rows.empty()) {
            return {};
        }
        return suite_tables(main_rows(overview_.rows, catalogue_), catalogue_) + map_tables(overview_, false);
    }

    const Overview& overview_;
    const Catalogue& catalogue_;
    ReportLength length_;
    Card card_;
    std::string text_;
    std::size_t findings_left_out_ = 0;
};

} // namespace

std::string results_report(const Overview& overview, const Catalogue& catalogue, ReportLength length) {
    if (!length.has_details) {
        return ShortReport(overview, catalogue, length).write();
    }
    Card card = card_for(overview);
    if (card.kind == Card::Kind::map || (card.table.rows.empty() && overview.groups.size() > 1)) {
        card.table = table_of(overview.groups);
    }
    std::string text = title_section(overview) + decision_section(card) + headline_section(overview.headlines);
    text += overview.findings.empty() ? "" : "\n" + heading("Findings");
    for (const Finding& finding : overview.findings) {
        text += bullet(with_flag(finding));
    }
    return text + suite_tables(overview.rows, catalogue) + map_tables(overview, true) + ladder_table(overview.ladder);
}

} // namespace threadlat::cli
