#include "app/gui/plots/plot.h"

#include "app/gui/theme.h"
#include "core/analysis/cost_level.h"
#include "core/results/display.h"
#include "core/stats/intervals.h"
#include "core/suites/catalogue.h"
#include "core/text/words.h"

#include <QCoreApplication>
#include <set>

namespace threadlat::gui {
namespace {

struct Words {
    Q_DECLARE_TR_FUNCTIONS(Plot)
};

Qt::PenStyle nth_style(std::size_t index) {
    return std::array{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine, Qt::DashDotDotLine}[index % 5];
}

QString with_run(const Shown& shown, std::size_t document, const std::string& name) {
    return shown.size() == 1 ? qt(name) : qt(name + " · " + printable(shown[document]->name().toStdString()));
}

/// From the tests that the runs plan, so that the choice holds still while rows arrive.
std::set<std::string> spread_of_tests(const Shown& shown, const RowFilter& filter, std::size_t most) {
    std::set<std::pair<std::size_t, std::string>> tests;
    for (const auto& document : shown) {
        for (const auto& planned : document->results().header().tests) {
            const std::size_t position = catalogue_position(planned.first);
            if (filter.takes_suite_of({.test = planned.first}) && position < catalogue().size() &&
                std::ranges::count(catalogue()[position].metrics(), filter.metric) != 0) {
                tests.emplace(position, planned.first);
            }
        }
        for (const Row& row : document->overview().rows) {
            if (filter.takes(row.key)) {
                tests.emplace(catalogue_position(row.key.test), row.key.test);
            }
        }
    }
    std::set<std::string> spread;
    const std::size_t stride = 1 + ((std::max<std::size_t>(tests.size(), 1) - 1) / most);
    for (std::size_t index = 0; const auto& test : tests) {
        if (index++ % stride == 0) {
            spread.insert(test.second);
        }
    }
    return spread;
}

std::vector<Band> level_bands(const std::vector<Rung>& ladder) {
    constexpr double far = 20;
    std::vector<Band> bands;
    double last = -far;
    for (const Rung& rung :
         ladder) { // A level's rows overlap the next one's, so bands meet halfway between their middles.
        const double middle = log_time(rung.typical_ns);
        if (middle <= last) {
            continue;
        }
        if (!bands.empty()) {
            bands.back().high = (last + middle) / 2;
        }
        bands.push_back({.low = bands.empty() ? -far : bands.back().high,
                         .high = far,
                         .name = QStringLiteral("%1 · %2")
                                     .arg(rung.level)
                                     .arg(qt(cost_level_names.at(static_cast<std::size_t>(rung.level))))});
        last = middle;
    }
    return bands.size() > 1 ? bands : std::vector<Band>{};
}

} // namespace

double log_time(double ns) { return std::log10(std::max(ns, 0.01)); }

std::vector<Entry> entries_of(const Shown& shown, const RowFilter& filter, std::size_t most_tests) {
    constexpr std::size_t most_settings_drawn = 4;
    const std::set<std::string> spread = spread_of_tests(shown, filter, most_tests);
    std::vector<Entry> entries;
    for (std::size_t document = 0; document < shown.size(); ++document) {
        std::map<std::string, std::size_t> settings_seen;
        for (const Row& row : shown[document]->overview().rows) {
            const std::string setting = describe_setting(row.key);
            if (!filter.takes(row.key) || setting != filter.setting.value_or(setting)) {
                continue;
            }
            const std::size_t nth = settings_seen[row.key.test]++;
            const std::string name = (filter.suites.size() > 1 ? row.key.test : short_name(row.key)) +
                                     (setting.empty() ? "" : " · " + setting);
            entries.push_back({.id = qt(std::to_string(document) + describe(row.key)),
                               .name = with_run(shown, document, name),
                               .colour = colour_of_test(row.key.test),
                               .style = nth_style(document + (nth * shown.size())),
                               .drawn = spread.contains(row.key.test) && nth < most_settings_drawn,
                               .document = document,
                               .row = row});
        }
    }
    std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return catalogue_position(entry.row.key.test); });
    return entries;
}

