#include "app/gui/plots/bars.h"
#include "app/gui/plots/theme.h"
#include "app/gui/views/blocks.h"
#include "app/gui/views/card.h"
#include "app/gui/views/views.h"
#include "core/analysis/maps/published_chips.h"
#include "core/text/words.h"

#include "app/gui/plots/timeline.h"
#include "app/gui/session/wording.h"
#include "core/questions/wording/doubts.h"

#include <algorithm>

namespace threadlat::gui {
namespace {

constexpr int left_width = 470;
constexpr int right_width = card_width - left_width;
constexpr int heatmap_height = 300;

Tile tile_of(const Headline& headline, const Document& document) {
    Tile tile{.title = qt(headline.title),
              .figure = QStringLiteral("–"),
              .remark = qt(headline.doubt()),
              .meaning = qt(headline.meaning),
              .is_doubtful = true};
    if (headline.ns) {
        tile.figure = qt(format_time(*headline.ns));
        tile.is_doubtful = !headline.doubt().empty();
    }
    if (headline.p99_ns && !tile.is_doubtful) {
        tile.remark = qt("99% in %1").arg(qt(format_time(*headline.p99_ns)));
    } else if (!headline.ns && tile.remark.isEmpty()) {
        const bool may_come = document.is_live() && document.header().tests.contains(std::string(headline.test));
        tile.remark = may_come ? qt("measuring") : qt("not measured");
    }
    if (headline.left_out.count != 0) {
        tile.remark = qt(describe(headline.left_out));
    }
    return tile;
}

/// All five, if any of them has a row or may get one.
Drawing headline_tiles(const Document& document, const std::vector<RowKey>& chosen = {}) {
    std::vector<Tile> all;
    bool has_any = false;
    for (const Headline& headline : document.overview().headlines) {
        if (!headline.is_of_map()) {
            all.push_back(tile_of(headline, document));
            all.back().is_chosen = headline.key && std::ranges::count(chosen, *headline.key) != 0;
            has_any = has_any || headline.key ||
                      (document.is_live() && document.header().tests.contains(std::string(headline.test)));
        }
    }
    return has_any ? tiles(all) : Drawing{};
}

Bar distance_bar(double ns, bool is_far, bool is_ours, const QString& remark = {}) {
    QColor colour = nth_colour(is_far ? 1 : 0);
    colour.setAlphaF(is_ours ? 1 : 0.5F);
    const QString time = qt(is_ours ? format_time(ns) : format_round_time(ns));
    return {.ns = ns, .colour = colour, .text = (time + u' ' + remark).trimmed()};
}

/// This map's two headlines, beside published ones.
Drawing scale_of_map(const Document& document, int width) {
    BarGroup ours{.label = document.topology().cpus.empty() ? qt("This map") : qt("This machine"), .stands_out = true};
    for (const Headline& headline : document.overview().headlines) {
        if (headline.is_of_map() && headline.ns) {
            ours.bars.push_back(distance_bar(*headline.ns, !ours.bars.empty(), true, qt(headline.doubt())));
            ours.bars.back().is_doubtful = !headline.doubt().empty();
        }
    }
    if (ours.bars.empty()) {
        return {};
    }
    std::vector<BarGroup> groups{ours};
    for (const PublishedChip& chip : chips_for_scale(document.overview().map.value().latencies.size())) {
        groups.push_back({.label = qt(chip.name), .bars = {distance_bar(chip.near_ns, false, false)}});
        if (chip.far_ns) {
            groups.back().bars.push_back(distance_bar(*chip.far_ns, true, false));
        }
    }
    const QString credit = qt("Blue: the nearest cores. Orange: the farthest. The pale bars are one published "
                              "system each, from contributors to %1.")
                               .arg(qt(published_chips_source));
    const Drawing body = stacked({{bars_drawing(groups, BarAxis::linear), true}, {footnote(credit, width)}});
    return headed(qt("Moving a cache line between cores"), body, width);
}

/// The cost levels, where a map of two CPUs leaves room for them.
Drawing small_ladder(const Document& document) {
    constexpr std::array<const char*, 6> names{"no sharing",  "atomic, alone",  "shared line",
                                               "system call", "context switch", "convoy"};
    std::vector<BarGroup> groups;
    for (const Rung& rung : document.overview().ladder) {
        groups.push_back(
            {.label = qt(names.at(static_cast<std::size_t>(rung.level))),
             .bars = {{.ns = rung.typical_ns, .colour = nth_colour(2), .text = qt(format_time(rung.typical_ns))}}});
    }
    const Drawing bars = groups.size() > 1 ? bars_drawing(groups, BarAxis::logarithmic) : Drawing{};
    const int width = left_width - 20;
    const Drawing note = footnote(qt("The typical test at each level of cost, on a logarithmic scale."), width);
    return bars.empty()
               ? bars
               : headed(qt("Incrementing a counter, by what it pays for"), stacked({{bars, true}, {note}}), width);
}

Drawing map_pictures(const Shown& shown) {
    const Document& document = *shown.front();
    if (!document.overview().map) {
        return {};
    }
    const Drawing heatmap = small_heatmaps(shown, heatmap_height);
    const Drawing left = heatmap.empty() ? small_ladder(document) : heatmap;
    return side_by_side(left, scale_of_map(document, left.empty() ? card_width : right_width), left_width);
}

Drawing body_of(const Shown& shown, const Card& card) {
    if (card.kind == Card::Kind::overview) {
        return stacked(
            {{decision_box(card)}, {headline_tiles(*shown.front(), card.evidence)}, {map_pictures(shown), true}});
    }
    const Drawing timeline = card.shows_timeline ? timeline_drawing(shown.front()) : Drawing{};
    const Drawing more = card.kind == Card::Kind::map ? map_pictures(shown) : timeline;
    return stacked({{decision_box(card)}, {charts_of(card), more.empty()}, {more, true}, {other_decisions_of(card)}});
}

} // namespace

Picture run_card(const std::shared_ptr<const Document>& document) {
    const Shown shown{document};
    const std::string os = document->machine()["os"];
    Picture picture = titled(shown, qt("Measuring"), {}, [](const RowKey&) { return true; });
    picture.machine += os.empty() ? QString() : qt(" · " + os);
    if (document->is_live()) {
        picture.drawing =
            stacked({{headline_tiles(*document)},
                     {bullets({qt("The answer comes at the end. The other tabs draw as results come.")})}});
        return picture;
    }
    const Card card = card_for(shown);
    picture.title = qt(card.question);
    picture.machine.prepend(card.setting.empty() ? QString() : qt(capitalised(card.setting)) + u'\n');
    picture.drawing = body_of(shown, card);
    return picture;
}

} // namespace threadlat::gui
