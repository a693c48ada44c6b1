// Doubts in a few words, for a caption or a table that has no room for a whole note.
#pragma once

#include "core/analysis/measurement.h"

namespace threadlat {

/// "something else took the CPU". The code itself, if this program does not know it.
std::string plain_reason(const Reason& reason);

/// "in doubt", "skipped" or "failed"; empty for a row that is ok.
std::string_view plain_status(Status status);

/// "This is a virtual machine." Empty for a warning that tells only how a run went or a file was read, and leaves the
/// figures as they are.
std::string brief_limit(const Notice& warning);

/// "2 of 8 runs left out"; empty if none was.
std::string describe(const Omissions& left_out);

} // namespace threadlat
