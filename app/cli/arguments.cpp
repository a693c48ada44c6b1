#include "app/cli/commands.h"
#include "core/engine/request.h"
#include "core/exports/exports.h"
#include "core/files/output_file.h"
#include "core/text/errors.h"
#include "core/text/words.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fmt/format.h>

namespace threadlat::cli {
namespace {

using Command = Arguments::Command;
constexpr int most_files_in_a_plot = 64;

CLI::Option* add_text(CLI::App& app, const std::string& name, Text& target, const std::string& value,
                      const std::string& help) {
    return app.add_option_function<std::string>(
                  name, [&target](const std::string& text) { target = text; }, help)
        ->type_name(value);
}

CLI::Option* add_fact(CLI::App& app, const OptionHelp& option, Facts& facts) {
    const std::string name(option.name);
    const auto keep = [&facts, name](const std::string& text) { facts[name] = text; };
    const std::string help = option.help + (option.by_default.empty() ? "" : ". Default: " + option.by_default);
    return app.add_option_function<std::string>("--" + name, keep, help)->type_name(std::string(option.value));
}

CLI::Option* add_export(CLI::App& app, const Export& format, Arguments& arguments) {
    const auto keep = [&arguments, &format](const std::string& file) { arguments.exports[format.option] = file; };
    return app.add_option_function<std::string>(fmt::format("--{}", format.option), keep, std::string(format.help))
        ->type_name("OUT");
}

void add_batch_options(CLI::App& app, Arguments& arguments, const Catalogue& catalogue) {
    const std::string group = "With --batch";
    for (const OptionHelp& option : run_options(catalogue)) {
        add_fact(app, option, arguments.run_options)->group(group);
    }
    for (const Export& format : export_formats()) {
        add_export(app, format, arguments)->group(group);
    }
    add_text(app, "--raw", arguments.raw, "OUT", "Write every sample")->group(group);
    add_text(app, "--save", arguments.save, "OUT", "Write the result file, which opens in the window")->group(group);
    app.add_flag("--details", arguments.details, "Print every row and finding")->group(group);
    app.add_flag("--quiet", arguments.quiet, "No report, progress or notes")->group(group);
}

void add_plot_options(CLI::App& plot, Arguments& arguments) {
    add_text(plot, "-o,--output", arguments.output, "OUT", "A .png, .svg or .html file")->required();
    const std::array<OptionHelp, 7> all{{
        {"view", "NAME", "card, overview, ranking, cdf, tail, sweep, map, groups, tiers, timeline or ladder"},
        {"metric", "A,B", "Which metrics to draw. Several share one chart"},
        {"range", "LOW,HIGH", "The ends of a map's colours or of a CDF's time axis, as in 20ns,60ns"},
        {"title", "TEXT", "The picture's title"},
        {"credit", "TEXT", "A line of credit under the picture"},
        {"size", "WxH", "The picture's size in pixels, from 320x200 to 8192x8192"},
        {"scale", "shared|separate", "Whether several maps have one colour scale. Default: shared"},
    }};
    for (const OptionHelp& option : all) {
        add_fact(plot, option, arguments.plot_options);
    }
    plot.add_option("--where", arguments.conditions, "Only rows with this setting, as in threads=2. It can be repeated")
        ->type_name("COLUMN=VALUE")
        ->allow_extra_args(false);
}

void add_verdict_options(CLI::App& command, Arguments& arguments) {
    add_text(command, "--csv", arguments.comparison_csv, "OUT", "Write the rows as CSV");
    add_text(command, "--markdown", arguments.comparison_markdown, "OUT", "Write the card as Markdown text");
    add_text(command, "--fail-above", arguments.fail_above, "10%",
             "Exit 3 if a row is surely slower than this, or 4 if that cannot be told");
    add_text(command, "--stat", arguments.stat, "NAME",
             "Judge only p50, p90, p99, p999 or mean. Default: medians, throughputs and p99s");
}

void add_ab(CLI::App& app, Arguments& arguments, const Catalogue& catalogue) {
    CLI::App& ab =
        *app.add_subcommand("ab", "Measure two sides by turns, and compare them. Default: the gate scenario");
    ab.callback([&arguments] { arguments.command = Command::ab; });
    add_text(ab, "--duration", arguments.duration, "60s", "The time for both sides together. Default: 60s");
    for (const auto& [name, side] : {std::pair("base", &arguments.base), std::pair("new", &arguments.next)}) {
        add_text(ab, fmt::format("--{}-prepare", name), side->prepare, "CMD",
                 fmt::format("A shell command that switches the machine to the {} side", name));
        add_text(ab, fmt::format("--{}-wrap", name), side->wrap, "CMD",
                 fmt::format("A command line that starts the {} side's worker", name));
        add_text(ab, fmt::format("--save-{}", name), side->save, "OUT",
                 fmt::format("Write the {} side's result file", name));
    }
    add_text(ab, "--base-program", arguments.base_program, "PATH",
             "Another build of this program, to measure the base");
    add_verdict_options(ab, arguments);
    ab.add_flag("--json", arguments.json, "Print JSON");
    ab.add_flag("--details", arguments.details, "Print every row");
    ab.add_flag("--quiet", arguments.quiet, "No progress");
    for (const OptionHelp& option : run_options(catalogue)) {
        add_fact(ab, option, arguments.run_options)->group("What to measure");
    }
}

void add_commands(CLI::App& app, Arguments& arguments, const Catalogue& catalogue) {
    const auto command = [&](Command kind, const std::string& name, const std::string& help, int least_files,
                             int most_files) -> CLI::App& {
        CLI::App& sub = *app.add_subcommand(name, help)->callback([&arguments, kind] { arguments.command = kind; });
        sub.add_option("FILE", arguments.files,
                       kind == Command::topology ? "XML from lstopo"
                                                 : "A result file, threadlat's CSV, a matrix, or samples")
            ->type_name("")
            ->expected(std::max(least_files, 1), most_files)
            ->required(least_files > 0)
            ->allow_extra_args(kind == Command::plot); // Without that, CLI11 stops at the least number.
        if (kind != Command::plot) {
            sub.add_flag("--json", arguments.json, "Print JSON");
        }
        if (kind != Command::topology && kind != Command::compare) {
            add_text(sub, "--topology", arguments.topology, "FILE.xml", "The machine's layout, from lstopo");
        }
        if (kind == Command::show || kind == Command::compare) {
            sub.add_flag("--details", arguments.details, "Print every row");
        }
        if (kind == Command::compare || kind == Command::plot) {
            add_text(sub, "--tests", arguments.tests, "A,B", "Only these ids, suites or globs");
        }
        return sub;
    };
    command(Command::topology, "topology", "Show the layout of this machine, or of an hwloc XML file", 0, 1);
    CLI::App& show = command(Command::show, "show", "Show results, with tiers and findings", 1, 1);
    for (const Export& format : export_formats()) {
        add_export(show, format, arguments);
    }
    add_verdict_options(command(Command::compare, "compare", "Compare two results: BASE, then NEW", 2, 2), arguments);
    add_ab(app, arguments, catalogue);
    add_text(command(Command::advise, "advise", "Choose CPUs to pin threads to", 1, 1), "--count", arguments.count, "N",
             "How many CPUs")
        ->required();
    add_plot_options(command(Command::plot, "plot", "Draw results with no display", 1, most_files_in_a_plot),
                     arguments);
    app.require_subcommand(0, 1);
}

void refuse_extras(const CLI::App& app) {
    const std::vector<std::string> extras = app.remaining(true);
    const auto extra = std::ranges::find_if(extras, [](const std::string& word) { return word != "--"; });
    if (extra == extras.end()) {
        return;
    }
    const CLI::App& used = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    std::vector<std::string> names;
    for (const CLI::Option* option : used.get_options()) {
        if (option->nonpositional()) {
            names.push_back(option->get_name());
        }
    }
    throw UsageError(extra->starts_with('-') ? fmt::format("{} is not an option here. Did you mean {}?",
                                                           in_quotes(*extra), nearest_word(*extra, names))
                                             : fmt::format("{} is one file too many", in_quotes(*extra)));
}

/// Words that are not a command are files for the window. One that is no file and nearly a command is a slip.
void check_window_files(const CLI::App& app, const std::vector<std::string>& files) {
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) {
        commands.push_back(command->get_name());
    }
    std::error_code ignored;
    if (!files.empty() && files[0] != "-" && files[0].find_first_of("./\\") == std::string::npos &&
        !std::filesystem::exists(platform::path_from_utf8(files[0]), ignored)) {
        commands.insert(commands.end(), {"--batch", "--list", "--help", "--version"});
        throw UsageError(fmt::format("{} is neither a command nor a file. Did you mean {}?", in_quotes(files[0]),
                                     nearest_word(files[0], commands)));
    }
}

/// Each output's option and file.
std::vector<std::pair<std::string, std::string>> outputs_of(const Arguments& arguments) {
    std::vector<std::pair<std::string, std::string>> outputs;
    if (arguments.json) {
        outputs.emplace_back("--json", "-");
    }
    for (const auto& [option, file] : arguments.exports) {
        outputs.emplace_back(fmt::format("--{}", option), file);
    }
    for (const auto& [option, file] :
         {std::pair("--csv", arguments.comparison_csv), std::pair("--markdown", arguments.comparison_markdown),
          std::pair("--raw", arguments.raw), std::pair("--save", arguments.save), std::pair("-o", arguments.output),
          std::pair("--save-base", arguments.base.save), std::pair("--save-new", arguments.next.save)}) {
        if (file) {
            outputs.emplace_back(option, *file);
        }
    }
    return outputs;
}

} // namespace

