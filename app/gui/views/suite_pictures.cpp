#include "app/gui/views/views.h"

#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/suite_facts.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/questions/wording/plain_names.h"

#include <QApplication>
#include <algorithm>
#include <ranges>

namespace threadlat::gui {
namespace {

constexpr int chart_height = 500;

/// Returns whether it added any.
bool add_metric(std::vector<Picture>& pictures, const Shown& shown, const RowFilter& filter, const Wanted& wanted) {
    constexpr std::size_t most_tests = 24;
    const Catalogue& catalogue = shown.front()->catalogue();
    const std::size_t rank = rank_of_metric(catalogue, filter.suites.front(), filter.metric);
    const std::vector<Entry> entries = entries_of(shown, filter, std::max<std::size_t>(1, most_tests / shown.size()));
    const auto drawn = std::ranges::count(entries, true, &Entry::drawn);
    const std::size_t before = pictures.size();
    for (const RowView& view : row_views_of(catalogue, filter.suites.front())) {
        if (wanted.view ? wanted.view != view.id : !view.is_pictured(filter.metric, rank, wanted.extent)) {
            continue;
        }
        for (const RowView::Variant& variant : view.variants(shown, filter)) {
            const Plot plot = view.plot({shown, filter, entries, variant.id});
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
    for (const Metric& metric : metrics_of(shown, filter)) {
        filter.metric = metric;
        filter.setting = usual_setting(shown, filter);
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
    constexpr std::size_t most_unknown_suites = 8;
    constexpr std::size_t most_rounds = 4;
    std::vector<std::string> suites;
    for (const Suite& suite : shown.front()->catalogue().suites()) {
        suites.emplace_back(suite.id);
    }
    const std::vector<std::string> unknown = unknown_suites(shown);
    std::ranges::copy(unknown | std::views::take(most_unknown_suites), std::back_inserter(suites));

    std::vector<Picture> pictures;
    for (const std::string& suite : suites) {
        // Tests that lack the others' metric or setting, or find no room, get pictures of their own.
        std::set<std::string> drawn;
        const auto is_left = [&](const std::string& test) { return wanted.takes_test(test) && !drawn.contains(test); };
        for (std::size_t round = 0; round < most_rounds; ++round) {
            std::vector<Picture> more;
            add_suite(more, shown, {.suites = {suite}, .takes_test = is_left}, wanted);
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

Picture chart_picture(const Shown& shown, const RowFilter& filter, const Plot& plot, std::optional<Range> range) {
    const Catalogue& catalogue = shown.front()->catalogue();
    QStringList titles;
    for (const std::string& suite : filter.suites) {
        titles << qt(catalogue.title_of(suite));
    }
    const QString title = QStringLiteral("%1: %2, %3")
                              .arg(titles.join(QStringLiteral(", ")), qt(plain_metric(filter.metric)), plot.caption);
    const QString method = explain(catalogue, filter.suites.front(), filter.metric) + u' ' + plot.hint;
    Picture picture =
        titled(shown, title, method.trimmed(), [&filter](const RowKey& key) { return filter.takes(key); });
    if (!plot.setting.isEmpty()) {
        picture.machine += QStringLiteral(" · ") + plot.setting;
    }
    picture.tests = plot.tests;
    picture.legend = plot.curves;
    picture.drawing = plot.drawing;
    if (plot.drawing.empty()) {
        picture.drawing = {.paint = [plot, range](QPainter& painter,
                                                  const QRect& area) { CurveChart::paint(painter, area, plot, range); },
                           .height = chart_height};
    } else { // Alone in a picture, it can have more than the least that it needs.
        picture.drawing.height += std::min(picture.drawing.height, chart_height) / 3;
    }
    return picture;
}

} // namespace threadlat::gui
