#include "app/gui/plots/plot.h"

#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "core/stats/intervals.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "core/wording/display.h"
#include "core/wording/plain_names.h"

#include <QCoreApplication>
#include <ranges>
#include <set>

namespace threadlat::gui {
namespace {

Qt::PenStyle nth_style(std::size_t index) {
    return std::array{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine, Qt::DashDotDotLine}[index % 5];
}

/// From the tests that the runs plan, so that the choice holds still while rows arrive.
std::set<std::string> spread_of_tests(const Shown& shown, const RowFilter& filter, std::size_t most) {
    std::set<std::pair<std::size_t, std::string>> known;
    std::set<std::string> spread; // A test that this program lacks is the user's own, and what they came to see.
    for (const auto& document : shown) {
        const Catalogue& catalogue = document->catalogue();
        for (const auto& planned : document->is_live() ? document->header().tests : decltype(RunHeader::tests){}) {
            const Test* test = catalogue.find_test(planned.first);
            const auto is_drawn = [&](Metric::Known metric) {
                return filter.takes({.test = planned.first, .metric = metric});
            };
            if (test != nullptr && std::ranges::any_of(test->metrics, is_drawn)) {
                known.emplace(catalogue.test_list().rank_of(test->id), test->id);
            }
        }
        for (const Measurement& row : document->overview().rows) {
            if (!filter.takes(row.key)) {
                continue;
            }
            if (catalogue.find_test(row.key.test) != nullptr) {
                known.emplace(catalogue.test_list().rank_of(row.key.test), row.key.test);
            } else if (spread.size() < most) {
                spread.insert(row.key.test);
            }
        }
    }
    const std::size_t stride = 1 + ((std::max<std::size_t>(known.size(), 1) - 1) / most);
    for (std::size_t index = 0; const auto& test : known) {
        if (index++ % stride == 0) {
            spread.insert(test.second);
        }
    }
    return spread;
}

QList<QPointF> distribution_points(const Row& row, Scale y) {
    const auto height = [y](double share) { return y == Scale::tail ? -std::log10(1 - share) : share; };
    QList<QPointF> points;
    const Histogram& histogram = row.histogram;
    if (histogram.empty()) { // From a CSV: only these are known.
        for (const auto& [figure, share] :
             {std::pair(Figure::min, 0.0), std::pair(Figure::p10, 0.1), std::pair(Figure::p50, 0.5),
              std::pair(Figure::p90, 0.9), std::pair(Figure::p99, 0.99), std::pair(Figure::p999, 0.999)}) {
            if (const auto ns = row.figures[figure]) {
                points.append({log_time(*ns), height(share)});
            }
        }
        return points;
    }
    const auto count = static_cast<double>(histogram.count());
    const double highest = y == Scale::tail ? std::max(0.5, std::pow(0.025, 1 / count)) : 1;
    const double least_rise = height(highest) / 80;
    constexpr double least_run = 0.04;
    double seen = 0;
    for (BucketReader buckets = histogram.buckets(); const auto bucket = buckets.next();) {
        const double x = log_time(histogram.value_of(*bucket));
        const double below = height(std::min(seen / count, highest));
        seen += static_cast<double>(bucket->count);
        const double above = height(std::min(seen / count, highest));
        const bool is_last = seen / count >= highest;
        if (points.empty() || (above - below > least_rise && x - points.back().x() > least_run / 8)) { // A step.
            points.append({x, below});
        }
        if (is_last || above - points.back().y() > least_rise || x - points.back().x() > least_run) {
            points.append({x, above});
        }
        if (is_last) {
            break;
        }
    }
    return points;
}

} // namespace

QString with_run(const Shown& shown, std::size_t document, const std::string& name) {
    if (shown.size() == 1) {
        return qt(name);
    }
    const QString run = shown[document]->name();
    const bool has_a_namesake =
        std::ranges::count_if(shown, [&run](const auto& one) { return one->name() == run; }) > 1;
    return qt(name + " · " + printable(run.toStdString()) + (has_a_namesake ? " " + std::to_string(document + 1) : ""));
}

std::string name_of(const Measurement& row, const SharedSetting& shared, const RowFilter& filter) {
    return with_dots({filter.suites.size() > 1 ? std::string(row.key.suite()) : "", shared.name_of(row.test, row.key),
                      filter.metrics.size() > 1 ? plain_metric(row.key.metric) : ""});
}

std::vector<RowKey> keys_of(const std::vector<Entry>& entries) {
    std::vector<RowKey> keys;
    std::ranges::transform(entries, std::back_inserter(keys), [](const Entry& entry) { return entry.row.key; });
    return keys;
}

double log_time(double ns) { return std::log10(std::max(ns, 0.01)); }

std::vector<Entry> entries_of(const Shown& shown, const RowFilter& filter, std::size_t most_tests,
                              std::size_t most_settings) {
    if (shown.empty()) {
        return {};
    }
    const std::set<std::string> spread = spread_of_tests(shown, filter, most_tests);
    std::vector<Entry> entries;
    for (std::size_t document = 0; document < shown.size(); ++document) {
        std::map<std::pair<std::string, Metric>, std::size_t> settings_seen;
        for (const Measurement& row : shown[document]->overview().rows) {
            if (!filter.takes(row.key) || (filter.setting && !row.key.is_at(*filter.setting))) {
                continue;
            }
            const std::size_t nth = settings_seen[{row.key.test, row.key.metric}]++;
            entries.push_back({.id = qt(std::to_string(document) + describe(row.key)),
                               .drawn = spread.contains(row.key.test) && nth < most_settings,
                               .document = document,
                               .row = row});
        }
    }
    const SharedSetting shared(keys_of(entries));
    for (Entry& entry : entries) {
        entry.name = with_run(shown, entry.document, name_of(entry.row, shared, filter));
    }
    const TestList& order = shown.front()->catalogue().test_list();
    std::ranges::stable_sort(entries, {}, [&order](const Entry& entry) { return order.rank_of(entry.row.key.test); });
    choose_colours(entries, shown);
    return entries;
}

void choose_colours(std::vector<Entry>& entries, const Shown& shown) {
    std::map<RowKey, std::size_t> places;
    for (Entry& entry : entries) {
        const std::size_t place = entry.drawn ? places.try_emplace(entry.row.key, places.size()).first->second : 0;
        entry.colour = nth_colour(shown.size() > 1 ? entry.document : place);
        entry.style = nth_style(shown.size() > 1 ? place : 0);
    }
}

std::vector<Setting> settings_in(const Shown& shown, const RowFilter& filter) {
    std::vector<RowKey> keys;
    for (const auto& document : shown) {
        for (const Measurement& row : document->overview().rows) {
            if (filter.takes(row.key)) {
                keys.push_back(row.key);
            }
        }
    }
    return settings_of(keys);
}

std::optional<Setting> usual_setting(const Shown& shown, const RowFilter& filter) {
    if (shown.empty()) {
        return std::nullopt;
    }
    const std::size_t cpus = shown.front()->header().cpus.size();
    const auto rank = [cpus](const Setting& setting) {
        const RowKey key{.setting = setting};
        return std::tuple(key.threads() > 1U, key.threads() && !key.is_crowded(cpus), key.threads());
    };
    const std::vector<Setting> settings = settings_in(shown, filter);
    if (const auto best = std::ranges::max_element(settings, {}, rank);
        best != settings.end() && best->number(sweeps::threads)) {
        return *best;
    }
    // The default run tries one test at a second setting. That need not stand among all the others.
    const auto is_headline = [&filter](const Measurement& row) {
        return filter.takes_suite_of(row.key) && headline_title_of(row.key);
    };
    const std::vector<Measurement>& rows = shown.front()->overview().rows;
    const auto headline = std::ranges::find_if(rows, is_headline);
    const bool is_default_run = !shown.front()->header().options.contains(std::string(options::tests));
    return headline != rows.end() && is_default_run ? std::optional(headline->key.setting) : std::nullopt;
}

Curve distribution_curve(const QString& name, const QColor& colour, const Row& row, Scale y) {
    const auto max = row.figures[Figure::max];
    return {.id = name,
            .name = name,
            .colour = colour,
            .points = distribution_points(row, y),
            .max = max ? std::optional(log_time(*max)) : std::nullopt};
}

Plot distribution_plot(const std::vector<Entry>& entries, Scale y) {
    Plot plot{.y = y, .setting = qt(SharedSetting(keys_of(entries)).text())};
    std::set<Metric> metrics;
    for (const Entry& entry : entries | std::views::filter(&Entry::drawn)) {
        if (Curve curve = distribution_curve(entry.name, entry.colour, entry.row, y); !curve.points.empty()) {
            curve.id = entry.id;
            curve.style = entry.style;
            plot.curves.push_back(std::move(curve));
            plot.tests.insert(entry.row.key.test);
            metrics.insert(entry.row.key.metric);
        }
    }
    plot.x_title = metrics.size() == 1 ? qt(plain_metric(*metrics.begin())) : qt("time");
    return plot;
}

Plot with_linear_time(Plot plot) {
    if (plot.x == Scale::time) {
        plot.x = Scale::linear_time;
        for (Curve& curve : plot.curves) {
            std::ranges::for_each(curve.points, [](QPointF& point) { point.setX(std::pow(10, point.x())); });
            curve.max = curve.max ? std::optional(std::pow(10, *curve.max)) : std::nullopt;
        }
    }
    return plot;
}

Range parse_time_range(std::string_view text) {
    const auto time = [](std::string_view end) {
        return static_cast<double>(parse_duration("range", end, Nanoseconds{}, std::chrono::hours(1)).count());
    };
    const std::vector<std::string_view> ends = split(text, ',');
    if (ends.size() != 2 || time(ends[0]) >= time(ends[1])) {
        throw OptionError("range", in_quotes(text) + " is not a lower and a higher time, as in 20ns,60ns");
    }
    return {.low = time(ends[0]), .high = time(ends[1])};
}

} // namespace threadlat::gui
