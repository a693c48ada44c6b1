#pragma once

#include "core/analysis/measurement.h"
#include "core/report/report.h"

namespace threadlat {

/// A finding, with what bears it out.
struct Answer {
    Finding finding{};
    std::string setting{}; ///< What tells it from the other answers: "4 threads, 90% reads".
    std::vector<Block> blocks{};
    bool is_summed_up = false;      ///< An earlier answer has the gist of it, so only the details and the JSON give it.
    std::vector<RowKey> evidence{}; ///< What the sentence rests on.
};

/// A bar for a time, with any doubt about its row as the remark.
Bar time_bar(std::string label, const Measurement& row, Figure figure);

/// Goes on with " This is in doubt: ..." if one of these rows is.
void add_doubt(Finding& finding, std::initializer_list<const Measurement*> rows);
void add_doubt(Finding& finding, const Reason& reason);

/// The answer's finding, which ends by counting the runs that were left out of its evidence.
Finding with_omissions(const Answer& answer, const Measurements& measurements);

/// A test, by its id and its plain name.
inline as::Name name_of(const TestInfo& test) { return {test.id, test.name}; }

} // namespace threadlat
