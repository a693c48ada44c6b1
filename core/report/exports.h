// The formats that finished results can be written in. Each is an option of `--batch` and of `show`, and the window
// offers those that have an ending. To add one, write its function in a file of its own, and add a line to the list.
#pragma once

#include "core/files/export.h"

namespace threadlat {

const std::vector<Export>& export_formats();

/// `-` is standard output. Throws as an OutputFile does.
void export_to_file(const Export& format, const Results& results, const TestList& known, const std::string& name);

} // namespace threadlat
