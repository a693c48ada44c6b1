// What the views need to know of a suite. One that this program lacks gets what its rows tell.
#pragma once

#include "app/gui/session/shown.h"

#include <QColor>
#include <set>

namespace threadlat::gui {

/// Those that have rows here, but for maps: this program's in their order, and then the others.
std::vector<std::string> suites_in(const Shown& shown);

/// Its plain name, from the first document that has it.
std::string name_of_test(const Shown& shown, const std::string& test);

std::vector<ViewId::Known> views_of(const Catalogue& catalogue, std::string_view suite);

/// What a suite's metric is, in a sentence; empty if that is not known.
QString explain(const Catalogue& catalogue, std::string_view suite, const Metric& metric);

/// For sorting a suite's metrics, the most telling first.
std::size_t rank_of_metric(const Catalogue& catalogue, std::string_view suite, const Metric& metric);

} // namespace threadlat::gui
