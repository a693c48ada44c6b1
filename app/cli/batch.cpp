#include "app/cli/commands.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "core/formats/csv_writer.h"
#include "core/formats/output_file.h"
#include "core/formats/result_file.h"
#include "core/suites/catalogue.h"
#include "core/text/errors.h"
#include "platform/interrupt.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat::cli {
namespace {

/// The files of a run. When one fails the run stops, and the others are still finished.
class Outputs {
public:
    explicit Outputs(const Arguments& arguments) {
        for (const auto& [name, file] : {std::pair(&arguments.csv, &csv_), std::pair(&arguments.matrix, &matrix_),
                                         std::pair(&arguments.raw, &raw_), std::pair(&arguments.save, &save_)}) {
            if (*name) {
                *file = std::make_unique<OutputFile>(name->value());
                takes_stdout_ = takes_stdout_ || *name == "-" || *name == "/dev/stdout";
            }
        }
    }

    [[nodiscard]] bool takes_stdout() const { return takes_stdout_; }
    /// Of the worst failure so far; zero if there was none.
    [[nodiscard]] int exit_code() const { return exit_code_; }

    void stream(const Record& record, const Results& so_far) {
        use(save_, [&record](OutputFile& file) { file.write(encode_record(record)); });
        if (const auto* slice = std::get_if<Slice>(&record)) {
            begin_raw();
            use(raw_, [&](OutputFile& file) {
                write_raw_csv(so_far.runs.size(), so_far.header().label, *slice, sink(file));
            });
        }
    }

    void flush() {
        use(save_, std::mem_fn(&OutputFile::flush));
        if (has_rows_) {
            use(raw_, std::mem_fn(&OutputFile::flush));
        }
    }

    void finish(const Results& results, bool complete) {
        const auto commit = [complete](OutputFile& file) {
            if (complete) {
                file.commit();
            } else if (const std::string kept = file.commit_unless_replacing(); kept != file.name()) {
                print_warnings({{.code = "kept-part",
                                 .text = fmt::format("{} is unchanged. The incomplete run is in {}; rename it, or the "
                                                     "next run to this name replaces it.",
                                                     file.name(), kept)}});
            }
        };
        for (auto* file : {&csv_, &raw_}) {
            if (*file && !has_rows_ && (*file)->is_regular()) { // A header alone would not open as a result.
                print_warnings({{.code = "no-rows",
                                 .text = fmt::format("Nothing was measured, so {} is not written.", (*file)->name())}});
                file->reset();
            }
        }
        begin_raw();
        use(save_, commit);
        use(raw_, commit);
        use(csv_, [&](OutputFile& file) {
            write_summary_csv(results, sink(file));
            commit(file);
        });
        use(matrix_, [&](OutputFile& file) {
            const auto tests = map_tests(results);
            if (tests.empty()) {
                print_warnings({{.code = "no-matrix",
                                 .text = fmt::format("No pair was measured, so {} is not written.", file.name())}});
                return;
            }
            print_warnings(suspect_pairs(results, tests.front()));
            write_matrix_csv(median_map(results, tests.front()), sink(file));
            commit(file);
        });
    }

    template <typename Action> void attempt(Action action) {
        try {
            action();
        } catch (const PipeClosed&) {
            exit_code_ = exit_code_ == 0 ? by_signal + platform::broken_pipe_signal : exit_code_;
        } catch (const std::runtime_error& error) {
            print_error(error.what());
            exit_code_ = trouble;
        }
    }

private:
    static Sink sink(OutputFile& file) {
        return [&file](std::string_view text) { file.write(text); };
    }

    void begin_raw() {
        if (!std::exchange(has_rows_, true)) {
            use(raw_, [](OutputFile& file) { file.write(raw_csv_header()); });
        }
    }

    /// A file that has failed once is left alone.
    template <typename Action> void use(std::unique_ptr<OutputFile>& file, Action action) {
        if (file) {
            attempt([&] {
                auto held = std::move(file);
                action(*held);
                file = std::move(held);
            });
        }
    }

    std::unique_ptr<OutputFile> csv_;
    std::unique_ptr<OutputFile> matrix_;
    std::unique_ptr<OutputFile> raw_;
    std::unique_ptr<OutputFile> save_;
    bool takes_stdout_ = false;
    bool has_rows_ = false;
    int exit_code_ = 0;
};

void announce(const Arguments& arguments, const PreparedRun& run) {
    constexpr double raw_bytes_per_sample = 60;
    if (const double bytes = run.expected_samples * raw_bytes_per_sample; arguments.raw && bytes > 5e8) {
        print_warnings(
            {{.code = "large-output", .text = fmt::format("--raw will write about {}B.", format_rate(bytes))}});
    }
    if (!arguments.quiet) {
        print_to_stderr(fmt::format("Measuring {} on {}; estimated time {}.\n",
                                    count_of(run.request.tests.size(), "test"), count_of(run.header.cpus.size(), "CPU"),
                                    format_wait(run.estimate)));
    }
}

} // namespace

int run_batch(const Arguments& arguments) {
    const Request request = parse_request(arguments.run_options, catalogue());
    if (arguments.matrix && std::ranges::count(request.tests, Shape::map, &Test::shape) == 0) {
        throw UsageError("--matrix needs a c2c test; add c2c.cas to --tests");
    }
    const PreparedRun run = prepare_run(arguments.run_options, inspect_machine(), catalogue());
    Outputs outputs(arguments);
    const platform::Event& stop = platform::catch_interrupts();
    announce(arguments, run);

    Fold fold;
    bool complete = false;
    outputs.attempt([&] {
        const ProgressBar bar(!arguments.quiet);
        const auto deliver = [&](std::vector<Record> records, const Progress& progress) {
            for (Record& record : records) {
                outputs.stream(record, fold.results());
                fold.add(std::move(record));
            }
            outputs.flush();
            bar.show(progress);
            return outputs.exit_code() == 0 && platform::caught_signal() == 0;
        };
        supervise(run, {.worker = own_worker(), .raw = arguments.raw.has_value(), .deliver = deliver}, stop);
        const auto& runs = fold.results().runs;
        complete = runs.size() == run.request.repeat && runs.back().complete;
    });
    fold.finish();
    const Results& results = fold.results();
    if (!results.runs.empty()) {
        outputs.finish(results, complete);
    }
    print_warnings(results.warnings);
    if (!arguments.quiet && !outputs.takes_stdout() && !results.runs.empty()) {
        outputs.attempt([&results] { print(results_report(results, overview_of(results))); });
    }
    if (results.has_failures()) {
        print_error("some rows failed; their `reason` and `note` say why");
    }
    if (platform::caught_signal() != 0 && !complete) {
        return by_signal + platform::caught_signal();
    }
    if (outputs.exit_code() != 0) {
        return outputs.exit_code();
    }
    return results.has_failures() ? rows_failed : done;
}

} // namespace threadlat::cli