std::optional<std::string> usual_setting(const Shown& shown, const RowFilter& filter) {
    const RowKey* best = nullptr;
    const std::size_t cpus = shown.empty() ? 0 : shown.front()->results().header().cpus.size();
    const auto rank = [cpus](const RowKey& key) { return std::pair(cpus == 0 || key.threads <= cpus, key.threads); };
    for (const Row& row : shown.empty() ? std::span<const Row>() : shown.front()->overview().rows) {
        if (row.key.suite() == "contention" && filter.takes(row.key) &&
            (best == nullptr || rank(row.key) > rank(*best))) {
            best = &row.key;
        }
    }
    return best != nullptr ? std::optional(describe_setting(*best)) : std::nullopt;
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
    for (const Histogram::Bucket bucket : histogram.buckets()) {
        const double x = log_time(histogram.value_of(bucket));
        const double below = height(std::min(seen / count, highest));
        seen += static_cast<double>(bucket.count);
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

Plot distribution_plot(const std::vector<Entry>& entries, Scale y) {
    Plot plot{.y = y};
    for (const Entry& entry : entries) {
        if (const auto points = entry.drawn ? distribution_points(entry.row, y) : QList<QPointF>(); !points.empty()) {
            plot.curves.push_back(
                {.id = entry.id, .name = entry.name, .colour = entry.colour, .style = entry.style, .points = points});
        }
    }
    return plot;
}

Plot scaling_plot(const Shown& shown, const std::vector<Entry>& entries, const RowFilter& filter) {
    Plot plot{.x = Scale::threads, .y = Scale::time};
    std::set<std::tuple<std::size_t, std::string, std::optional<std::int64_t>>> done;
    for (const Entry& entry : entries) {
        RowKey key = entry.row.key;
        if (!entry.drawn || !done.emplace(entry.document, key.test, key.hold_ns).second) {
            continue;
        }
        key.threads.reset();
        key.placement.clear();
        const std::string hold = describe_setting(key);
        Curve curve{.id = entry.id,
                    .name = with_run(shown, entry.document, short_name(key) + (hold.empty() ? "" : " · " + hold)),
                    .colour = entry.colour,
                    .style = entry.style};
        for (const Row& row : shown[entry.document]->overview().rows) {
            const auto ns = row.figures[Figure::p50];
            if (ns && row.key.threads > 0U && row.key.test == key.test && row.key.metric == filter.metric &&
                row.key.hold_ns == key.hold_ns) {
                curve.points.append({std::log2(row.key.threads.value_or(1)), log_time(*ns)});
            }
        }
        if (!curve.points.empty()) {
            plot.curves.push_back(std::move(curve));
        }
    }
    if (!shown.empty()) {
        const std::size_t cpus = shown.front()->results().header().cpus.size();
        plot.cpus_at = cpus != 0 ? std::optional(std::log2(cpus)) : std::nullopt;
        plot.bands = filter.metric == "op" ? level_bands(shown.front()->overview().ladder) : std::vector<Band>{};
    }
    return plot;
}

QString explain(std::string_view suite, std::string_view metric) {
    const std::map<std::pair<std::string_view, std::string_view>, QString> sentences{
        {{"thread", "latency"}, Words::tr("From asking for a thread until it runs.")},
        {{"thread", "cost"}, Words::tr("How long asking for a thread holds up the one that asks.")},
        {{"thread", "join"}, Words::tr("From a thread's last statement until join returns.")},
        {{"wake", "latency"}, Words::tr("From one thread's signal until the waiting thread runs.")},
        {{"wake", "cost"}, Words::tr("How long signalling holds up the thread that signals.")},
        {{"contention", "op"},
         Words::tr("One thread's time for an increment. Samples average 100 µs, which hides single stalls.")},
        {{"contention", "wait"}, Words::tr("The time to take the lock, with one reading of the clock.")},
        {{"c2c", "latency"},
         Words::tr("Half a round trip between two CPUs. Samples average a short burst, which hides single stalls.")},
        {{"queue", "op"},
         Words::tr("A consumer's time for an item. Samples average 100 µs, which hides single stalls.")},
        {{"queue", "latency"}, Words::tr("From pushing an item into an idle queue until it is popped.")},
        {{"io", "round-trip"}, Words::tr("One byte to a TCP echo server on this machine and back.")},
        {{"timer", "latency"},
         Words::tr("How late a 1 ms sleep ends; for jitter, the longest interruption in each 100 µs.")},
    };
    const auto found = sentences.find({suite, metric});
    return found != sentences.end() ? found->second : QString();
}

} // namespace threadlat::gui
