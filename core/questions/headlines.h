// The few figures that sum a machine up. The terminal, the JSON, the card and the report all take them from here.
#pragma once

#include "core/analysis/maps/tiered_map.h"
#include "core/wording/doubts.h"

namespace threadlat {

struct Headline {
    std::string_view id{};
    std::string_view title{};
    Setting setting{};
    std::optional<RowKey> key{};    ///< Of its row, if there is one. A tier of the map has none.
    std::optional<double> ns{};     ///< The median.
    std::optional<double> p99_ns{}; ///< Only where each sample is a single event.
    Verdict verdict{};
    Omissions left_out{};

    /// "in doubt", "skipped" or "failed"; empty if it is sound or was not asked for.
    [[nodiscard]] std::string_view doubt() const { return plain_status(verdict.status); }
};

/// Every one, measured or not. `map` is the first that there is, if there is any.
std::vector<Headline> headlines_of(const Measurements& measurements, const TieredMap* map);

/// If this is a headline's row: its place among them, and its title.
std::optional<std::size_t> headline_place_of(const RowKey& key);
std::optional<std::string_view> headline_title_of(const RowKey& key);

} // namespace threadlat
