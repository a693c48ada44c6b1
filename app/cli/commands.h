#pragma once

// Each command returns its exit code. What goes wrong is thrown, and reported in run_command.

#include "app/cli/program.h"
#include "core/analysis/compare/comparison.h"
#include "core/wording/comparison_words.h"

namespace threadlat::cli {

enum ExitCode : std::uint8_t {
    done = 0,
    trouble = 1,
    bad_usage = 2,
    regression = 3,
    cannot_tell = 4,
    rows_failed = 5,
    by_signal = 128
};

using Text = std::optional<std::string>;

/// What `ab` takes for each side.
struct SideArguments {
    Text prepare;
    Text wrap;
    Text save;
};

/// The command line, still as text.
struct Arguments {
    enum class Command : std::uint8_t { window, batch, list, topology, show, compare, ab, advise, plot, print };

    Command command = Command::window;
    std::string text; ///< The help or the version, to print.
    std::vector<std::string> files;
    Facts run_options;
    std::map<std::string_view, std::string> exports; ///< The file for each format's option.
    Text comparison_csv;
    Text comparison_markdown;
    Text raw;
    Text save;
    Text topology;
    Text tests;
    Text count;
    Text stat;
    Text fail_above;
    Text output;
    Text duration;
    Text base_program;
    SideArguments base;
    SideArguments next;
    Facts plot_options; ///< Those that only the program that draws can check, by name without the dashes.
    std::vector<std::string> conditions; ///< Those of --where.
    bool json = false;
    bool quiet = false;
    bool details = false;
};

/// Throws UsageError.
Arguments parse_arguments(std::vector<std::string> words, const Catalogue& catalogue);

/// Throws UsageError if two outputs are one, or an output is an input.
void check_distinct(const Arguments& arguments);

int run_batch(const Program& program, const Arguments& arguments);
int run_topology(const Program& program, const Arguments& arguments);
int run_show(const Program& program, const Arguments& arguments);
int run_compare(const Program& program, const Arguments& arguments);
int run_ab(const Program& program, const Arguments& arguments);
int run_advise(const Program& program, const Arguments& arguments);
/// The window or a plot, both by way of threadlat-gui.
int run_gui(const Program& program, const Arguments& arguments);

/// What `compare` and `ab` share. The first throws UsageError, and the second returns the exit code.
CompareOptions compare_options(const Arguments& arguments, const Catalogue& catalogue);
int report_comparison(const Results& base, const Results& next, const SideNames& names, const CompareOptions& options,
                      const Arguments& arguments, bool stdout_is_free = true);

} // namespace threadlat::cli
