#include "app/gui/views/views.h"

#include "app/gui/plots/bars.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/model/cost_level.h"
#include "core/wording/plain_names.h"

#include <QApplication>
#include <ranges>
#include <set>

namespace threadlat::gui {
namespace {

constexpr std::size_t most_lines = 24;
/// More lines than this, each with its tail, cannot be followed.
constexpr std::size_t most_lines_with_tails = 8;

std::vector<Band> level_bands(const std::vector<Rung>& ladder) {
    constexpr double off_the_chart = 20;
    std::vector<Band> bands;
    double last = -off_the_chart;
    for (const Rung& rung :
         ladder) { // A level's rows overlap the next one's, so bands meet halfway between their middles.
        const double middle = log_time(rung.typical_ns);
        if (middle <= last) {
            continue;
        }
        if (!bands.empty()) {
            bands.back().high = (last + middle) / 2;
        }
        bands.push_back({.low = bands.empty() ? -off_the_chart : bands.back().high,
                         .high = off_the_chart,
                         .name = QStringLiteral("%1 · %2")
                                     .arg(rung.level)
                                     .arg(qt(cost_level_names.at(static_cast<std::size_t>(rung.level))))});
        last = middle;
    }
    return bands.size() > 1 ? bands : std::vector<Band>{};
}

/// Where the sweep does not apply to the row, nothing. A default that the key leaves out is filled in.
std::optional<SweepValue> value_in(const RowKey& key, const Sweep& sweep) {
    if (const SweepValue* value = key.setting.find(sweep.column)) {
        return *value;
    }
    return sweep.omits_default ? std::optional(default_of(sweep)) : std::nullopt;
}

/// The rows that differ from an entry's only along the sweep, by their values.
using Series = std::map<SweepValue, const Measurement*>;

struct Line {
    const Entry* entry = nullptr;
    RowKey rest{};
    Series rows{};
};

std::vector<Line> lines_of(const RowView::Source& source, const Sweep& sweep) {
    std::vector<Line> lines;
    std::set<std::pair<std::size_t, RowKey>> done;
    std::set<std::pair<std::string, Metric>> drawn;
    for (const Entry& entry : source.entries | std::views::filter(&Entry::drawn)) {
        drawn.emplace(entry.row.key.test, entry.row.key.metric);
    }
    for (const Entry& entry : source.entries) {
        Line line{.entry = &entry, .rest = entry.row.key.without(sweep)};
        if (lines.size() == most_lines || !drawn.contains({line.rest.test, line.rest.metric}) ||
            !done.emplace(entry.document, line.rest).second) {
            continue;
        }
        for (const Measurement& row : source.shown[entry.document]->overview().rows) {
            if (row.key.test != line.rest.test || !source.filter.takes(row.key) ||
                row.key.without(sweep) != line.rest) {
                continue;
            }
            if (const auto value = value_in(row.key, sweep)) {
                line.rows.emplace(*value, &row);
            }
        }
        if (!line.rows.empty()) {
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

SharedSetting shared_by(const std::vector<Line>& lines) {
    std::vector<RowKey> keys;
    std::ranges::transform(lines, std::back_inserter(keys), &Line::rest);
    return SharedSetting(keys);
}

QString name_of(const Line& line, const SharedSetting& shared, const RowView::Source& source) {
    Measurement row = line.entry->row;
    row.key = line.rest;
    return with_run(source.shown, line.entry->document, gui::name_of(row, shared, source.filter));
}

/// For a sweep of words, such as the load.
Plot as_bars(const RowView::Source& source, const std::vector<Line>& lines, const Sweep& sweep) {
    const auto place_of = [&sweep](const auto& row) {
        const auto* word = std::get_if<std::string>(&row.first);
        return static_cast<std::size_t>(std::ranges::find(sweep.words, word != nullptr ? *word : "") -
                                        sweep.words.begin());
    };
    const SharedSetting shared = shared_by(lines);
    BarChart chart{.axis = BarAxis::logarithmic};
    for (const Line& line : lines) {
        std::vector<std::pair<SweepValue, const Measurement*>> rows(line.rows.begin(), line.rows.end());
        std::ranges::stable_sort(rows, {}, place_of);
        for (const auto& row : rows) {
            Bar& bar = chart.bars.emplace_back(
                bar_of(name_of(line, shared, source).toStdString(), *row.second, Figure::p50, place_of(row)));
            bar.text.insert(0, plain_value(sweep, &row.first) + ": ");
            bar.far_whisker = row.second->figures[Figure::p999]; // Where load often tells most.
            bar.text += bar.far_whisker ? ", 99.9% in " + format_time(*bar.far_whisker) : "";
        }
    }
    return {.hint = qt("A point is the median, on a logarithmic scale. Its whisker reaches the 99th percentile, "
                       "and the dots the 99.9th."),
            .setting = qt(shared.text()),
            .drawing = bars_drawing(chart)};
}

/// On a logarithmic axis, where zero stands one power of ten below the least value.
std::map<SweepValue, Tick> places_along(const std::vector<Line>& lines, const Sweep& sweep) {
    std::map<SweepValue, Tick> places;
    for (const Line& line : lines) {
        for (const auto& row : line.rows) {
            const auto number = static_cast<double>(std::get<std::int64_t>(row.first));
            const std::string label =
                sweep.unit == Sweep::Unit::duration ? format_round_time(number) : plain_value(sweep, &row.first);
            places[row.first] = {.value = number > 0 ? std::log10(number) : 0, .label = qt(label)};
        }
    }
    if (places.size() > 1 && places.begin()->first == SweepValue(0)) {
        places.begin()->second.value = std::next(places.begin())->second.value - 1;
    }
    return places;
}

Plot as_curves(const RowView::Source& source, const std::vector<Line>& lines, const Sweep& sweep) {
    const std::map<SweepValue, Tick> places = places_along(lines, sweep);
    const SharedSetting shared = shared_by(lines);
    const bool has_room_for_tails = lines.size() <= most_lines_with_tails;
    Plot plot{.x = Scale::sweep,
              .y = Scale::time,
              .x_title = option_title(sweep.option).toLower(),
              .y_title =
                  source.filter.metrics.size() == 1 ? qt(plain_metric(source.filter.metrics.front())) : qt("time"),
              .hint = has_room_for_tails
                          ? qt("Lower is faster. The dotted lines are 99th percentiles, and the others medians.")
                          : qt("Each line gives medians, and lower is faster."),
              .setting = qt(shared.text())};
    std::ranges::copy(places | std::views::values, std::back_inserter(plot.sweep_values));
    const auto add = [&](const Line& line, Figure figure, Curve curve) {
        for (const auto& [value, row] : line.rows) {
            if (const auto ns = row->figures[figure]) {
                curve.points.append({places.at(value).value, log_time(*ns)});
            }
        }
        if (!curve.points.empty()) {
            plot.curves.push_back(std::move(curve));
        }
    };
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Line& line = lines[index];
        const auto has_its_colour = [&line](const Line& other) { return other.entry->colour == line.entry->colour; };
        const bool colour_tells = source.shown.size() > 1 || std::ranges::count_if(lines, has_its_colour) == 1;
        const QColor colour = colour_tells ? line.entry->colour : nth_colour(index);
        const QString name = name_of(line, shared, source);
        add(line, Figure::p50, {.id = line.entry->id, .name = name, .colour = colour, .style = line.entry->style});
        if (has_room_for_tails) {
            add(line, Figure::p99,
                {.id = line.entry->id, .name = qt("%1, 99%").arg(name), .colour = colour, .style = Qt::DotLine});
        }
    }
    return plot;
}

Plot sweep_plot(const RowView::Source& source) {
    const Sweep sweep = sweep_in_column(source.variant).value();
    const std::vector<Line> lines = lines_of(source, sweep);
    const auto has_a_word = [](const Line& line) {
        return std::holds_alternative<std::string>(line.rows.rbegin()->first);
    };
    Plot plot =
        std::ranges::any_of(lines, has_a_word) ? as_bars(source, lines, sweep) : as_curves(source, lines, sweep);
    for (const Line& line : lines) {
        if (std::ranges::any_of(line.rows, [](const auto& row) { return row.second->ns() > 0; })) {
            plot.tests.insert(line.rest.test);
        }
    }
    plot.caption = qt("against %1").arg(option_title(sweep.option).toLower());
    if (source.variant == sweeps::threads.column) {
        const Document& first = *source.shown.front();
        const std::size_t cpus = first.header().cpus.size();
        const bool is_bare_op = source.filter.metrics == std::vector<Metric>{metrics::op} &&
                                source.filter.suites == std::vector<std::string>{"contention"};
        plot.cpus_at = cpus != 0 ? std::optional(std::log10(cpus)) : std::nullopt;
        plot.bands = is_bare_op ? level_bands(first.overview().ladder) : std::vector<Band>{};
    }
    return plot;
}

/// One for each sweep that has several values among the rows of a test.
std::vector<RowView::Variant> sweep_variants(const Shown& shown, const RowFilter& filter) {
    std::map<std::string, Setting> first_of_test;
    std::set<std::string, decltype(&column_precedes)> columns(column_precedes);
    const auto note_differences = [&columns](const Setting& one, const Setting& other) {
        for (const Setting::Entry& entry : one.entries()) {
            if (const SweepValue* value = other.find(entry.column); value == nullptr || *value != entry.value) {
                columns.insert(entry.column);
            }
        }
    };
    for (const auto& document : shown) {
        for (const Measurement& row : document->overview().rows) {
            if (filter.takes(row.key)) {
                // A team's placement follows from its size, and is no sweep.
                const Setting own = row.key.threads() ? row.key.without(sweeps::placement).setting : row.key.setting;
                const Setting& first = first_of_test.try_emplace(row.key.test, own).first->second;
                note_differences(first, own);
                note_differences(own, first);
            }
        }
    }
    std::vector<RowView::Variant> variants;
    variants.reserve(columns.size());
    for (const std::string& column : columns) {
        variants.push_back(
            {.title = qt("Against %1").arg(option_title(sweep_in_column(column).value().option).toLower()),
             .id = column});
    }
    return variants;
}

} // namespace

RowView sweep_view() {
    return {.id = views::sweep,
            .variants = sweep_variants,
            .plot = sweep_plot,
            .is_pictured = [](const Metric&, std::size_t rank, Extent) { return rank == 0; }};
}

} // namespace threadlat::gui
