// What some results say, as one value: a decision, its reason, blocks that bear it out, and small print. A question
// builds it. The terminal, the Markdown, the HTML and the painted card know blocks, and no questions.
#pragma once

#include "core/model/finding.h"
#include "core/model/notice.h"
#include "core/model/row.h"
#include "core/stats/intervals.h"

#include <variant>

namespace threadlat {

/// Each row has a cell for each column.
struct Table {
    std::string title{};
    std::vector<std::string> columns{}; ///< Their titles. One that starts with `>` is for figures, aligned right.
    std::vector<std::vector<std::string>> rows{};
    std::vector<Notice> notes{};
    std::size_t most_rows_on_a_card = SIZE_MAX;

    [[nodiscard]] bool has_figures_in(std::size_t column) const { return columns[column].starts_with('>'); }
    [[nodiscard]] std::vector<std::string> column_titles() const;
};

Table without_empty_columns(Table table);

/// Where it has too many rows for a card, the last counts those that are left out.
Table cut_for_a_card(Table table);

struct Bullets {
    std::string title{};
    std::vector<Notice> lines{};
};

struct Bar {
    std::string label; ///< Bars that follow each other under one label form a group.
    std::optional<double> value{};
    std::string text{};   ///< The value in words.
    std::string remark{}; ///< "collapses when crowded"
    std::optional<Interval> whisker{};
    std::optional<double> far_whisker{}; ///< Where the whisker goes on in dots.
    std::optional<std::size_t> colour{}; ///< A place among the curves' colours.
    bool is_chosen = false;
    bool is_doubtful = false;
};

enum class BarAxis : std::uint8_t {
    bare,        ///< From zero, with no scale. The values need not be times.
    linear,      ///< Of times.
    logarithmic, ///< Of times. It has no zero for a bar to start from, so each value is a point.
    ratio,       ///< To each side of 1.
};

/// Places among the curves' colours.
namespace colours {
inline constexpr std::size_t blue = 0;
inline constexpr std::size_t orange = 1;
inline constexpr std::size_t green = 2;
inline constexpr std::size_t purple = 3;
inline constexpr std::size_t red = 4;
inline constexpr std::size_t grey = 11;
} // namespace colours

struct BarChart {
    std::string title{};
    std::vector<Bar> bars{};
    BarAxis axis = BarAxis::bare;
    std::string_view mark{}; ///< What stands beside the chosen bar: "recommended".
    std::string note{};
    bool is_half_wide = false;

    /// The bar's mark and its remark.
    [[nodiscard]] std::string words_beside(const Bar& bar) const;
};

/// What stands above a plot.
struct PlotTitle {
    std::string subject{};
    std::string figure{};  ///< "4.2 µs"
    std::string meaning{}; ///< Of that figure, or why there is none.
};

/// Cumulative distributions on one time axis.
struct CdfPlot {
    struct Curve {
        std::string name;
        Row row;
    };

    PlotTitle title{};
    std::vector<Curve> curves{};
    std::string axis{}; ///< What the times are.
};

/// A heatmap of this test for each of the report's sources.
struct MapPlot {
    PlotTitle title{};
    std::string test{};
    bool is_half_wide = false;
};

/// The stalls of the report's first source, over time.
struct StallPlot {};

using Block = std::variant<Table, Bullets, BarChart, CdfPlot, MapPlot, StallPlot>;

/// A finding that the decision does not cover.
struct Remark {
    Notice finding;
    std::string decision{}; ///< If it answers a further question: that answer in a line.
    bool is_detail = false; ///< Then a short report only counts it.
};

struct Report {
    std::string question{};
    std::string subject{}; ///< The machine and the runs, under a line for the setting if that tells answers apart.
    Finding finding{};     ///< Its decision and its reason.
    std::vector<Block> blocks{};
    std::vector<Remark> remarks{}; ///< The weightiest first, and then the further answers.
    std::vector<std::string> small_print{};
    std::vector<std::string_view> next_scenarios{};
    bool is_of_a_change = false;

    template <typename Kind> [[nodiscard]] std::vector<Kind> blocks_of() const {
        std::vector<Kind> found;
        for (const Block& block : blocks) {
            if (const Kind* one = std::get_if<Kind>(&block)) {
                found.push_back(*one);
            }
        }
        return found;
    }
};

} // namespace threadlat
