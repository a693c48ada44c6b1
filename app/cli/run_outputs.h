#pragma once

#include "app/cli/commands.h"
#include "core/exports/exports.h"
#include "core/files/output_file.h"

#include <functional>

namespace threadlat::cli {

/// The files of a run. When one fails the run stops, and the others are still finished.
class RunOutputs {
public:
    /// Opens them all, so that a bad name costs no run.
    RunOutputs(const Arguments& arguments, OwnSweeps own_sweeps);

    [[nodiscard]] bool takes_stdout() const { return takes_stdout_; }

    /// Of the worst failure so far; zero if there was none.
    [[nodiscard]] int exit_code() const { return exit_code_; }

    /// To the files that grow during the run.
    void stream(const Record& record, const Results& so_far);
    void flush();

    void finish(const Exported& from, bool complete);

    /// Reports what it throws, and notes the exit code.
    void attempt(const std::function<void()>& action);

private:
    using File = std::unique_ptr<OutputFile>;

    File open(const Text& name);
    /// A file that has failed once is left alone.
    void use(File& file, const std::function<void(OutputFile&)>& action);
    void begin_raw();
    /// A header alone would not open as a result.
    void drop_if_empty(File& file) const;

    OwnSweeps own_sweeps_;
    std::vector<std::pair<const Export*, File>> exports_;
    File raw_;
    File save_;
    bool takes_stdout_ = false;
    bool has_rows_ = false;
    bool raw_has_begun_ = false;
    int exit_code_ = 0;
};

} // namespace threadlat::cli
