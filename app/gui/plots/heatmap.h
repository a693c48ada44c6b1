#pragma once

// What a heatmap shows, apart from how large it is drawn.

#include "app/gui/plots/plot.h"
#include "app/gui/session/shown.h"

#include <QImage>
#include <QStringList>

namespace threadlat::gui {

/// A stretch of neighbouring rows and columns that belong to one group.
struct Bracket {
    std::size_t first = 0;
    std::size_t count = 0;
    QString label;
    QString short_label;      ///< For where the label has no room.
    bool is_numbered = false; ///< Then its short label is the number.
};

struct BracketRow {
    QString name;
    std::vector<Bracket> brackets{};
};

struct ColourScale {
    double low = 0;
    double high = 1;
    bool is_ratio = false; ///< Logarithmic, and centred on 1.
    bool clips_low = false;
    bool clips_high = false;
    double step = 0; ///< Between the legend's round numbers.

    /// Cells and legend are written in ns, or in µs where this is true.
    [[nodiscard]] bool in_micro() const { return !is_ratio && high >= 2000; }
    [[nodiscard]] double share_of(double value) const;
    [[nodiscard]] QColor colour_at(double share) const;
};

struct Heatmap {
    QString title{};
    CpuList cpus{};            ///< In the order drawn. In a folded map, the first of each group.
    QStringList group_names{}; ///< Only in a folded map.
    QStringList labels{};      ///< On the axes.
    QString axis_title{};
    std::vector<int> cores{};           ///< The core of each CPU, as far as that is known.
    std::vector<float> cells{};         ///< Zero where there is no value.
    std::vector<BracketRow> brackets{}; ///< From coarse to fine.
    ColourScale scale{};
    QImage image{}; ///< A pixel for each cell.

    [[nodiscard]] std::size_t size() const { return cpus.size(); }
    [[nodiscard]] float at(std::size_t row, std::size_t column) const { return cells[(row * size()) + column]; }
};

struct MapChoice {
    std::string test{};
    bool os_order = false;
    bool is_folded = false;  ///< A cell for each two groups of cores.
    bool difference = false; ///< The second document's latencies over the first's.
    bool separate_scales = false;
    std::optional<Range> range{}; ///< Of the colours, in ns.
};

/// One for each document that has the map, on one colour scale unless told otherwise; or their difference, where they
/// have one.
std::vector<Heatmap> heatmaps_of(const Shown& shown, const MapChoice& choice);

/// The document's name for the map, if it has one: a bare matrix stands for any test.
std::optional<std::string> map_test_in(const Document& document, const std::string& test);

/// Whether these are two documents with that map, on layouts that agree.
bool has_difference_map(const Shown& shown, const std::string& test);

/// Those of its map, as `show --json` gives them.
std::vector<CoreGroup> groups_in(const Document& document, const std::string& test);

} // namespace threadlat::gui
