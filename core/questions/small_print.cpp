#include "core/questions/small_print.h"

#include "core/text/unicode.h"
#include "core/text/words.h"
#include "core/wording/display.h"
#include "core/wording/doubts.h"

#include <fmt/format.h>

#include <algorithm>
#include <fmt/ranges.h>
#include <ranges>
#include <set>

namespace threadlat {
namespace {

/// What is wrong with the rows of a picture.
struct RowDoubts {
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

std::string few_of(const std::set<std::string>& words) {
    constexpr std::size_t most_named = 3;
    return listed({words.begin(), words.end()}, most_named);
}

std::vector<std::string> limits_of(const Sources& sources) {
    constexpr std::size_t most_limits = 5;
    std::set<NoticeCode> seen;
    std::vector<std::string> limits;
    for (const NamedOverview& source : sources) {
        for (const Notice& warning : source.overview.warnings) {
            if (const std::string limit = brief_limit(warning); !limit.empty() && seen.insert(warning.code).second) {
                limits.push_back(limit);
            }
        }
    }
    if (const std::size_t all = limits.size(); all > most_limits + 1) {
        limits.resize(most_limits);
        limits.push_back(fmt::format("There are {} more warnings.", all - most_limits));
    }
    return limits;
}

/// Whether they agree in this part of their headers.
template <typename Part> bool all_share(const Sources& sources, Part RunHeader::* part) {
    return std::ranges::all_of(sources, [&](const NamedOverview& one) {
        return one.overview.header().*part == sources.front().overview.header().*part;
    });
}

} // namespace

std::string subject_of(const Sources& sources) {
    std::vector<std::string> names;
    std::ranges::transform(sources, std::back_inserter(names), &NamedOverview::name);
    const std::string subject =
        with_dots({all_share(sources, &RunHeader::topology) ? describe(sources.front().overview.header().topology) : "",
                   fmt::format("{}", fmt::join(names, names.size() == 2 ? " against " : ", "))});
    return subject.empty() ? "Imported results" : subject;
}

std::string name_among(const Sources& sources, const NamedOverview& one) {
    const auto model_of = [](const NamedOverview& source) { return source.overview.header().topology.model; };
    const bool is_common = std::ranges::count(sources, model_of(one), model_of) == std::ssize(sources);
    return with_dots({is_common ? "" : model_of(one), one.name});
}

std::string doubts_about(const Sources& sources, const TakesRow& is_drawn) {
    RowDoubts doubts;
    for (const NamedOverview& source : sources) {
        for (const Measurement& row : source.overview.rows) {
            if (is_drawn(row.key)) {
                doubts.add(row);
            }
        }
        for (const auto& [test, map] : source.overview.maps) {
            for (const PairDoubt& doubt : map.doubts | std::views::values) {
                if (is_drawn({.test = test, .metric = metrics::latency})) {
                    doubts.add(source.overview.tests.at(test), doubt.verdict);
                }
            }
        }
    }
    std::string text;
    if (!doubts.failed_tests.empty()) {
        text += fmt::format("Some measurements failed, of {}. ", few_of(doubts.failed_tests));
    }
    if (!doubts.reasons.empty()) {
        text += fmt::format("Some figures are in doubt: {}. ", few_of(doubts.reasons));
    }
    if (!doubts.left_out.empty()) {
        text += fmt::format("Figures from {} are left out: {}.", count_of(doubts.left_out.size(), "run"),
                            few_of(doubts.reasons_for_leaving_out));
    }
    return std::string(trim(text));
}

std::vector<std::string> small_print_of(const Sources& sources, const TakesRow& is_drawn) {
    std::vector<std::string> lines;
    const std::string limits =
        fmt::format("{} {}", doubts_about(sources, is_drawn), fmt::join(limits_of(sources), " "));
    if (!trim(limits).empty()) {
        lines.push_back(fmt::format("Limits: {}", trim(limits)));
    }
    const bool is_one_system = all_share(sources, &RunHeader::topology) && all_share(sources, &RunHeader::machine);
    std::vector<std::string> systems;
    for (const NamedOverview& source : std::span(sources).first(is_one_system ? 1 : sources.size())) {
        if (const std::string system = describe_system(source.overview); !system.empty()) {
            systems.push_back(with_dots({is_one_system ? "" : subject_of({source}), system}));
        }
    }
    if (systems.empty()) {
        systems.emplace_back("Drawn by threadlat " THREADLAT_VERSION);
    } else {
        const std::string version = fact_in(sources.front().overview.header().machine, "threadlat");
        systems.back() += " · threadlat " + (version.empty() ? THREADLAT_VERSION : version);
    }
    lines.insert(lines.end(), systems.begin(), systems.end());
    return lines;
}

} // namespace threadlat
