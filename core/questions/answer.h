#pragma once

#include "core/analysis/measurement.h"
#include "core/model/finding.h"

namespace threadlat {

/// The figures of a decision, as bars.
struct Chart {
    struct Bar {
        std::string label;
        std::optional<double> value{};
        std::string text{};   ///< The value in words.
        std::string remark{}; ///< "collapses when crowded"
        bool is_chosen = false;
        bool is_doubtful = false;
    };

    std::string title;
    std::vector<Bar> bars{};
    bool is_logarithmic = false; ///< Then its values are times.
    std::string_view mark{};     ///< What stands beside the chosen bar: "recommended".

    /// The bar's mark and its remark.
    [[nodiscard]] std::string words_beside(const Bar& bar) const;
};

/// Figures that need more than one column. Each row has a cell for each title.
struct Table {
    std::vector<std::string> titles{};
    std::vector<std::vector<std::string>> rows{};
};

Table without_empty_columns(Table table);

/// A finding, with what bears it out.
struct Answer {
    Finding finding{};
    std::string setting{}; ///< What tells it from the other answers: "4 threads, 90% reads".
    std::vector<Chart> charts{};
    Table table{};
    bool shows_timeline = false;
    bool is_summed_up = false;      ///< An earlier answer has the gist of it, so only the details and the JSON give it.
    std::vector<RowKey> evidence{}; ///< What the sentence rests on.
};

/// A bar for a time, with any doubt about its row as the remark.
Chart::Bar time_bar(std::string label, const Measurement& row, Figure figure);

/// Goes on with " This is in doubt: ..." if one of these rows is.
void add_doubt(Finding& finding, std::initializer_list<const Measurement*> rows);

/// The answer's finding, which ends by counting the runs that were left out of its evidence.
Finding with_omissions(const Answer& answer, const Measurements& measurements);

/// A test, by its id and its plain name.
inline as::Name name_of(const TestInfo& test) { return {test.id, test.name}; }

} // namespace threadlat