Arguments parse_arguments(std::vector<std::string> words, const Catalogue& catalogue) {
    Arguments arguments;
    bool batch = false;
    bool list = false;
    std::vector<std::string> window_files;
    CLI::App app("Shows what threads, wake-ups, locks and cache lines cost on this machine.\n"
                 "With no command it opens the window. --batch measures without one.",
                 "threadlat");
    app.allow_extras();
    app.allow_windows_style_options(false); // Which would take the path /data/a.csv for an option.
    app.set_version_flag("--version", "threadlat " THREADLAT_VERSION);
    app.add_option("FILE", window_files, "Results to open in the window; - reads a live stream")->type_name("");
    app.add_flag("--batch", batch, "Measure, and print what was found");
    app.add_flag("--list", list, "List the tests");
    add_batch_options(app, arguments, catalogue);
    add_commands(app, arguments, catalogue);
    app.footer("Exit codes: 0 done, 1 file or start-up error, 2 bad usage, 3 regression, 4 cannot tell,\n5 some rows "
               "failed, 128+N signal N.");
    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::Success& success) {
        arguments.command = Command::print;
        arguments.text = success.get_name() == "CallForVersion" ? std::string(success.what()) + "\n" : app.help();
        return arguments;
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{}. See threadlat --help", error.what()));
    }
    refuse_extras(app);
    for (const CLI::Option* option : app.get_options()) {
        if (option->count() != 0 && option->get_group() == "With --batch" && !batch) {
            throw UsageError(
                fmt::format("{0} here goes with --batch, as in: threadlat --batch {0} ...", option->get_name()));
        }
    }
    const int commands = (batch ? 1 : 0) + (list ? 1 : 0) + (arguments.command != Command::window ? 1 : 0);
    if (commands > 1 || (commands == 1 && !window_files.empty())) {
        throw UsageError(window_files.empty() ? "give one of --batch, --list or a command"
                                              : fmt::format("{} was not expected; lists take commas and no spaces",
                                                            in_quotes(window_files[0])));
    }
    if (batch || list) {
        arguments.command = batch ? Command::batch : Command::list;
    } else if (commands == 0) {
        check_window_files(app, window_files);
        arguments.files = window_files;
    }
    return arguments;
}

void check_distinct(const Arguments& arguments) {
    std::vector<std::pair<std::string, std::string>> outputs;
    for (const auto& output : outputs_of(arguments)) {
        const std::string& option = output.first;
        const std::string& file = output.second;
        if (file.starts_with("--")) {
            throw UsageError(
                fmt::format("{} needs a file's name, and {} looks like an option", option, in_quotes(file)));
        }
        for (const auto& [earlier, other] : outputs) {
            if (same_output(file, other) || same_output(file + ".part", other) || same_output(file, other + ".part")) {
                throw UsageError(fmt::format("{} and {} both write to {}", earlier, option,
                                             file == "-" ? "standard output" : in_quotes(file)));
            }
        }
        const auto is_this = [&file](const std::string& input) { return would_overwrite(file, input); };
        const auto names_this = [&is_this](const Text& input) { return input && is_this(*input); };
        if (std::ranges::any_of(arguments.files, is_this) || names_this(arguments.topology) ||
            names_this(arguments.base_program)) {
            throw UsageError(fmt::format("{} would overwrite the input {}", option, in_quotes(file)));
        }
        outputs.emplace_back(option, file);
    }
}

} // namespace threadlat::cli
