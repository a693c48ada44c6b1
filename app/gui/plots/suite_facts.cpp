#include "app/gui/plots/suite_facts.h"

#include "app/gui/plots/theme.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace threadlat::gui {
std::vector<std::string> suites_in(const Shown& shown) {
    std::set<std::pair<std::size_t, std::string>> ranked;
    for (const auto& document : shown) {
        const auto& known = document->catalogue().suites();
        for (const Measurement& row : document->overview().rows) {
            ranked.emplace(std::ranges::find(known, row.key.suite(), &Suite::id) - known.begin(), row.key.suite());
        }
    }
    const auto ids = ranked | std::views::values;
    return {ids.begin(), ids.end()};
}

std::string name_of_test(const Shown& shown, const std::string& test) {
    for (const auto& document : shown) {
        if (const auto found = document->overview().tests.find(test); found != document->overview().tests.end()) {
            return found->second.name;
        }
    }
    return test;
}

std::vector<ViewId::Known> views_of(const Catalogue& catalogue, std::string_view suite) {
    const Suite* known = catalogue.find_suite(suite);
    return known != nullptr ? known->views : Suite{}.views;
}

std::size_t rank_of_metric(const Catalogue& catalogue, std::string_view suite, const Metric& metric) {
    const Suite* known = catalogue.find_suite(suite);
    if (known == nullptr) {
        return 0;
    }
    const auto is_this = [&metric](const Suite::Meaning& meaning) { return metric == meaning.metric; };
    return static_cast<std::size_t>(std::ranges::find_if(known->metrics, is_this) - known->metrics.begin());
}

QString explain(const Catalogue& catalogue, std::string_view suite, const Metric& metric) {
    const Suite* known = catalogue.find_suite(suite);
    const std::size_t place = rank_of_metric(catalogue, suite, metric);
    return known != nullptr && place < known->metrics.size() ? qt(known->metrics[place].sentence) : QString();
}

} // namespace threadlat::gui
