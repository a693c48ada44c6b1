#pragma once

#include "core/analysis/maps/core_groups.h"
#include "core/questions/headlines.h"
#include "core/questions/ladder.h"
#include "core/questions/scenario.h"

namespace threadlat {

/// The measurements, and what they say. The terminal, the JSON, the window and the report all show this.
struct Overview : Measurements {
    /// With only the headlines of rows, which is all that there is time for while a run is measuring.
    explicit Overview(Measurements measurements)
        : Measurements(std::move(measurements)), headlines(headlines_of(*this, nullptr)) {}

    std::map<std::string, TieredMap> maps; ///< By test.
    std::vector<CoreGroup> groups;         ///< By the first map.
    std::optional<Answer> cores;           ///< Its answer, if it has any value.
    std::vector<Headline> headlines;
    std::vector<Rung> ladder;
    std::vector<Answer> answers;
    std::vector<Finding> findings; ///< They end with the answers.

    [[nodiscard]] const Headline& headline(std::string_view id) const {
        return *std::ranges::find(headlines, id, &Headline::id);
    }

    /// The first; null if there is none.
    [[nodiscard]] const TieredMap* map() const { return maps.empty() ? nullptr : &maps.at(map_tests.front()); }

    [[nodiscard]] std::span<const Finding> findings_but_answers() const {
        return std::span(findings).first(findings.size() - answers.size());
    }
};

/// Results, by the name that the reader knows them by.
struct NamedOverview {
    std::string name;
    const Overview& overview;
};

using Sources = std::vector<NamedOverview>;

/// It points into the results.
Overview overview_of(const Results& results, const TestList& known);

} // namespace threadlat
