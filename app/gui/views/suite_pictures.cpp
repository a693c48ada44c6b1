#include "app/gui/views/views.h"

#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/text/words.h"
#include "core/wording/plain_names.h"

#include <QApplication>
#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace threadlat::gui {
namespace {

/// Returns whether it added any.
bool add_metric(std::vector<Picture>& pictures, const Shown& shown, const RowFilter& filter, const Wanted& wanted) {
    constexpr std::size_t most_curves = 24;
    const Catalogue& catalogue = shown.front()->catalogue();
    const Metric& metric = filter.metrics.front();
    const std::size_t rank = wanted.metrics.empty() ? rank_of_metric(catalogue, filter.suites.front(), metric) : 0;
    const std::size_t most_tests = std::max<std::size_t>(1, most_curves / shown.size());
    const std::vector<Entry> entries = wanted.takes_every_setting ? entries_of(shown, filter, most_tests, most_curves)
                                                                  : entries_of(shown, filter, most_tests);
    const auto drawn = std::ranges::count(entries, true, &Entry::drawn);
    const std::size_t before = pictures.size();
    for (const RowView& view : row_views_of(catalogue, filter.suites.front())) {
        if (wanted.view ? wanted.view != view.id : !view.is_pictured(metric, rank, wanted.extent)) {
            continue;
        }
        for (const RowView::Variant& variant : view.variants(shown, filter)) {
            Plot plot = view.plot({shown, filter, entries, variant.id});
            plot.time_range = plot.is_sweep() ? std::nullopt : wanted.range;
            if (plot.empty()) {
                continue;
            }
            Picture& picture = pictures.emplace_back(chart_picture(shown, filter, plot));
            if (drawn != std::ssize(entries) && !plot.curves.empty() && !plot.is_sweep()) {
                picture.title += qt(" (%1 of %2)").arg(drawn).arg(entries.size());
            }
        }
    }
    return pictures.size() > before;
}

void add_suite(std::vector<Picture>& pictures, const Shown& shown, RowFilter filter, const Wanted& wanted) {
    const std::size_t most_metrics = wanted.extent == Extent::report ? 3 : 1;
    std::size_t metrics_drawn = 0;
    std::vector<std::vector<Metric>> charts;
    for (const Metric& metric : metrics_of(shown, filter)) {
        if (wanted.metrics.empty() || charts.empty()) {
            charts.emplace_back();
        }
        charts.back().push_back(metric);
    }
    for (const std::vector<Metric>& metrics : charts) {
        filter.metrics = metrics;
        filter.setting =
            wanted.takes_every_setting || filter.suites.size() > 1 ? std::nullopt : usual_setting(shown, filter);
        if (metrics_drawn < most_metrics && add_metric(pictures, shown, filter, wanted)) {
            ++metrics_drawn;
        }
    }
}

} // namespace

std::vector<Metric> metrics_of(const Shown& shown, const RowFilter& filter) {
    std::vector<Metric> found;
    for (const auto& document : shown) {
        for (const Measurement& row : document->overview().rows) {
            if (filter.takes_suite_of(row.key) && std::ranges::count(found, row.key.metric) == 0) {
                found.push_back(row.key.metric);
            }
        }
    }
    std::ranges::stable_sort(found, {}, [&](const Metric& metric) {
        return rank_of_metric(shown.front()->catalogue(), filter.suites.front(), metric);
    });
    return found;
}

std::vector<Picture> suite_pictures(const Shown& shown, const Wanted& wanted) {
    constexpr std::size_t most_suites = 16;
    constexpr std::size_t most_rounds = 4;
    std::vector<std::vector<std::string>> charts;
    for (const std::string& suite : suites_in(shown)) {
        const auto has_a_wanted_row = [&](const auto& document) {
            return std::ranges::any_of(document->overview().rows, [&](const Row& row) {
                return row.key.suite() == suite && wanted.takes_row(row.key);
            });
        };
        if (std::ranges::any_of(shown, has_a_wanted_row)) {
            (wanted.is_one_chart && !charts.empty() ? charts.back() : charts.emplace_back()).push_back(suite);
        }
    }
    std::vector<Picture> pictures;
    for (const std::vector<std::string>& suites : charts | std::views::take(most_suites)) {
        // Tests that lack the others' metric or setting, or find no room, get pictures of their own.
        std::set<std::string> drawn;
        const auto is_left = [&](const RowKey& key) { return wanted.takes_row(key) && !drawn.contains(key.test); };
        for (std::size_t round = 0; round < most_rounds; ++round) {
            std::vector<Picture> more;
            add_suite(more, shown, {.suites = suites, .takes_row = is_left}, wanted);
            const std::set<std::string> tests = tests_in(more);
            if (round == 0 || !tests.empty()) {
                std::ranges::move(more, std::back_inserter(pictures));
            }
            if (tests.empty()) {
                break;
            }
            drawn.insert(tests.begin(), tests.end());
        }
    }
    return pictures;
}

QString explain_metrics(const Shown& shown, const RowFilter& filter) {
    QStringList sentences;
    for (const Metric& metric : filter.suites.size() == 1 ? filter.metrics : std::vector<Metric>{}) {
        const QString sentence = explain(shown.front()->catalogue(), filter.suites.front(), metric);
        const bool needs_its_name = filter.metrics.size() > 1 && !sentence.isEmpty();
        sentences << (needs_its_name ? qt(capitalised(plain_metric(metric)) + ": ") : QString()) + sentence;
    }
    return sentences.join(u' ');
}

Picture chart_picture(const Shown& shown, const RowFilter& filter, const Plot& plot) {
    std::set<std::string> suites;
    for (const std::string& test : plot.tests) {
        suites.emplace(shown.front()->catalogue().title_of(suite_of(test)));
    }
    std::vector<std::string> metrics;
    std::ranges::transform(filter.metrics, std::back_inserter(metrics), plain_metric);
    constexpr std::size_t most_named = 3;
    const std::string title =
        fmt::format("{}: {}{}", capitalised(listed({suites.begin(), suites.end()}, most_named)),
                    metrics.size() > most_named ? "" : listed(metrics, most_named) + ", ", plot.caption.toStdString());
    Picture picture = titled(shown, qt(title), (explain_metrics(shown, filter) + u' ' + plot.hint).trimmed(),
                             [&](const RowKey& key) { return filter.takes(key) && plot.tests.contains(key.test); });
    picture.subject += plot.setting.isEmpty() ? QString() : qt(" · ") + plot.setting;
    picture.tests = plot.tests;
    picture.drawing = drawing_of(plot);
    return picture;
}

} // namespace threadlat::gui
