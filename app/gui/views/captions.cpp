#include "app/gui/plots/theme.h"
#include "app/gui/views/picture.h"
#include "core/questions/wording/display.h"
#include "core/text/words.h"

#include "app/gui/session/wording.h"
#include "core/questions/wording/doubts.h"

#include <QApplication>
#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

namespace threadlat::gui {
namespace {

/// What is wrong with the rows of a picture.
struct Doubts {
    std::set<std::string> failed_tests{};
    std::set<std::string> reasons{}; ///< For which some are suspect.
    std::set<const Run*> left_out{};
    std::set<std::string> reasons_for_leaving_out{};

    void add(const TestInfo& test, const Verdict& verdict) {
        if (verdict.status == Status::failed) {
            failed_tests.insert(test.name);
        } else if (verdict.status == Status::suspect) {
            reasons.insert(plain_reason(verdict.reason));
        }
    }

    void add(const Measurement& row) {
        add(row.test, row.verdict);
        for (const LeftOut& one : row.runs.used.empty() ? std::vector<LeftOut>{} : row.runs.left_out) {
            left_out.insert(one.from.run);
            reasons_for_leaving_out.insert(plain_reason(one.reason));
        }
    }
};

QString few_of(const std::set<std::string>& words) {
    constexpr std::size_t most_named = 3;
    return qt(listed({words.begin(), words.end()}, most_named));
}

} // namespace

QString limits_of(const Shown& shown) {
    constexpr qsizetype most_limits = 5;
    std::set<NoticeCode> seen;
    QStringList limits;
    for (const auto& document : shown) {
        for (const Notice& warning : document->overview().warnings) {
            if (const std::string limit = brief_limit(warning); !limit.empty() && seen.insert(warning.code).second) {
                limits << qt(limit);
            }
        }
    }
    if (const qsizetype more = limits.size() - most_limits; more > 1) {
        limits.resize(most_limits);
        limits << qt("There are %1 more warnings.").arg(more);
    }
    return limits.join(u' ');
}

QString doubts_about(const Shown& shown, const std::function<bool(const RowKey&)>& is_drawn) {
    Doubts doubts;
    for (const auto& document : shown) {
        const Overview& overview = document->overview();
        for (const Measurement& row : overview.rows) {
            if (is_drawn(row.key)) {
                doubts.add(row);
            }
        }
        for (const std::string& test : overview.map_tests) {
            if (is_drawn({.test = test, .metric = metrics::latency})) {
                for (const PairDoubt& doubt : document->map(test).doubts | std::views::values) {
                    doubts.add(overview.tests.at(test), doubt.verdict);
                }
            }
        }
    }
    QStringList sentences;
    if (!doubts.failed_tests.empty()) {
        sentences << qt("Some measurements failed, of %1.").arg(few_of(doubts.failed_tests));
    }
    if (!doubts.reasons.empty()) {
        sentences << qt("Some figures are in doubt: %1.").arg(few_of(doubts.reasons));
    }
    if (!doubts.left_out.empty()) {
        sentences << qt("Figures from %1 are left out: %2.")
                         .arg(qt(count_of(doubts.left_out.size(), "run")), few_of(doubts.reasons_for_leaving_out));
    }
    return sentences.join(u' ');
}

Picture titled(const Shown& shown, const QString& title, const QString& method,
               const std::function<bool(const RowKey&)>& is_drawn) {
    const Overview& first = shown.front()->overview();
    // A picture travels without its table and its warnings, so it must carry the doubts itself.
    const bool is_live = std::ranges::any_of(shown, &Document::is_live);
    const QString doubts = is_live ? qt("Still measuring.") : doubts_about(shown, is_drawn);
    const QString limits = (doubts + u' ' + limits_of(shown)).simplified();
    QStringList lines{method, limits.isEmpty() ? limits : qt("Limits: %1").arg(limits)};
    lines.removeAll(QString());
    const auto differs = [&first](const auto& document) {
        return document->topology() != first.header().topology || document->header().machine != first.header().machine;
    };
    if (std::ranges::none_of(shown, differs)) {
        lines << qt(describe_system(first));
    } else {
        for (const auto& document : shown) {
            if (const std::string system = describe_system(document->overview()); !system.empty()) {
                lines << title_of({document}) + QStringLiteral(" · ") + qt(system);
            }
        }
        if (lines.empty()) {
            lines << QString();
        }
    }
    lines.back() += (lines.back().isEmpty() ? qt("Drawn by threadlat %1") : qt(" · threadlat %1"))
                        .arg(qt(first.header().machine.contains("threadlat") ? first.header().machine.at("threadlat")
                                                                             : THREADLAT_VERSION));
    return {.title = title, .machine = title_of(shown), .method = lines.join(u'\n')};
}

} // namespace threadlat::gui
