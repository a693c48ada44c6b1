#include "core/files/input.h"

#include "core/files/csv_reader.h"
#include "core/files/import/matrix_reader.h"
#include "core/files/import/samples_reader.h"
#include "core/files/result_file.h"
#include "core/text/quantities.h"
#include "core/text/words.h"
#include "core/topology/discovery.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace threadlat {
namespace {

template <typename Read> auto from_file(const std::string& name, Read read) {
    const std::string shown = name == "-" ? "standard input" : printable(name);
    try {
        const auto path = platform::path_from_utf8(name);
        std::error_code error;
        if (name != "-" && std::filesystem::is_directory(path, error)) {
            throw std::system_error(std::make_error_code(std::errc::is_a_directory));
        }
        LineReader lines(
            source_of(name == "-" ? platform::File::standard_input() : platform::File::open_to_read(path)));
        if (const auto size = std::filesystem::file_size(path, error); !error && size > LineReader::largest_input) {
            const std::string* first = nullptr;
            try {
                first = lines.peek(0);
            } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): its size is the better complaint
            }
            if (first == nullptr || !first->starts_with('{')) {
                throw std::runtime_error("it is larger than the limit of 1 GiB");
            }
        }
        return read(lines);
    } catch (const std::system_error& error) {
        throw std::runtime_error(fmt::format("cannot read {}: {}", shown, trim(error.code().message())));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("cannot read {}: {}", shown, error.what()));
    } catch (const std::bad_alloc&) {
        throw std::runtime_error(fmt::format("cannot read {}: out of memory", shown));
    }
}

} // namespace

bool holds_records(LineReader& lines) {
    for (std::size_t ahead = 0;
         ahead < 10 && lines.peek(ahead) != nullptr && lines.peek(ahead)->size() < LineReader::longest_line; ++ahead) {
        if (const auto text = trim(*lines.peek(ahead)); !text.empty()) {
            return text.starts_with('{');
        }
    }
    return false;
}

Results read_results(LineReader& lines) {
    if (holds_records(lines)) {
        Fold fold;
        read_records(lines, Pace::ahead, [&fold](Record record) { fold.add(std::move(record)); });
        fold.finish();
        return std::move(fold.results());
    }
    if (const std::string* first = lines.peek(0); first != nullptr && first->starts_with("<?xml")) {
        throw std::runtime_error("it is XML, not results; a topology goes with `threadlat topology` or --topology");
    }
    for (const auto read : {read_own_csv, read_cyclictest, read_listed_pairs, read_samples}) {
        if (auto results = read(lines)) {
            return std::move(*results);
        }
    }
    return read_matrix(lines);
}

Results load_results(const std::string& name) { return from_file(name, read_results); }

std::optional<RunHeader> load_header(const std::string& name) {
    try {
        std::optional<Record> first =
            from_file(name, [](LineReader& lines) { return decode_record(lines.next().value_or("")); });
        auto* header = first ? std::get_if<RunHeader>(&*first) : nullptr;
        return header != nullptr ? std::optional(std::move(*header)) : std::nullopt;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

Topology load_topology(const std::string& name, const std::function<void(std::string_view)>& check) {
    return from_file(name, [&check](LineReader& lines) {
        std::string xml;
        while (const auto line = lines.next()) {
            xml.append(*line).append("\n");
            if (xml.size() > 4 * LineReader::longest_line) {
                throw std::runtime_error("it is larger than 64 MiB, which no topology is");
            }
        }
        if (check) {
            check(xml);
        }
        return topology_from_xml(std::move(xml));
    });
}

} // namespace threadlat
