#pragma once

#include "core/files/columns.h"
#include "core/model/test_list.h"

namespace threadlat {

/// A format that finished results can be written in.
struct Export {
    /// What a format needs besides rows, and what to say without it.
    struct Need {
        std::string_view what;  ///< "core-to-core map"
        std::string_view tests; ///< A glob for those that give it.
        std::string_view usual_test;
        NoticeCode::Known warning;
        bool (*is_met)(const Results&) = nullptr;
    };

    std::string_view option; ///< Without its dashes.
    std::string_view help;
    std::string_view ending{}; ///< "csv"
    std::string_view title{};  ///< "CSV"
    std::string_view shortcut{};
    void (*write)(const Results&, const TestList& known, const Sink&) = nullptr;
    std::optional<Need> need{};
    /// Warnings about what the format has no place for.
    std::vector<Notice> (*caveats)(const Results&) = nullptr;
};

} // namespace threadlat
