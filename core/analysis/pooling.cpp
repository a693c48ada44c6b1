#include "core/analysis/pooling.h"

#include "core/results/summary.h"
#include "core/stats/intervals.h"
#include "core/suites/catalogue.h"

#include <algorithm>

namespace threadlat {

Row pool(std::span<const Row* const> repeats) {
    Row pooled = *repeats.front();
    if (repeats.size() == 1) {
        return pooled;
    }
    for (const Row* row : repeats.subspan(1)) {
        pooled.histogram.merge(row->histogram);
        pooled.verdict.worsen(row->verdict);
    }
    if (!pooled.histogram.empty()) {
        set_distribution(pooled.figures, pooled.histogram);
    }
    for (std::size_t index = 0; index < figure_names.size(); ++index) {
        const auto figure = static_cast<Figure>(index);
        if (!pooled.histogram.empty() && figure <= Figure::p50_high && figure != Figure::mean) {
            continue;
        }
        std::vector<double> values;
        for (const Row* row : repeats) {
            if (const auto value = row->figures[figure]) {
                values.push_back(*value);
            }
        }
        if (!values.empty()) {
            pooled.figures.set(figure, figure == Figure::level ? quantile_of(values, 0.5) : median(values));
        }
    }
    return pooled;
}

std::vector<Row> pooled_rows(const Results& results) {
    std::map<std::pair<std::size_t, RowKey>, std::vector<const Row*>> repeats;
    for (const Run& run : results.runs) {
        for (const Row& row : run.rows) {
            if (!row.key.is_map_pair()) {
                repeats[{catalogue_position(row.key.test), row.key}].push_back(&row);
            }
        }
    }
    std::vector<Row> rows;
    rows.reserve(repeats.size());
    for (const auto& entry : repeats) {
        rows.push_back(pool(entry.second));
    }
    return rows;
}

} // namespace threadlat
