// Which of several rivals is fastest, which tie with it, and which the data cannot place.
#pragma once

#include "core/analysis/answers/answer.h"
#include "core/stats/intervals.h"

namespace threadlat {

struct Standing {
    enum class Place : std::uint8_t {
        first,
        tied,      ///< Surely within the margin of the first.
        undecided, ///< Neither that, nor surely slower.
        slower,
    };

    const Measurement* row = nullptr;
    double ns = 0;
    std::optional<Interval> interval{}; ///< Over the runs, where there are several.
    Place place = Place::first;
};

using Ranking = std::vector<Standing>;

/// How much slower a rival may be, and still tie.
inline constexpr double tie_margin_of_medians = 0.1;
inline constexpr double tie_margin_of_tails = 0.5;

/// The fastest first, by this figure or else by each one's main figure. It leaves out those that lack it.
Ranking rank(const std::vector<const Measurement*>& rivals, std::optional<Figure> figure = {});

/// Those that are not surely slower than the first.
Ranking leaders_of(Ranking ranking);

as::Names names_of(const Ranking& ranking);
std::vector<RowKey> keys_of(const Ranking& ranking);

/// A bar for each, with the first marked. `title` says what the times are.
Chart chart_of(const Ranking& ranking, std::string title);

/// Goes on with how the first, of two rivals or more, stands against the others.
void add_rivals(Finding& finding, const Ranking& ranking);

/// More runs, if the ranking is open for want of them.
Remedy remedy_for(const Ranking& ranking);

} // namespace threadlat
