#pragma once

#include "core/harness/catalogue.h"

#include <map>
#include <string>
#include <vector>

namespace threadlat::gui {

struct PlotRequest {
    std::vector<std::string> files{};
    std::multimap<std::string, std::string> options{}; ///< By name, without the dashes. `plot` is the output.
};

/// What `threadlat plot` does. Throws UsageError or std::runtime_error.
void plot_files(const PlotRequest& request, const Catalogue& catalogue);

} // namespace threadlat::gui
