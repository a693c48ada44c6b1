// The formats that finished results can be written in. Each is an option of `--batch` and of `show`, and the window
// offers those that have an ending. To add one, write its function, and add it to the list.
#pragma once

#include "core/files/columns.h"
#include "core/questions/overview.h"

namespace threadlat {

/// What an export is made from.
struct Exported {
    const Results& results;
    std::function<const Overview&()> overview; ///< Worked out once, and only if a format asks for it.
};

/// The results must outlive it.
Exported to_export(const Results& results, const TestList& known);

struct Export {
    /// What a format needs besides rows, and what to say without it.
    struct Need {
        std::string_view what;  ///< "core-to-core map"
        std::string_view tests; ///< A glob for those that give it.
        std::string_view usual_test;
        NoticeCode::Known warning;
        bool (*is_met)(const Exported&) = nullptr;
    };

    std::string_view option; ///< Without its dashes.
    std::string_view help;
    std::string_view ending{}; ///< "csv"
    std::string_view title{};  ///< "CSV"
    std::string_view shortcut{};
    void (*write)(const Exported&, const Sink&) = nullptr;
    std::optional<Need> need{};
    /// Warnings about what the format has no place for.
    std::vector<Notice> (*caveats)(const Overview&) = nullptr;
};

const std::vector<Export>& export_formats();

/// It must be in the list.
const Export& export_format(std::string_view option);

/// With a header row and a first column of CPU numbers, and an empty diagonal.
void write_matrix_csv(const LatencyMap& map, const Sink& out);

} // namespace threadlat
