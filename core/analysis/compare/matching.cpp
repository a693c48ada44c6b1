#include "core/analysis/compare/matching.h"

namespace threadlat {
namespace {

Figure main_figure_of(const Measurement* base, const Measurement* next) {
    const auto has_median = [](const Measurement* row) {
        return row != nullptr && row->ns() > 0 && row->main_figure() == Figure::p50;
    };
    return has_median(base) || has_median(next) ? Figure::p50 : (base != nullptr ? base : next)->main_figure();
}

/// One of the two may be null.
Match match_of(const Measurement* base, const Measurement* next, Figure stat) {
    const Measurement& either = base != nullptr ? *base : *next;
    Match match{.row = {.key = either.key, .test = either.test, .stat = stat, .relation = either.relation.text()}};
    if (base != nullptr) {
        match.base.add(base->runs);
    }
    if (next != nullptr) {
        match.next.add(next->runs);
    }
    return match;
}

} // namespace

std::vector<Match> match_rows(Sides sides, const std::set<std::string>& tests, const CompareOptions& options) {
    std::set<std::pair<std::size_t, RowKey>> keys;
    for (const Measurements* side : {&sides.base, &sides.next}) {
        for (const Measurement& row : side->rows) {
            if (tests.contains(row.key.test)) {
                keys.emplace(options.known_tests.rank_of(row.key.test), row.key);
            }
        }
    }
    std::vector<Match> matches;
    for (const auto& [rank, key] : keys) {
        const Measurement* base = sides.base.find(key);
        const Measurement* next = sides.next.find(key);
        matches.push_back(match_of(base, next, options.stat.value_or(main_figure_of(base, next))));
    }
    return matches;
}

} // namespace threadlat
