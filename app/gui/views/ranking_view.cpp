#include "app/gui/views/views.h"

#include "app/gui/plots/bars.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/questions/ranking.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

namespace threadlat::gui {
namespace {

constexpr std::size_t most_groups = 64;

struct Place {
    std::size_t number = 0;
    bool is_shared = false;
};

/// A row that is in doubt has none.
std::map<RowKey, Place> places_of(const std::vector<Entry>& entries) {
    std::vector<const Measurement*> rivals;
    for (const Entry& entry : entries) {
        const bool is_of_stalls = entry.row.key.metric == metrics::length; // Their median says little of a CPU.
        if (entry.row.is_sound() && !is_of_stalls) {
            rivals.push_back(&entry.row);
        }
    }
    const Ranking ranking = rank(rivals);
    std::map<RowKey, Place> places;
    for (const Standing& one : ranking) {
        places[one.row->key] = {.number = one.place,
                                .is_shared =
                                    std::ranges::equal_range(ranking, one.place, {}, &Standing::place).size() > 1};
    }
    return places;
}

/// A bar for each document.
struct Rivals {
    std::vector<const Entry*> entries{};
    std::optional<Place> place{};

    [[nodiscard]] const Measurement& row() const { return entries.front()->row; }
};

std::vector<Rivals> fastest_first(const std::vector<Entry>& entries, const std::map<RowKey, Place>& places) {
    std::map<RowKey, std::size_t> index_of;
    std::vector<Rivals> all;
    for (const Entry& entry : entries | std::views::filter(std::not_fn(&Entry::is_unticked))) {
        const auto [index, is_new] = index_of.try_emplace(entry.row.key, all.size());
        if (is_new) {
            const auto place = places.find(entry.row.key);
            all.push_back({.place = place != places.end() ? std::optional(place->second) : std::nullopt});
        }
        all[index->second].entries.push_back(&entry);
    }
    std::ranges::stable_sort(all, {}, [](const Rivals& one) { return std::pair(one.row().ns() == 0, one.row().ns()); });
    return all;
}

Plot ranking_plot(const RowView::Source& source) {
    const bool has_places = source.shown.size() == 1 && source.entries.size() > 1 && source.filter.metrics.size() == 1;
    std::vector<Rivals> all =
        fastest_first(source.entries, has_places ? places_of(source.entries) : std::map<RowKey, Place>{});
    const std::size_t count = all.size();
    all.resize(std::min(count, most_groups));
    const SharedSetting shared(keys_of(source.entries));
    BarChart chart{.axis = BarAxis::logarithmic};
    std::set<std::string> tests;
    for (const Rivals& rivals : all) {
        const Measurement& row = rivals.row();
        const std::string place =
            rivals.place ? fmt::format("{}{}  ", rivals.place->number, rivals.place->is_shared ? "=" : "") : "";
        const std::string label = place + name_of(row, shared, source.filter);
        if (row.ns() > 0) {
            tests.insert(row.key.test);
        }
        for (const Entry* entry : rivals.entries) {
            Bar& bar = chart.bars.emplace_back(bar_of(label, entry->row, entry->row.main_figure(), entry->document));
            bar.text = with_run(source.shown, entry->document, bar.text).toStdString();
        }
    }
    const auto is_a_mean = [](const Rivals& one) { return one.row().main_figure() == Figure::mean; };
    const QString bars =
        qt(std::ranges::none_of(all, is_a_mean)  ? "A point is the median"
           : std::ranges::all_of(all, is_a_mean) ? "A point is the mean, which gives the throughput"
                                                 : "A point is the median, or for an operation the mean");
    const QString ties = has_places ? qt(" Those that share a place cannot be told apart.") : QString();
    return {.caption = count > all.size() ? qt("the fastest %1 of %2").arg(all.size()).arg(count) : qt("ranked"),
            .hint = bars + qt(", on a logarithmic scale. Its whisker reaches the 99th percentile.") + ties,
            .setting = qt(shared.text()),
            .drawing = tests.empty() ? Drawing{} : bars_drawing(chart),
            .tests = tests};
}

} // namespace

RowView ranking_view() {
    return {.id = views::ranking,
            .variants = [](const Shown&, const RowFilter&) { return std::vector<RowView::Variant>{{qt("Ranking")}}; },
            .plot = ranking_plot,
            .is_pictured = [](const Metric&, std::size_t rank,
                              Extent extent) { return extent == Extent::report && rank == 0; }};
}

} // namespace threadlat::gui
