#include "app/cli/run_outputs.h"

#include "app/cli/terminal.h"
#include "core/files/csv_writer.h"
#include "core/files/result_file.h"
#include "core/text/errors.h"
#include "platform/interrupt.h"

#include <fmt/format.h>
#include <functional>

namespace threadlat::cli {
namespace {

Sink sink(OutputFile& file) {
    return [&file](std::string_view text) { file.write(text); };
}

void commit(OutputFile& file, bool complete) {
    if (complete) {
        file.commit();
    } else if (const std::string kept = file.commit_unless_replacing(); kept != file.name()) {
        print_warnings({{.code = warnings::kept_part,
                         .text = fmt::format("{} is unchanged. The incomplete run is in {}; rename it, or the "
                                             "next run to this name replaces it.",
                                             file.name(), kept)}});
    }
}

void write_export(const Export& format, const Exported& from, OutputFile& file, bool complete) {
    if (format.need && !format.need->is_met(from)) {
        print_warnings(
            {{.code = format.need->warning,
              .text = fmt::format("No {} was measured, so {} is not written.", format.need->what, file.name())}});
        return;
    }
    if (format.caveats != nullptr) {
        print_warnings(format.caveats(from.overview()));
    }
    format.write(from, sink(file));
    commit(file, complete);
}

} // namespace

RunOutputs::RunOutputs(const Arguments& arguments, OwnSweeps own_sweeps) : own_sweeps_(std::move(own_sweeps)) {
    for (const Export& format : export_formats()) {
        if (const auto name = arguments.exports.find(format.option); name != arguments.exports.end()) {
            exports_.emplace_back(&format, open(name->second));
        }
    }
    raw_ = open(arguments.raw);
    save_ = open(arguments.save);
}

RunOutputs::File RunOutputs::open(const Text& name) {
    takes_stdout_ = takes_stdout_ || name == "-" || name == "/dev/stdout";
    return name ? std::make_unique<OutputFile>(*name) : nullptr;
}

void RunOutputs::stream(const Record& record, const Results& so_far) {
    use(save_, [&record](OutputFile& file) { file.write(encode_record(record)); });
    if (const auto* slice = std::get_if<Slice>(&record)) {
        has_rows_ = true;
        begin_raw();
        use(raw_, [&](OutputFile& file) {
            write_raw_csv(so_far.runs.size(), so_far.header().label, *slice, own_sweeps_, sink(file));
        });
    }
}

void RunOutputs::flush() {
    use(save_, &OutputFile::flush);
    if (has_rows_) {
        use(raw_, &OutputFile::flush);
    }
}

void RunOutputs::finish(const Exported& from, bool complete) {
    const auto commit_file = [complete](OutputFile& file) { commit(file, complete); };
    drop_if_empty(raw_);
    begin_raw();
    use(save_, commit_file);
    use(raw_, commit_file);
    for (auto& entry : exports_) {
        const Export& format = *entry.first;
        if (!format.need) {
            drop_if_empty(entry.second);
        }
        use(entry.second, [&](OutputFile& file) { write_export(format, from, file, complete); });
    }
}

void RunOutputs::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const PipeClosed&) {
        exit_code_ = exit_code_ == 0 ? by_signal + platform::broken_pipe_signal : exit_code_;
    } catch (const std::runtime_error& error) {
        print_error(error.what());
        exit_code_ = trouble;
    }
}

void RunOutputs::use(File& file, const std::function<void(OutputFile&)>& action) {
    if (file) {
        attempt([&] {
            File held = std::move(file);
            action(*held);
            file = std::move(held);
        });
    }
}

void RunOutputs::begin_raw() {
    if (!raw_has_begun_) {
        raw_has_begun_ = true;
        use(raw_, [this](OutputFile& file) { file.write(raw_csv_header(own_sweeps_)); });
    }
}

void RunOutputs::drop_if_empty(File& file) const {
    if (file && !has_rows_ && file->is_regular()) {
        print_warnings({{.code = warnings::no_rows,
                         .text = fmt::format("Nothing was measured, so {} is not written.", file->name())}});
        file.reset();
    }
}

} // namespace threadlat::cli
