#pragma once

// Opening whatever a user brings. Failures throw std::runtime_error naming the file, the cause and the line.

#include "core/files/line_reader.h"
#include "core/model/results.h"

namespace threadlat {

/// Whether what comes is a result file, going by its first character. Takes nothing from `lines`.
bool holds_records(LineReader& lines);

/// A result file, our own CSV, a map or samples, told apart by content.
Results read_results(LineReader& lines);

/// `-` is standard input.
Results load_results(const std::string& name);

/// Of a result file's first run, without reading the rest. Empty for any other file, or one that cannot be read.
std::optional<RunHeader> load_header(const std::string& name);

/// From hwloc's XML, which `check` sees first and may refuse.
Topology load_topology(const std::string& name, const std::function<void(std::string_view)>& check = {});

/// Gives the results this layout, for naming tiers and relations. Where the CPUs differ it makes what match it can
/// and warns.
void apply_topology(Results& results, const Topology& topology);

} // namespace threadlat
