#include "core/questions/headlines.h"

#include <algorithm>

namespace threadlat {
namespace {

struct Source {
    std::string_view id;
    std::string_view title;
    std::string_view test;
    Metric::Known metric;
    Setting setting;

    [[nodiscard]] bool is_row(const RowKey& key) const {
        return key.test == test && key.metric == metric && key.setting == setting;
    }
};

/// Each is at the default placement, gap and hold, with no load.
const std::vector<Source>& sources() {
    static const std::vector<Source> all = [] {
        const SweepValue close_pair = std::string(placements::close_pair);
        const Setting waking{{sweeps::placement, close_pair}, {sweeps::gap, default_of(sweeps::gap)}};
        const auto team = [](std::int64_t threads) {
            return Setting{
                {sweeps::placement, std::string(placements::compact)}, {sweeps::threads, threads}, {sweeps::hold, 0}};
        };
        return std::vector<Source>{
            {"thread-start",
             "Start a pinned thread",
             "thread.native",
             metrics::latency,
             {{sweeps::placement, close_pair}}},
            {"wake-sleeping", "Wake a sleeper", "wake.address-wait", metrics::latency, waking},
            {"wake-spinning", "Wake a spinner", "wake.spin", metrics::latency, waking},
            {"lock-alone", "Lock, alone", "contention.native-mutex", metrics::op, team(1)},
            {"lock-contended", "Lock, contended", "contention.native-mutex", metrics::op, team(2)},
        };
    }();
    return all;
}

Headline from_row(const Source& source, const Measurements& measurements) {
    Headline headline{.id = source.id, .title = source.title, .setting = source.setting};
    const RowKey key{.test = std::string(source.test), .metric = source.metric, .setting = source.setting};
    if (const Measurement* row = measurements.find(key)) {
        headline.key = key;
        headline.ns = row->figures[Figure::p50];
        headline.p99_ns = source.metric == metrics::latency ? row->figures[Figure::p99] : std::nullopt;
        headline.verdict = row->verdict;
        headline.left_out = row->runs.omissions();
    }
    return headline;
}

/// The tiers of distinct cores.
std::span<const Tier> core_tiers(const Topology& topology, const TieredMap* map) {
    if (map == nullptr || map->tiers.empty() || (map->test != usual_map_test && map->test != imported_map_test)) {
        return {};
    }
    const bool is_one_core = level_groups(topology, Level::core, map->latencies.cpus()).size() == 1;
    return std::span(map->tiers).subspan(is_one_core || map->tiers.front().joins_siblings() ? 1 : 0);
}

} // namespace

std::vector<Headline> headlines_of(const Measurements& measurements, const TieredMap* map) {
    std::vector<Headline> headlines;
    for (const Source& source : sources()) {
        headlines.push_back(from_row(source, measurements));
    }
    Headline nearest{.id = "cache-line-near", .title = "Cache line, nearest cores"};
    Headline farthest{.id = "cache-line-far", .title = "Cache line, farthest cores"};
    if (const std::span<const Tier> tiers = core_tiers(measurements.header().topology, map); !tiers.empty()) {
        nearest.ns = tiers.front().median_ns;
        nearest.verdict = map->verdict();
        if (tiers.size() > 1) {
            farthest.ns = tiers.back().median_ns;
            farthest.verdict = nearest.verdict;
        }
    }
    headlines.push_back(nearest);
    headlines.push_back(farthest);
    return headlines;
}

std::optional<std::size_t> headline_place_of(const RowKey& key) {
    const auto source = std::ranges::find_if(sources(), [&key](const Source& one) { return one.is_row(key); });
    return source == sources().end() ? std::nullopt
                                     : std::optional(static_cast<std::size_t>(source - sources().begin()));
}

std::optional<std::string_view> headline_title_of(const RowKey& key) {
    const auto place = headline_place_of(key);
    return place ? std::optional(sources()[*place].title) : std::nullopt;
}

} // namespace threadlat
