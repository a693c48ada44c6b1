#include "core/questions/ladder.h"

#include "core/model/cost_level.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {

std::vector<Rung> ladder_of(const Measurements& measurements) {
    std::vector<Rung> ladder;
    for (int level = 0; level < std::ssize(cost_level_names); ++level) {
        std::vector<std::pair<double, const Measurement*>> costs;
        for (const Measurement& row : measurements.rows) {
            const Setting& setting = row.key.setting;
            const bool is_all_cost = setting.duration(sweeps::hold) + setting.duration(sweeps::think) == Nanoseconds{};
            const bool counts = row.verdict.is_evidence() && is_all_cost;
            if (const auto ns = row.figures[Figure::p50]; ns && counts && row.figures[Figure::level] == level) {
                costs.emplace_back(*ns, &row);
            }
        }
        if (!costs.empty()) {
            std::ranges::sort(costs);
            const Measurement& middle = *costs[costs.size() / 2].second;
            ladder.push_back({.level = level,
                              .least_ns = costs.front().first,
                              .typical_ns = costs[costs.size() / 2].first,
                              .most_ns = costs.back().first,
                              .rows = costs.size(),
                              .example = fmt::format("{}, {}", middle.test.name, describe_setting(middle.key))});
        }
    }
    return ladder;
}

} // namespace threadlat
