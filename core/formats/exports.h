// The formats that finished results can be written in. Each is an option of `--batch` and of `show`, and the window
// offers those that have an ending. To add one, write its function in a file of its own, and add a line to the list.
#pragma once

#include "core/formats/columns.h"
#include "core/model/test_list.h"

namespace threadlat {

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

const std::vector<Export>& export_formats();

/// `-` is standard output. Throws as an OutputFile does.
void export_to_file(const Export& format, const Results& results, const TestList& known, const std::string& name);

} // namespace threadlat
