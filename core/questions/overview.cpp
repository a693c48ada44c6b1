#include "core/questions/overview.h"

#include "core/questions/cores_advice.h"
#include "core/questions/maps/map_findings.h"
#include "core/questions/row_findings.h"

#include <algorithm>

namespace threadlat {

Overview overview_of(const Results& results, const TestList& known) {
    Overview overview(measurements_of(results, known));
    overview.ladder = ladder_of(overview);
    for (const std::string& test : overview.map_tests) {
        overview.maps.emplace(test, tiered_map(overview, test));
    }
    if (overview.map() != nullptr) {
        const TieredMap& map = *overview.map();
        overview.headlines = headlines_of(overview, &map);
        overview.findings = map_findings(map, overview.header().topology);
        overview.groups = groups_of(map, overview.header());
        if (!map.tiers.empty()) {
            overview.findings.push_back(overview.cores.emplace(advise_on_cores(map, overview.groups)).finding);
        }
        std::ranges::move(warnings_of(map), std::back_inserter(overview.warnings));
    }
    std::ranges::move(row_findings(overview), std::back_inserter(overview.findings));
    overview.answers = answers_of(overview);
    std::ranges::transform(overview.answers, std::back_inserter(overview.findings), &Answer::finding);
    return overview;
}

} // namespace threadlat
