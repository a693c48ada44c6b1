// Rivals in the order of their figures, and which of them the data cannot tell apart.
#pragma once

#include "core/questions/answer.h"
#include "core/stats/intervals.h"

namespace threadlat {

/// One run cannot show how the next would differ. So without more, figures within this factor of each other tie.
inline constexpr double spread_between_runs = 1.1;

struct Standing {
    const Measurement* row = nullptr;
    double ns = 0;
    Interval interval{};
    std::size_t place = 1; ///< Neighbours share one if all their intervals meet. The next after 1, 2, 2 is 4.
};

using Ranking = std::vector<Standing>;

/// Where the row's figure would lie in other runs: by Student's t over its runs, or for a single run by its sampling
/// error and a margin. The row must have the figure.
Interval interval_of(const Measurement& row, Figure figure);

/// The fastest first, by each one's main figure. It leaves out those that lack it.
Ranking rank(const std::vector<const Measurement*>& rivals);

/// Those in first place.
Ranking leaders_of(Ranking ranking);

as::Names names_of(std::span<const Standing> ranking);
std::vector<RowKey> keys_of(const Ranking& ranking);

/// A bar for each, with those in first place marked. `title` says what the times are.
BarChart chart_of(const Ranking& ranking, std::string title);

/// Goes on with how the first, of two rivals or more, stands against the others.
void add_rivals(Finding& finding, const Ranking& ranking);

/// More runs, if the first place is shared for want of them.
Remedy remedy_for(const Ranking& ranking);

} // namespace threadlat
