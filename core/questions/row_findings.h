#pragma once

#include "core/questions/answer.h"

namespace threadlat {

/// What stands out among the rows that have no load and no priority, whatever question was asked.
std::vector<Finding> row_findings(const Measurements& measurements);

} // namespace threadlat
